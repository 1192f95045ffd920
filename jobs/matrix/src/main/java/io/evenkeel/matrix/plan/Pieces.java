package io.evenkeel.matrix.plan;

import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.Stage;
import io.evenkeel.common.job.Task;
import io.evenkeel.common.job.Work;

/**
 * Units of even cost, cut into attempts that each repeat a fixed cost.
 *
 * @param largest the most units of one attempt
 */
record Pieces(long units, long largest, double fixedSeconds, double unitSeconds) {
  /** Several for each worker balance better, where the fixed cost stays below this share. */
  private static final double CHEAP_SHARE = 0.02;

  private static final int FOR_EACH_WORKER = 4;

  /** Pieces of at most so many units, the same number for each worker. */
  static Pieces cut(long units, long most, double fixedSeconds, double unitSeconds, int workers) {
    long share = Sizes.divideUp(units, workers);
    long cheap = (long) (fixedSeconds / CHEAP_SHARE / unitSeconds);
    long wanted = Math.max(cheap, Sizes.divideUp(share, FOR_EACH_WORKER));
    long largest = Sizes.evenPart(share, Math.min(share, Math.min(most, wanted)));
    return new Pieces(units, largest, fixedSeconds, unitSeconds);
  }

  long count() {
    return Sizes.divideUp(units, largest);
  }

  double seconds(int workers) {
    return (double) Sizes.divideUp(count(), workers)
        * (fixedSeconds + (double) largest * unitSeconds);
  }

  Task task(String name, String type, Work work) {
    // Below this, two thirds of an attempt would go on its fixed cost.
    long worthwhile = (long) (fixedSeconds / unitSeconds / 2);
    long smallest = Math.max(1, Math.min(worthwhile, largest / 2));
    return new Task(
        new Stage(name, type, work, fixedSeconds, unitSeconds, smallest, largest, true),
        new Range(0, units));
  }
}
