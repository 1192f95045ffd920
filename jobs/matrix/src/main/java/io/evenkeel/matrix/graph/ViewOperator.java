package io.evenkeel.matrix.graph;

import java.util.List;
import java.util.function.Function;

/** An operator that runs no task: its output describes data that its inputs already hold. */
public interface ViewOperator<T extends OperatorOutput> extends Operator<T> {
  T output(PlanContext context);

  @Override
  default Estimate<T> estimate(PlanContext context) {
    return Estimate.free(output(context));
  }

  @Override
  default Plan<T> plan(PlanContext context) {
    return Plan.noTasks(output(context));
  }

  static <T extends OperatorOutput> ViewOperator<T> of(
      List<Operator<?>> inputs, Function<PlanContext, T> output) {
    return new ViewOperator<>() {
      @Override
      public List<Operator<?>> inputs() {
        return inputs;
      }

      @Override
      public T output(PlanContext context) {
        return output.apply(context);
      }
    };
  }
}
