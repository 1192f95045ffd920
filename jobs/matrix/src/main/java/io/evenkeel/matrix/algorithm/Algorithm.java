package io.evenkeel.matrix.algorithm;

import io.evenkeel.common.job.Task;
import io.evenkeel.matrix.factor.Scaling;
import java.util.List;
import java.util.Optional;

/** One way to compute a product, with all its sizes chosen. */
public interface Algorithm {
  AlgorithmCost estimate();

  /** The tasks that multiply. Their parts are the result's, unless there is a sum. */
  List<Task> tasks(Scaling scaling);

  /**
   * The task that makes the result from partial products, if there are such.
   *
   * @param partials the attempts at {@link #tasks}, in the order of their units
   */
  default Optional<Task> sum(List<String> partials) {
    return Optional.empty();
  }
}
