package io.evenkeel.appmaster.simulate;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;

/** What the scheduler is told of tasks' costs. */
public final class CostEstimates {
  /** A task's size must be above 0, so one that costs nothing is given this share of the mean. */
  private static final double MIN_SHARE = 1e-9;

  private CostEstimates() {}

  /** Each is its cost times a factor from 1/error to error, uniform in its logarithm. */
  public static double[] wrongBy(double error, double[] costs, long seed) {
    RandomGenerator random = new SplittableRandom(seed).split();
    double floor = MIN_SHARE * mean(costs);
    return Arrays.stream(costs)
        .map(cost -> Math.max(floor, cost) * Math.pow(error, random.nextDouble(-1, 1)))
        .toArray();
  }

  /** All alike. */
  public static double[] none(double[] costs) {
    double[] estimates = new double[costs.length];
    Arrays.fill(estimates, mean(costs));
    return estimates;
  }

  private static double mean(double[] costs) {
    return Arrays.stream(costs).average().orElse(1);
  }
}
