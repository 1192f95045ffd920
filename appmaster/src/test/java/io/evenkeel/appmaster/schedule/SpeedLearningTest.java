package io.evenkeel.appmaster.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.appmaster.balance.TransferWeights;
import io.evenkeel.appmaster.simulate.SimulatedWork;
import io.evenkeel.appmaster.status.JobState;
import io.evenkeel.appmaster.status.WorkerStatus;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.Stage;
import io.evenkeel.common.job.Task;
import io.evenkeel.common.job.TaskResult;
import io.evenkeel.common.protocol.AttemptQueue;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What two workers' speeds are taken to be after commands, which report no progress. */
class SpeedLearningTest {
  private static final double TICK = 0.05;

  private final SchedulerFixture fixture =
      new SchedulerFixture(
          SchedulerTiming.live(Duration.ofMinutes(1)), TransferWeights.even(), "a", "b");

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void longAndInstantCommandsOfUnknownCostBlameNoWorker(long seed) {
    run(shuffled(seed, List.of(8.0, 5.0, 0.01, 0.01)), false, 1);

    assertThat(speeds()).containsExactly(1.0, 1.0);
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void oneLongCommandAmongManyOfUnknownCostBlamesNoWorker(long seed) {
    run(shuffled(seed, oneLongAmongTwelve()), false, 1);

    assertThat(speeds()).containsExactly(1.0, 1.0);
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void commandsOfKnownCostShowASlowWorker(long seed) {
    run(shuffled(seed, oneLongAmongTwelve()), true, 4);

    assertThat(speeds().get(0) / speeds().get(1)).isBetween(0.2, 0.4);
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void aSlowWorkerStillGetsFewerCommandsOfUnknownCost(long seed) {
    List<Double> seconds = new Random(seed).doubles(100, 0.5, 1.5).boxed().toList();

    run(seconds, false, 4);

    double ideal = seconds.stream().mapToDouble(each -> each).sum() / 1.25;
    assertThat(fixture.now / ideal).isBetween(1.0, 1.1);
  }

  private static List<Double> oneLongAmongTwelve() {
    List<Double> seconds = new ArrayList<>(Collections.nCopies(12, 2.0));
    seconds.add(20.0);
    return seconds;
  }

  private static List<Double> shuffled(long seed, List<Double> seconds) {
    List<Double> order = new ArrayList<>(seconds);
    Collections.shuffle(order, new Random(seed));
    return order;
  }

  private List<Double> speeds() {
    return fixture.scheduler.view().workers().stream().map(WorkerStatus::speed).toList();
  }

  /** The first worker takes {@code slowdown} times as long. */
  private void run(List<Double> seconds, boolean costKnown, double slowdown) {
    fixture.submit(
        "job",
        SchedulerFixture.policy("entropy"),
        IntStream.range(0, seconds.size())
            .mapToObj(i -> command(i, costKnown ? seconds.get(i) : 1, costKnown))
            .toArray(Task[]::new));
    AttemptQueue.Entry[] running = new AttemptQueue.Entry[2];
    double[] endsAt = new double[2];
    while (fixture.status("job").state() != JobState.SUCCEEDED) {
      for (int i = 0; i < 2; i++) {
        SchedulerFixture.TestWorker worker = fixture.worker(i);
        if (running[i] != null && fixture.now >= endsAt[i]) {
          running[i].succeed(new TaskResult(0, 0));
          running[i] = null;
          worker.report();
        }
        worker.applyOrders();
        if (running[i] == null && (running[i] = worker.attempts.startNext().orElse(null)) != null) {
          int line = Integer.parseInt(running[i].order().stage());
          endsAt[i] = fixture.now + seconds.get(line) * (i == 0 ? slowdown : 1);
        }
        worker.report();
      }
      fixture.pass(TICK);
    }
  }

  private static Task command(int line, double cost, boolean costKnown) {
    Stage stage =
        Stage.single(Integer.toString(line), "task", new SimulatedWork(0), cost, false, costKnown);
    return new Task(stage, new Range(0, 1));
  }
}
