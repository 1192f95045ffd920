package io.evenkeel.matrix.generate;

import io.evenkeel.common.job.Job;
import io.evenkeel.common.job.JobContext;
import io.evenkeel.common.job.TaskType;
import io.evenkeel.matrix.graph.GraphJob;
import io.evenkeel.matrix.graph.MatrixJobType;
import io.evenkeel.matrix.graph.ResultFile;
import io.evenkeel.matrix.result.DenseResult;
import java.util.List;

/** {@code generate}. */
public final class GenerateJobType implements MatrixJobType<GenerateRequest> {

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
    return new GraphJob(
        new GenerateOperator(request.resultShape(), request.type(), request.seed())
            .map(ResultFile::ofNpyParts),
        List.of(),
        request.output(),
        new DenseResult(request.output().path(), request.type(), request.resultShape()).bytes(),
        context);
  }

  @Override
  public List<TaskType<?>> taskTypes() {
    return List.of(GenerateWork.TASK_TYPE);
  }
}
