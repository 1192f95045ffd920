package io.evenkeel.matrix.generate;

import io.evenkeel.common.job.TaskType;
import io.evenkeel.matrix.graph.MatrixJobType;
import io.evenkeel.matrix.graph.Operator;
import io.evenkeel.matrix.graph.ResultFile;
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
  public Operator<ResultFile> graph(GenerateRequest request) {
    return new GenerateOperator(request.resultShape(), request.format(), request.seed())
        .map(matrix -> ResultFile.ofParts(matrix, request.format()));
  }

  @Override
  public List<TaskType<?>> taskTypes() {
    return List.of(GenerateWork.TASK_TYPE);
  }
}
