package io.evenkeel.appmaster.schedule;

import java.util.Arrays;

/** What has been learned about one of a job's task types, over all workers. */
final class Equivalent {
  /** The median distance between two normal samples, in standard deviations. */
  private static final double MEDIAN_DISTANCE = 0.954;

  /** Estimates are trusted until this many comparisons have spoken against them. */
  private static final int BENEFIT_OF_DOUBT = 4;

  private final double[] distances = new double[31];
  private long comparisons = BENEFIT_OF_DOUBT;
  private double noise;
  private double size;
  private double seconds;

  /** Real seconds per estimated second. */
  double value() {
    return size > 0 && seconds > 0 ? seconds / size : 1;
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
  void compare(double pace, double earlierPace) {
    distances[(int) (comparisons++ % distances.length)] = Math.abs(Math.log(pace / earlierPace));
    double[] known = Arrays.copyOf(distances, (int) Math.min(comparisons, distances.length));
    Arrays.sort(known);
    noise = known[(known.length - 1) / 2] / MEDIAN_DISTANCE;
  }
}
