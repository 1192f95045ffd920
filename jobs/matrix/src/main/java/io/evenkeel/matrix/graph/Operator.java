package io.evenkeel.matrix.graph;

import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * A node of a matrix job's graph. It runs one round of tasks over the outputs of other operators.
 * One that turns out to have nothing to do plans no tasks and passes its input on.
 *
 * <p>No method does I/O, and each depends only on its context, so that a new master rebuilds every
 * plan from the journal. Operators are told apart by identity.
 */
public interface Operator<T extends OperatorOutput> {
  List<Operator<?>> inputs();

  /**
   * Predicts its output and cost, from inputs that may be predictions themselves.
   *
   * @throws BadInputException if it could not run on such inputs
   */
  Estimate<T> estimate(PlanContext context);

  /**
   * Plans its tasks, once all its inputs have finished.
   *
   * @throws BadInputException if it cannot run on them
   */
  Plan<T> plan(PlanContext context);

  /** What it adds to the job's statistics, by their JSON names. */
  default Map<String, Long> statistics(PlanContext context) {
    return Map.of();
  }

  /** What the user should know of its output. It is asked once, when the operator has finished. */
  default List<String> warnings(PlanContext context) {
    return List.of();
  }

  /** A view of this operator's output. */
  default <U extends OperatorOutput> Operator<U> map(Function<T, U> function) {
    return ViewOperator.of(List.of(this), context -> function.apply(context.outputOf(this)));
  }

  /** Data that is there before the job starts. */
  static <T extends OperatorOutput> Operator<T> of(T dataset) {
    return ViewOperator.of(List.of(), context -> dataset);
  }

  /** The same output, and what the user should know of another operator's. */
  default <U extends OperatorOutput> Operator<T> warningOf(
      Operator<U> other, Function<U, List<String>> warnings) {
    Operator<T> self = this;
    return new ViewOperator<>() {
      @Override
      public List<Operator<?>> inputs() {
        return List.of(self, other);
      }

      @Override
      public T output(PlanContext context) {
        return context.outputOf(self);
      }

      @Override
      public List<String> warnings(PlanContext context) {
        return warnings.apply(context.outputOf(other));
      }
    };
  }
}
