package io.evenkeel.matrix.plan;

import io.evenkeel.matrix.graph.Estimate;
import io.evenkeel.matrix.graph.Operator;
import io.evenkeel.matrix.graph.Plan;
import io.evenkeel.matrix.graph.PlanContext;
import io.evenkeel.matrix.work.Scaling;
import java.util.List;

/** Finds the norms that a product of cosines divides by. Any other product needs none. */
record NormOperator(Operator<ProductPlan> product) implements Operator<Scaling> {
  @Override
  public List<Operator<?>> inputs() {
    return List.of(product);
  }

  @Override
  public Estimate<Scaling> estimate(PlanContext context) {
    return Estimate.computing(Scaling.NONE, context.outputOf(product).measuring().tasks());
  }

  @Override
  public Plan<Scaling> plan(PlanContext context) {
    Measuring norms = context.outputOf(product).measuring();
    return norms.tasks().isEmpty()
        ? Plan.noTasks(Scaling.NONE)
        : new Plan<>(norms.tasks(), norms::scaling);
  }
}
