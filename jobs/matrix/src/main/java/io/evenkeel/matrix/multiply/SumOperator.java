package io.evenkeel.matrix.multiply;

import io.evenkeel.common.job.AcceptedResult;
import io.evenkeel.common.job.Task;
import io.evenkeel.matrix.graph.Estimate;
import io.evenkeel.matrix.graph.MatrixHandle;
import io.evenkeel.matrix.graph.Operator;
import io.evenkeel.matrix.graph.Plan;
import io.evenkeel.matrix.graph.PlanContext;
import io.evenkeel.matrix.product.ProductContext;
import java.util.List;

/** Makes a matrix of a product's parts, first adding them up if they are partial products. */
record SumOperator(Operator<ProductOperator.Parts> input) implements Operator<MatrixHandle> {
  @Override
  public List<Operator<?>> inputs() {
    return List.of(input);
  }

  @Override
  public Estimate<MatrixHandle> estimate(PlanContext context) {
    ProductOperator.Parts parts = context.outputOf(input);
    return Estimate.computing(
        parts.plan().context().result().expectedMatrix(context).withIds(parts.plan().spec().ids()),
        tasks(parts));
  }

  @Override
  public Plan<MatrixHandle> plan(PlanContext context) {
    ProductOperator.Parts parts = context.outputOf(input);
    ProductContext product = parts.plan().context();
    List<Task> sum = tasks(parts);
    return new Plan<>(
        sum,
        sums ->
            product
                .result()
                .matrix(sum.isEmpty() ? parts.results() : sums, product.spec().ids(), context));
  }

  private static List<Task> tasks(ProductOperator.Parts parts) {
    List<String> partials = parts.results().stream().map(AcceptedResult::attemptId).toList();
    return parts.plan().algorithm().sum(partials).stream().toList();
  }
}
