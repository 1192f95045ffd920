package io.evenkeel.matrix.algorithm;

import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.Stage;
import io.evenkeel.common.job.Task;
import io.evenkeel.common.job.Work;

/**
 * Units of even cost, cut into attempts that each repeat a fixed cost.
 *
 * @param largest the most units of one attempt
 */
public record EvenSplitCost(long units, long largest, double fixedSeconds, double unitSeconds) {
  /** Several for each worker balance better, where the fixed cost stays below this share. */
  private static final double MAX_FIXED_SHARE = 0.02;

  private static final int ATTEMPTS_PER_WORKER = 4;

  /** Attempts of at most {@code max} units, the same number for each worker. */
  public static EvenSplitCost cut(
      long units, long max, double fixedSeconds, double unitSeconds, int workers) {
    long share = PartSizes.divideUp(units, workers);
    long cheap = (long) (fixedSeconds / MAX_FIXED_SHARE / unitSeconds);
    long wanted = Math.max(cheap, PartSizes.divideUp(share, ATTEMPTS_PER_WORKER));
    long largest = PartSizes.evenPart(share, Math.min(share, Math.min(max, wanted)));
    return new EvenSplitCost(units, largest, fixedSeconds, unitSeconds);
  }

  public long count() {
    return PartSizes.divideUp(units, largest);
  }

  public double seconds(int workers) {
    return (double) PartSizes.divideUp(count(), workers)
        * (fixedSeconds + (double) largest * unitSeconds);
  }

  public Task task(String name, String type, Work work) {
    // Below this, two thirds of an attempt would go on its fixed cost.
    long worthwhile = (long) (fixedSeconds / unitSeconds / 2);
    long smallest = Math.max(1, Math.min(worthwhile, largest / 2));
    return new Task(
        new Stage(name, type, work, fixedSeconds, unitSeconds, smallest, largest, true),
        new Range(0, units));
  }
}
