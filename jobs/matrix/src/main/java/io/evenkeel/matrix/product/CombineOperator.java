package io.evenkeel.matrix.product;

import io.evenkeel.common.job.AcceptedResult;
import io.evenkeel.common.job.Task;
import io.evenkeel.matrix.graph.Estimate;
import io.evenkeel.matrix.graph.MatrixHandle;
import io.evenkeel.matrix.graph.Operator;
import io.evenkeel.matrix.graph.OperatorOutput;
import io.evenkeel.matrix.graph.Plan;
import io.evenkeel.matrix.graph.PlanContext;
import io.evenkeel.matrix.result.NonFiniteCounter;
import java.util.List;
import java.util.stream.Stream;

/** Makes a matrix of a product's parts, first adding them up or joining them if need be. */
record CombineOperator(Operator<ProductOperator.Parts> input)
    implements Operator<CombineOperator.Combined> {
  /** {@code nonFinite} counts the NaNs and infinities in a dense one. */
  record Combined(MatrixHandle matrix, long nonFinite) implements OperatorOutput {
    @Override
    public Stream<String> workingFiles() {
      return matrix.workingFiles();
    }
  }

  @Override
  public List<Operator<?>> inputs() {
    return List.of(input);
  }

  @Override
  public Estimate<Combined> estimate(PlanContext context) {
    ProductOperator.Parts parts = context.outputOf(input);
    return Estimate.computing(
        new Combined(parts.plan().expectedMatrix(context), 0), tasks(parts, context));
  }

  @Override
  public Plan<Combined> plan(PlanContext context) {
    ProductOperator.Parts parts = context.outputOf(input);

    List<Task> tasks = tasks(parts, context);
    return new Plan<>(
        tasks,
        results -> {
          List<AcceptedResult> written = tasks.isEmpty() ? parts.results() : results;
          return new Combined(
              parts.plan().matrix(written, context), NonFiniteCounter.total(written));
        });
  }

  @Override
  public List<String> warnings(PlanContext context) {
    Combined combined = context.outputOf(this);
    return NonFiniteCounter.warnings(
        combined.nonFinite(),
        combined.matrix().shape().entries(),
        context.outputOf(input).plan().type());
  }

  private static List<Task> tasks(ProductOperator.Parts parts, PlanContext context) {
    return parts.plan().combine(context.fileOf(parts.results()));
  }
}
