package io.evenkeel.matrix.product;

import io.evenkeel.common.Quantities;
import io.evenkeel.common.job.AcceptedResult;
import io.evenkeel.common.job.Task;
import io.evenkeel.matrix.graph.Estimate;
import io.evenkeel.matrix.graph.MatrixHandle;
import io.evenkeel.matrix.graph.Operator;
import io.evenkeel.matrix.graph.OperatorOutput;
import io.evenkeel.matrix.graph.Plan;
import io.evenkeel.matrix.graph.PlanContext;
import io.evenkeel.matrix.result.NanCounter;
import java.util.List;
import java.util.stream.Stream;

/** Makes a matrix of a product's parts, first adding them up if they are partial products. */
record SumOperator(Operator<ProductOperator.Parts> input) implements Operator<SumOperator.Sum> {
  /** {@code nans} is the least number of NaNs in it. */
  record Sum(MatrixHandle matrix, long nans) implements OperatorOutput {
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
  public Estimate<Sum> estimate(PlanContext context) {
    ProductOperator.Parts parts = context.outputOf(input);
    return Estimate.computing(new Sum(parts.plan().expectedMatrix(context), 0), tasks(parts));
  }

  @Override
  public Plan<Sum> plan(PlanContext context) {
    ProductOperator.Parts parts = context.outputOf(input);

    List<Task> sum = tasks(parts);
    return new Plan<>(
        sum,
        sums -> {
          List<AcceptedResult> written = sum.isEmpty() ? parts.results() : sums;
          return new Sum(parts.plan().matrix(written, context), NanCounter.total(written));
        });
  }

  @Override
  public List<String> warnings(PlanContext context) {
    Sum sum = context.outputOf(this);
    if (sum.nans() == 0) {
      return List.of();
    }
    return List.of(
        "The result has NaN in at least %s of its %s entries, because one NaN or infinity in an input spreads over a whole row or column. Replace such values; for missing ones, use --missing zero or --missing drop."
            .formatted(
                Quantities.number(sum.nans()), Quantities.number(sum.matrix().shape().entries())));
  }

  private static List<Task> tasks(ProductOperator.Parts parts) {
    return parts.plan().sum(parts.results()).stream().toList();
  }
}
