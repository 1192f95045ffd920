package io.evenkeel.appmaster.simulate;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.appmaster.balance.Policies;
import io.evenkeel.appmaster.schedule.CompletedTask;
import io.evenkeel.appmaster.schedule.RecoveredState;
import io.evenkeel.appmaster.schedule.SchedulerTiming;
import io.evenkeel.appmaster.status.JobState;
import io.evenkeel.appmaster.status.JobStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Random jobs and exports under random faults: workers that die, pause, slow down, fail every task
 * or are taken away, masters that pause or die, a journal that is slow, fails or loses what was not
 * flushed, bad tasks, planners and commits, messages that are late, lost or out of order, and
 * heartbeats that are repeated or meant for an earlier master.
 *
 * <p>Each unit must always be either accepted once or in exactly one task. A unit that is not
 * repeatable must run to its end once, unless its worker has died. No healthy worker may be killed,
 * and no job may fail except by a fault of its own. A failure names its seed.
 */
class FaultSimulationTest {
  @Test
  void aThousandSchedulesKeepEveryPromise() {
    check(1000);
  }

  @Test
  @Tag("long")
  void aHundredThousandSchedulesKeepEveryPromise() {
    check(100_000);
  }

  @Test
  void aSeedAlwaysGivesTheSameHistory() {
    assertThat(run(7).map(RandomJob::status)).isEqualTo(run(7).map(RandomJob::status).toList());
  }

  @Test
  void aNewMasterAdoptsRunningAttemptsAndKeepsFinishedWork() {
    SchedulerTiming timing = new SchedulerTiming(2, 0.25, 0, 2, 30, 2);
    FaultyCluster cluster =
        new FaultyCluster(
            2, new FaultyCluster.Network(0.001, 0.5, 0), timing, new SplittableRandom(1));
    cluster.addWorker(1);
    cluster.addWorker(1);
    double[] costs = {10, 10, 10, 10};
    List<CompletedTask> journal = new ArrayList<>();
    Supplier<CompletableFuture<JobStatus>> submit =
        () ->
            cluster.submit(
                "job",
                new TraceJob(CostEstimates.exact(costs)),
                TraceJob.costing(costs),
                "entropy",
                Policies.named("entropy", 0.98, 0.01, new Random(1)),
                new RecoveredState(0, journal, false),
                journal::add);
    var unused = submit.get();
    while (cluster.now() < 15) {
      cluster.runNextEvent();
    }

    cluster.restartMaster(0);
    CompletableFuture<JobStatus> ending = submit.get();
    while (!ending.isDone()) {
      cluster.runNextEvent();
    }

    assertThat(journal)
        .hasSize(4)
        .allMatch(done -> done.accepted().attemptId().startsWith("attempt_1_"));
    assertThat(cluster.now()).isLessThan(20.1);
  }

  private static void check(int schedules) {
    Map<String, Long> reached =
        LongStream.range(0, schedules)
            .parallel()
            .boxed()
            .flatMap(FaultSimulationTest::run)
            .flatMap(FaultSimulationTest::paths)
            .collect(Collectors.groupingBy(path -> path, Collectors.counting()));

    assertThat(reached)
        .hasSize(14)
        .allSatisfy(
            (path, jobs) -> assertThat(jobs).as("jobs with " + path).isGreaterThan(schedules / 50));
  }

  /** What a job went through, which shows that the schedules are not too gentle. */
  private static Stream<String> paths(RandomJob job) {
    JobStatus status = job.status();
    String error = status.failure() == null ? "" : status.failure().message();
    return Stream.of(
            entry("migrations", status.migrations() > 0),
            entry("speculative attempts", status.statistics().getOrDefault("backups", 0L) > 0),
            entry("retries", status.retries() > 0),
            entry("lost journal entries", job.lifecycle.lostEntries > 0),
            entry("failed flushes", job.lifecycle.failedFlushes > 0),
            entry("a whole export", job.isExport() && error.isEmpty()),
            entry("an export across masters", job.isExportAcrossMasters() && error.isEmpty()),
            entry("an export with retries", job.isExport() && status.retries() > 0),
            entry("an export that its client failed", error.contains(SimulatedExport.DISK_ERROR)),
            entry("a bad task", error.contains(RandomJob.TASK_ERROR)),
            entry("a lost result", error.contains(RandomJob.LOST_RESULT)),
            entry("a bad planner", error.contains(RandomJob.PLANNER_ERROR)),
            entry("a failed commit", error.contains(SimulatedLifecycle.COMMIT_ERROR)),
            entry("a cancellation", status.state() == JobState.CANCELLED))
        .filter(Map.Entry::getValue)
        .map(Map.Entry::getKey);
  }

  private static Stream<RandomJob> run(long seed) {
    try {
      return new FaultSchedule(seed).run().stream();
    } catch (AssertionError | RuntimeException e) {
      throw new AssertionError("Seed " + seed + ": " + e, e);
    }
  }
}
