package io.evenkeel.matrix;

import io.evenkeel.common.job.Job;
import io.evenkeel.common.job.JobContext;
import io.evenkeel.common.job.JobType;
import io.evenkeel.common.job.TaskType;
import io.evenkeel.matrix.generate.DenseOutput;
import io.evenkeel.matrix.generate.GenerateJob;
import io.evenkeel.matrix.request.GenerateRequest;
import java.util.List;

/** {@code generate}. */
public final class GenerateJobType implements JobType<GenerateRequest> {

  @Override
  public String name() {
    return "generate";
  }

  @Override
  public Class<GenerateRequest> requestClass() {
    return GenerateRequest.class;
  }

  @Override
  public Job plan(GenerateRequest request, JobContext context) {
    return new GenerateJob(
        request,
        context.workers(),
        new DenseOutput(
            context.fileSystems(),
            context.jobId(),
            request.output(),
            request.type(),
            request.resultShape()));
  }

  @Override
  public List<TaskType<?>> taskTypes() {
    return MatrixTasks.ALL;
  }
}
