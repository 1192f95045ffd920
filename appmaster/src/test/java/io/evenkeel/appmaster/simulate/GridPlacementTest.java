package io.evenkeel.appmaster.simulate;

import static java.util.stream.Collectors.averagingDouble;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.appmaster.balance.Policies;
import io.evenkeel.appmaster.schedule.CompletedTask;
import io.evenkeel.appmaster.schedule.RecoveredState;
import io.evenkeel.appmaster.schedule.SchedulerTiming;
import io.evenkeel.appmaster.status.JobStatus;
import io.evenkeel.common.job.AcceptedResult;
import io.evenkeel.common.job.Job;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.Stage;
import io.evenkeel.common.job.StageSetup;
import io.evenkeel.common.job.Task;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A dense product in a 4 x 4 grid, whose workers each keep the block of B for their column. */
class GridPlacementTest {
  private static final int SIDE = 4;
  private static final int WORKERS = SIDE * SIDE;
  private static final int CELL_ROWS = 4096;
  private static final double CELL_SECONDS = 40;
  private static final int SEEDS = 2;

  /**
   * How a job went.
   *
   * @param time over that of an undisturbed cell
   * @param blocksRead how often a worker read a block of B
   */
  private record Outcome(double time, long blocksRead, long discardedPerMille, long migrations) {}

  @ParameterizedTest
  @ValueSource(doubles = {2, 8, 40})
  void equalWorkersReadOneBlockEach(double setupSeconds) {
    for (int seed = 0; seed < SEEDS; seed++) {
      Outcome outcome =
          run(Cells.of(setupSeconds), seed, (cluster, index, random) -> cluster.addWorker(1));
      assertThat(outcome.blocksRead()).isEqualTo(WORKERS);
      assertThat(outcome.time()).isLessThan(1.01);
    }
  }

  /** Four more blocks are one more matrix. */
  @ParameterizedTest
  @ValueSource(doubles = {2, 8, 40})
  void workersThatStartOneByOneAndJitterReadFewBlocksMore(double setupSeconds) {
    for (int seed = 0; seed < SEEDS; seed++) {
      Outcome outcome =
          run(
              Cells.of(setupSeconds),
              seed,
              (cluster, index, random) ->
                  cluster.after(0.2 * index, () -> jitter(cluster, cluster.addWorker(1), random)));
      assertThat(outcome.blocksRead()).as("seed %d", seed).isLessThanOrEqualTo(WORKERS + SIDE);
      assertThat(outcome.time()).as("seed %d", seed).isLessThan(1.12);
      assertThat(outcome.discardedPerMille()).as("seed %d", seed).isLessThan(30);
    }
  }

  /**
   * As over shared links: reading takes thirty times its estimate, the workers start unevenly, and
   * they take turns to fall behind. Left alone, they would all finish together.
   */
  @ParameterizedTest
  @CsvSource({"1, 20, 1.26", "4, 60, 1.37"})
  void equalWorkersWhoseProgressIsUnevenLoseLittle(
      int stripes, double meanMigrations, double meanTime) {
    List<Outcome> outcomes =
        LongStream.range(0, 10)
            .mapToObj(
                seed ->
                    run(
                        Cells.overSlowLinks(stripes),
                        seed,
                        (cluster, index, random) -> fallBehindAndCatchUp(cluster, random)))
            .toList();

    // With the two passes, four more blocks would make eleven matrices.
    assertThat(outcomes)
        .allMatch(outcome -> outcome.blocksRead() < WORKERS + SIDE)
        .allMatch(outcome -> outcome.discardedPerMille() < 30);
    assertThat(outcomes.stream().collect(averagingDouble(Outcome::migrations)))
        .isLessThan(meanMigrations);
    assertThat(outcomes.stream().collect(averagingDouble(Outcome::time))).isLessThan(meanTime);
  }

  @ParameterizedTest
  @ValueSource(doubles = {2, 8})
  void aSlowWorkerIsRelieved(double setupSeconds) {
    for (int seed = 0; seed < SEEDS; seed++) {
      int slow = 7 * seed;
      Outcome outcome =
          run(
              Cells.of(setupSeconds),
              seed,
              (cluster, index, random) -> cluster.addWorker(index == slow ? 0.25 : 1));
      assertThat(outcome.time()).as("seed %d", seed).isLessThan(1.2);
      assertThat(outcome.discardedPerMille()).as("seed %d", seed).isLessThan(30);
    }
  }

  /** No worker stands out as a straggler here. The ideal is 4/3. */
  @Test
  void halfOfTheWorkersAtHalfSpeedAreRelieved() {
    Outcome outcome =
        run(
            Cells.of(2),
            0,
            (cluster, index, random) -> cluster.addWorker(index % 2 == 0 ? 0.5 : 1));
    assertThat(outcome.time()).isLessThan(1.42);
    assertThat(outcome.discardedPerMille()).isLessThan(30);
  }

  private interface WorkerStart {
    void start(FaultyCluster cluster, int index, SplittableRandom random);
  }

  private static void jitter(FaultyCluster cluster, String worker, SplittableRandom random) {
    for (int second = 0; second < 100; second++) {
      double speed = random.nextDouble(0.85, 1.15);
      cluster.after(second, () -> cluster.changeSpeed(worker, speed));
    }
  }

  /**
   * Its cold JVM is late to start, and then shows no progress for a while. After that its speed is
   * 1 on average over every ten seconds, and far from that in each of them.
   */
  private static void fallBehindAndCatchUp(FaultyCluster cluster, SplittableRandom random) {
    String worker = cluster.addWorker(0);
    cluster.after(0, () -> cluster.pauseWorker(worker, random.nextDouble(1.5)));
    for (int start = 0; start < 30; start += 10) {
      double[] speeds =
          DoubleStream.generate(() -> Math.exp(0.6 * random.nextGaussian())).limit(10).toArray();
      double mean = Arrays.stream(speeds).average().orElseThrow();
      for (int second = 0; second < speeds.length; second++) {
        double speed = speeds[second] / mean;
        cluster.after(1.5 + start + second, () -> cluster.changeSpeed(worker, speed));
      }
    }
  }

  private static Outcome run(Cells cells, long seed, WorkerStart workers) {
    SplittableRandom random = new SplittableRandom(seed);
    FaultyCluster cluster =
        new FaultyCluster(
            WORKERS,
            new FaultyCluster.Network(0.002, 0.2, 0),
            SchedulerTiming.live(Duration.ofMinutes(1)),
            random);
    for (int index = 0; index < WORKERS; index++) {
      workers.start(cluster, index, random);
    }
    List<CompletedTask> accepted = new ArrayList<>();
    var ending =
        cluster.submit(
            "job",
            cells,
            cells,
            "entropy",
            Policies.named("entropy", 0.98, SchedulerTiming.LIVE_MOVE_SECONDS, random),
            RecoveredState.none(),
            accepted::add);
    while (!ending.isDone()) {
      cluster.runNextEvent();
    }
    Map<String, StageSetup> kept = new HashMap<>();
    long blocksRead = 0;
    for (CompletedTask task : accepted) {
      StageSetup block = cells.setup(task.accepted().stage());
      blocksRead += block.equals(kept.put(task.worker().id(), block)) ? 0 : 1;
    }
    return new Outcome(
        cluster.now() / (cells.setup("0").seconds() + cells.of("0", new Range(0, CELL_ROWS))),
        blocksRead,
        ending.join().statistics().getOrDefault(JobStatus.DISCARDED_PER_MILLE, -1L),
        ending.join().migrations());
  }

  /** Everything takes {@code costFactor} times its estimate. */
  private record Cells(List<Task> firstTasks, double costFactor) implements Job, TrueCost {
    static Cells of(double setupSeconds) {
      return of(setupSeconds, 0.1, CELL_SECONDS, 4, 1);
    }

    /** A cell takes about ten seconds, of which four go on the block of B. */
    static Cells overSlowLinks(int stripes) {
      return of(0.13, 0.005, 0.19, stripes, 30);
    }

    private static Cells of(
        double setupSeconds,
        double pieceSeconds,
        double cellSeconds,
        int stripes,
        double costFactor) {
      List<Task> tasks = new ArrayList<>();
      for (int cell = 0; cell < WORKERS; cell++) {
        Stage stage =
            new Stage(
                    String.valueOf(cell),
                    "cell",
                    new SimulatedWork(0),
                    pieceSeconds,
                    cellSeconds / CELL_ROWS,
                    8,
                    CELL_ROWS / stripes,
                    true)
                .withSetup(new StageSetup("block-" + cell / SIDE, setupSeconds));
        tasks.add(new Task(stage, new Range(0, CELL_ROWS)));
      }
      return new Cells(tasks, costFactor);
    }

    @Override
    public double of(String stage, Range range) {
      return costFactor * named(stage).size(range.length());
    }

    @Override
    public StageSetup setup(String stage) {
      StageSetup estimated = named(stage).setup();
      return new StageSetup(estimated.name(), costFactor * estimated.seconds());
    }

    @Override
    public List<Task> onAccepted(AcceptedResult accepted) {
      return List.of();
    }

    @Override
    public double totalUnitSeconds() {
      return WORKERS * CELL_ROWS * named("0").unitSeconds();
    }

    @Override
    public Map<String, Long> statistics() {
      return Map.of();
    }

    private Stage named(String stage) {
      return firstTasks.get(Integer.parseInt(stage)).stage();
    }
  }
}
