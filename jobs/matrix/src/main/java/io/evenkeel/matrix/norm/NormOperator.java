package io.evenkeel.matrix.norm;

import io.evenkeel.matrix.algorithm.ProductSpec;
import io.evenkeel.matrix.factor.Scaling;
import io.evenkeel.matrix.graph.Estimate;
import io.evenkeel.matrix.graph.Operator;
import io.evenkeel.matrix.graph.Plan;
import io.evenkeel.matrix.graph.PlanContext;
import java.util.List;

/** Finds the norms that a product of cosines divides by. Any other product needs none. */
public record NormOperator(Operator<ProductSpec> product) implements Operator<Scaling> {
  @Override
  public List<Operator<?>> inputs() {
    return List.of(product);
  }

  @Override
  public Estimate<Scaling> estimate(PlanContext context) {
    return Estimate.computing(Scaling.NONE, norms(context).tasks());
  }

  @Override
  public Plan<Scaling> plan(PlanContext context) {
    NormPlan norms = norms(context);
    return norms.tasks().isEmpty()
        ? Plan.noTasks(Scaling.NONE)
        : new Plan<>(norms.tasks(), norms::scaling);
  }

  private NormPlan norms(PlanContext context) {
    return new NormPlan(context.outputOf(product), context.directory(), context.workers());
  }
}
