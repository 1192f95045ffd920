package io.evenkeel.matrix;

import io.evenkeel.common.commit.PartedOutput;
import io.evenkeel.common.job.Job;
import io.evenkeel.common.job.JobContext;
import io.evenkeel.common.job.JobType;
import io.evenkeel.common.job.TaskType;
import io.evenkeel.matrix.pipeline.Conversion;
import io.evenkeel.matrix.request.ConvertRequest;
import java.util.List;

/** {@code convert}. */
public final class ConvertJobType implements JobType<ConvertRequest> {

  @Override
  public String name() {
    return "convert";
  }

  @Override
  public Class<ConvertRequest> requestClass() {
    return ConvertRequest.class;
  }

  @Override
  public Job plan(ConvertRequest request, JobContext context) {
    return Conversion.plan(
        request,
        context.workers(),
        new PartedOutput(context.fileSystems(), context.jobId(), request.output()));
  }

  @Override
  public List<TaskType<?>> taskTypes() {
    return MatrixTasks.ALL;
  }
}
