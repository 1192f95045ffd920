package io.evenkeel.appmaster.simulate;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How well {@code entropy} schedules, in virtual time, on costs drawn from a seed. */
class SimulationTest {
  private static final int WORKERS = 12;

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4, 5})
  void equalWorkersEndWithinTwoPercentOfAPlantedOptimum(long seed) {
    Random random = new Random(seed);
    List<Double> costs = new ArrayList<>();
    for (int worker = 0; worker < WORKERS; worker++) {
      double[] cuts =
          DoubleStream.concat(DoubleStream.of(0, 1000), random.doubles(7, 0, 1000))
              .sorted()
              .toArray();
      IntStream.range(1, cuts.length).forEach(i -> costs.add(cuts[i] - cuts[i - 1]));
    }
    Collections.shuffle(costs, random);
    double[] shuffled = costs.stream().mapToDouble(cost -> cost).toArray();

    assertThat(run("entropy", 0, shuffled, CostEstimates.exact(shuffled), seed).makespan())
        .isBetween(1000.0, 1020.0);
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4, 5})
  void aWorkerAtQuarterSpeedIsFoundOut(long seed) {
    double[] costs = skewed(seed);

    Simulation.Result result = run("entropy", 1, costs, CostEstimates.exact(costs), seed);

    assertThat(result.makespan() / result.lowerBound()).isBetween(1.0, 1.1);
    assertThat(result.job().migrations()).as("no thrashing").isLessThan(costs.length / 2);
  }

  @Test
  void theLargestTaskIsSpeculatedWhenItStartsOnTheSlowWorker() {
    double[] costs =
        DoubleStream.concat(DoubleStream.of(60), DoubleStream.generate(() -> 2).limit(150))
            .toArray();

    Simulation.Result result =
        Simulation.run(
            Scenario.steady(List.of(0.25, 1.0, 1.0, 1.0), "entropy", 0.98, 1),
            costs,
            CostEstimates.exact(costs));

    assertThat(result.job().statistics()).containsEntry("backups", 1L);
    assertThat(result.makespan()).as("alone, it would take 240").isLessThan(120);
  }

  @Test
  void wrongEstimatesOrNoneAreOnAverageNoWorseThanPull() {
    double pull = 0;
    double wrong = 0;
    double none = 0;
    for (long seed = 0; seed < 40; seed++) {
      double[] costs = skewed(seed);
      pull += run("pull", 0, costs, CostEstimates.exact(costs), seed).makespan();
      wrong += run("entropy", 0, costs, CostEstimates.wrongBy(2, costs, seed), seed).makespan();
      none += run("entropy", 0, costs, CostEstimates.none(costs), seed).makespan();
    }

    assertThat(wrong).isLessThan(0.9 * pull);
    assertThat(none).as("with no knowledge, the same but for chance").isLessThan(1.02 * pull);
  }

  @Test
  void workersThatJoinAreUsedAndThoseThatDieAreMadeUpFor() {
    double[] costs = DoubleStream.generate(() -> 1).limit(400).toArray();
    Scenario scenario =
        new Scenario(
            List.of(1.0, 1.0), "entropy", 0.98, 0.001, List.of(50.0, 50.0), List.of(100.5), 1);

    Simulation.Result result = Simulation.run(scenario, costs, CostEstimates.exact(costs));

    // 100 tasks by time 50, 200 more by time 100, and the last 100 on three workers.
    assertThat(result.makespan()).isBetween(133.0, 136.0);
    assertThat(result.job().retries()).isEqualTo(1);
  }

  private static double[] skewed(long seed) {
    Random random = new Random(seed);
    return DoubleStream.generate(() -> Math.exp(random.nextGaussian())).limit(240).toArray();
  }

  private static Simulation.Result run(
      String policy, int slowWorkers, double[] costs, CostEstimates estimates, long seed) {
    return Simulation.run(
        Scenario.steady(Scenario.speeds(WORKERS, slowWorkers, 0.25, seed), policy, 0.98, seed),
        costs,
        estimates);
  }
}
