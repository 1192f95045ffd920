package io.evenkeel.matrix.multiply;

import io.evenkeel.common.job.AcceptedResult;
import io.evenkeel.common.job.Task;
import io.evenkeel.matrix.factor.Scaling;
import io.evenkeel.matrix.graph.Dataset;
import io.evenkeel.matrix.graph.Estimate;
import io.evenkeel.matrix.graph.MatrixHandle;
import io.evenkeel.matrix.graph.Operator;
import io.evenkeel.matrix.graph.Plan;
import io.evenkeel.matrix.graph.PlanContext;
import io.evenkeel.matrix.norm.NormOperator;
import java.util.List;
import java.util.stream.Stream;

/** Runs the tasks that multiply, by whichever algorithm the plan chose. */
public record ProductOperator(Operator<ProductPlan> product, Operator<Scaling> scaling)
    implements Operator<ProductOperator.Parts> {
  /** What the attempts wrote: parts of the result, or partial products. */
  record Parts(ProductPlan plan, List<AcceptedResult> results) implements Dataset {
    @Override
    public Stream<String> workingFiles() {
      return Stream.concat(
          results.stream().map(AcceptedResult::attemptId), plan.spec().ids().workingFiles());
    }
  }

  /** The operators that carry out a plan: the norms, the product and the sum. */
  public static Operator<MatrixHandle> compute(Operator<ProductPlan> plan) {
    return new SumOperator(new ProductOperator(plan, new NormOperator(plan.map(ProductPlan::spec))))
        .map(SumOperator.Sum::matrix);
  }

  @Override
  public List<Operator<?>> inputs() {
    return List.of(product, scaling);
  }

  @Override
  public Estimate<Parts> estimate(PlanContext context) {
    return Estimate.computing(new Parts(context.outputOf(product), List.of()), tasks(context));
  }

  @Override
  public Plan<Parts> plan(PlanContext context) {
    return new Plan<>(tasks(context), results -> new Parts(context.outputOf(product), results));
  }

  private List<Task> tasks(PlanContext context) {
    return context.outputOf(product).algorithm().tasks(context.outputOf(scaling));
  }
}
