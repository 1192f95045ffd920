package io.evenkeel.appmaster.schedule;

import java.util.Arrays;

/**
 * What has been learned about the cost of one task type, over all workers. Its value is the paper's
 * "equivalent" R.
 */
final class CostCalibration {
  /** The upper quartile of the distance between two normal samples, in standard deviations. */
  private static final double QUARTILE_DISTANCE = 1.627;

  /** Estimates start with this many comparisons in their favour. */
  private static final int PRIOR_COMPARISONS = 8;

  private final double[] distances = new double[31];
  private long comparisons = PRIOR_COMPARISONS;
  private double noise;
  private double size;
  private double seconds;

  /** Real seconds per estimated second. */
  double value() {
    return size > 0 && seconds > 0 ? seconds / size : 1;
  }

  /** How much of the workers' time it rests on. */
  double observedSeconds() {
    return seconds;
  }

  /** The standard deviation of the logarithm of a task's real time over its estimate. */
  double noise() {
    return noise;
  }

  void observe(double sizeDone, double secondsTaken) {
    size += sizeDone;
    seconds += secondsTaken;
  }

  /** Two tasks in a row on one worker differ by their estimates' errors, whatever its speed. */
  void compare(double speed, double earlierSpeed) {
    distances[(int) (comparisons++ % distances.length)] = Math.abs(Math.log(speed / earlierSpeed));
    double[] known = Arrays.copyOf(distances, (int) Math.min(comparisons, distances.length));
    Arrays.sort(known);
    noise = known[(known.length - 1) * 3 / 4] / QUARTILE_DISTANCE;
  }
}
