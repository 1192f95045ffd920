package io.evenkeel.appmaster.simulate;

import io.evenkeel.common.BadInputException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * The conditions of a simulation. Times are in the units of the tasks' costs.
 *
 * @param speeds of the workers that are there from the start
 * @param delay of a message; null for one that is negligible beside the tasks
 * @param joins when a worker of speed 1 joins
 * @param deaths when a worker, chosen at random, dies
 */
public record Scenario(
    List<Double> speeds,
    String policy,
    double threshold,
    @Nullable Double delay,
    List<Double> joins,
    List<Double> deaths,
    long seed) {
  public Scenario {
    speeds = List.copyOf(speeds);
    joins = List.copyOf(joins);
    deaths = List.copyOf(deaths);
    if (deaths.size() >= speeds.size() + joins.size()) {
      throw new BadInputException("Every worker would die. Give fewer deaths, or more workers.");
    }
  }

  /** No worker comes or goes, and messages take next to no time. */
  public static Scenario steady(List<Double> speeds, String policy, double threshold, long seed) {
    return new Scenario(speeds, policy, threshold, null, List.of(), List.of(), seed);
  }

  /** Workers of speed 1, except for some, chosen by the seed, that have another. */
  public static List<Double> speeds(int workers, int slowWorkers, double slowSpeed, long seed) {
    List<Double> speeds = new ArrayList<>(Collections.nCopies(workers, 1.0));
    Collections.fill(speeds.subList(0, slowWorkers), slowSpeed);
    Collections.shuffle(speeds, new Random(new SplittableRandom(seed).nextLong()));
    return speeds;
  }
}
