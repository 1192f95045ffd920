package io.evenkeel.appmaster.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.appmaster.balance.TransferWeights;
import io.evenkeel.appmaster.status.JobState;
import io.evenkeel.appmaster.status.JobStatus;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.Task;
import io.evenkeel.common.job.TaskResult;
import io.evenkeel.common.lease.Lease;
import io.evenkeel.common.lease.LeaseResult;
import io.evenkeel.common.lease.RangeBatch;
import io.evenkeel.common.protocol.AttemptOrder;
import io.evenkeel.common.protocol.AttemptQueue;
import io.evenkeel.common.protocol.Failure;
import io.evenkeel.common.protocol.WorkerIdentity;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Telling a bad place from a bad task. */
class FailingHostTest {
  private static final Failure READ_ONLY =
      new Failure(Failure.Kind.TRANSIENT, "Read-only file system", null, null);

  private int failures;

  @Test
  void aHostOfFourWorkersThatFailEverythingSinksNoJobAndSoonGetsNothing() {
    SchedulerFixture fixture =
        new SchedulerFixture(TransferWeights.even(), "bad", "bad", "bad", "bad", "a", "b");

    JobStatus status = run(fixture, 200, (worker, order) -> worker.host().equals("bad"));

    assertThat(status.state()).isEqualTo(JobState.SUCCEEDED);
    assertThat(failures).as("a few trials in 100 seconds").isBetween(4, 24);
  }

  @Test
  void moreBadHostsThanATaskHasTriesSinkNoJob() {
    SchedulerFixture fixture =
        new SchedulerFixture(TransferWeights.even(), "1", "2", "3", "4", "5", "good");

    assertThat(run(fixture, 40, (worker, order) -> !worker.host().equals("good")).state())
        .isEqualTo(JobState.SUCCEEDED);
  }

  @Test
  void aBadHostThatStartsFirstLeavesTheTasksToWorkersThatAreStillStarting() {
    SchedulerFixture fixture = new SchedulerFixture(TransferWeights.even(), "bad");
    fixture.scheduler.setWantedWorkers(2);
    fixture.submit("job", SchedulerFixture.policy("entropy"), SchedulerFixture.commands(1));
    fixture.worker(0).start().fail(READ_ONLY);
    fixture.worker(0).report();
    fixture.pass(10);
    assertThat(fixture.worker(0).lastOrders.orders()).isEmpty();

    fixture.join("good").work(1);

    assertThat(fixture.status("job").state()).isEqualTo(JobState.SUCCEEDED);
  }

  @Test
  void aHostThatRecoversIsUsedAgain() {
    SchedulerFixture fixture = new SchedulerFixture(TransferWeights.even(), "flaky", "a");

    run(fixture, 100, (worker, order) -> worker.host().equals("flaky") && fixture.now < 5);

    assertThat(fixture.accepted)
        .filteredOn(done -> done.worker().id().equals("w0"))
        .hasSizeGreaterThan(30);
  }

  @Test
  void oneBadWorkerDoesNotCostItsHostTheOthers() {
    SchedulerFixture fixture = new SchedulerFixture(TransferWeights.even(), "a", "a", "b");

    run(fixture, 100, (worker, order) -> worker.id().equals("w0"));

    assertThat(fixture.accepted)
        .filteredOn(done -> done.worker().id().equals("w1"))
        .hasSizeGreaterThan(45);
  }

  @Test
  void aJobWhoseHostsAllFailEndsAtOnceWithTheTasksOwnError() {
    SchedulerFixture fixture = new SchedulerFixture(TransferWeights.even(), "a", "a", "b", "b");

    JobStatus status = run(fixture, 8, (worker, order) -> true);

    assertThat(status.failure().message()).contains("Read-only file system");
    assertThat(fixture.now).isLessThan(FailureTracker.MIN_EXCLUSION_SECONDS);
  }

  @Test
  void tasksThatAlsoFailWhereOthersSucceedCountAgainstNoHost() {
    FailureTracker tracker = new FailureTracker();
    WorkerIdentity first = new WorkerIdentity("w0", "a", null, null);
    WorkerIdentity second = new WorkerIdentity("w1", "b", null, null);
    tracker.addSuccess(second);

    for (Task bad : SchedulerFixture.commands(5)) {
      tracker.addFailure(bad, first, 0);
      tracker.addFailure(bad, second, 0);
      tracker.addSuccess(second);
      assertThat(tracker.isAnyFailing()).isFalse();
    }
  }

  @Test
  void aHostThatRefusesTransfersGetsNoMoreLeases() {
    SchedulerFixture fixture =
        new SchedulerFixture(TransferWeights.even(), "bad", "bad", "bad", "bad", "a");
    List<RangeBatch.BlockRange> blocks =
        LongStream.range(0, 100)
            .mapToObj(i -> new RangeBatch.BlockRange(new Range(i << 27, (i + 1) << 27), List.of()))
            .toList();
    fixture.export(
        "export", "entropy", new RangeBatch(0, "file", 1, false, 1 << 27, false, blocks));

    int sent = 0;
    while (!fixture.leases("export").isEmpty()) {
      for (Lease lease : fixture.leases("export")) {
        boolean refused = fixture.host(lease).equals("bad");
        fixture.acknowledge("export", new LeaseResult(lease.id(), 0, refused ? READ_ONLY : null));
        sent += refused ? 0 : 1;
      }
      fixture.workers.forEach(SchedulerFixture.TestWorker::report);
    }

    assertThat(sent).isEqualTo(100);
    assertThat(fixture.status("export").retries())
        .isEqualTo(4 * TransferSlotPool.LEASES_PER_WORKER);
  }

  /** A task takes a second, and one that fails takes none. */
  private JobStatus run(
      SchedulerFixture fixture, int tasks, BiPredicate<WorkerIdentity, AttemptOrder> fails) {
    fixture.submit("job", SchedulerFixture.policy("entropy"), SchedulerFixture.commands(tasks));
    List<Runnable> running = new ArrayList<>();
    while (!fixture.status("job").state().hasEnded() && fixture.now < 1000) {
      for (SchedulerFixture.TestWorker worker : fixture.workers) {
        for (var next = worker.applyOrders().attempts.startNext();
            next.isPresent();
            next = worker.applyOrders().attempts.startNext()) {
          AttemptQueue.Entry entry = next.get();
          if (!fails.test(worker.identity, entry.order())) {
            running.add(() -> entry.succeed(new TaskResult(0, 0)));
            break;
          }
          failures++;
          entry.fail(READ_ONLY);
          worker.report();
        }
      }
      fixture.now++;
      running.forEach(Runnable::run);
      running.clear();
      fixture.workers.forEach(SchedulerFixture.TestWorker::report);
    }
    return fixture.status("job");
  }
}
