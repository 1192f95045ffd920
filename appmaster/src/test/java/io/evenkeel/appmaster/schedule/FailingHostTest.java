package io.evenkeel.appmaster.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.appmaster.balance.Weighting;
import io.evenkeel.common.control.JobState;
import io.evenkeel.common.control.JobStatus;
import io.evenkeel.common.job.Task;
import io.evenkeel.common.job.TaskResult;
import io.evenkeel.common.lease.ActiveLease;
import io.evenkeel.common.lease.LeaseResult;
import io.evenkeel.common.protocol.AttemptLedger;
import io.evenkeel.common.protocol.Failure;
import io.evenkeel.common.protocol.Order;
import io.evenkeel.common.protocol.WorkerIdentity;
import io.evenkeel.transfer.job.ExportJob;
import io.evenkeel.transfer.job.ExportRequest;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;
import org.junit.jupiter.api.Test;

/** Telling a bad place from a bad task. */
class FailingHostTest {
  private static final Failure READ_ONLY =
      new Failure(Failure.Kind.TRANSIENT, "Read-only file system", null, null);

  private int failures;

  @Test
  void aHostOfFourWorkersThatFailEverythingSinksNoJobAndSoonGetsNothing() {
    Rig rig = new Rig(Weighting.even(), "bad", "bad", "bad", "bad", "a", "b");

    JobStatus status = run(rig, 200, (worker, order) -> worker.host().equals("bad"));

    assertThat(status.state()).isEqualTo(JobState.SUCCEEDED);
    assertThat(failures).as("a few trials in 100 seconds").isBetween(4, 24);
  }

  @Test
  void moreBadHostsThanATaskHasTriesSinkNoJob() {
    Rig rig = new Rig(Weighting.even(), "1", "2", "3", "4", "5", "good");

    assertThat(run(rig, 40, (worker, order) -> !worker.host().equals("good")).state())
        .isEqualTo(JobState.SUCCEEDED);
  }

  @Test
  void aBadHostThatStartsFirstLeavesTheTasksToWorkersThatAreStillStarting() {
    Rig rig = new Rig(Weighting.even(), "bad");
    rig.scheduler.want(2);
    rig.submit("job", Rig.policy("entropy"), Rig.commands(1));
    rig.hand(0).start().fail(READ_ONLY);
    rig.hand(0).report();
    rig.pass(10);
    assertThat(rig.hand(0).mail.orders()).isEmpty();

    rig.join("good").work(1);

    assertThat(rig.status("job").state()).isEqualTo(JobState.SUCCEEDED);
  }

  @Test
  void aHostThatRecoversIsUsedAgain() {
    Rig rig = new Rig(Weighting.even(), "flaky", "a");

    run(rig, 100, (worker, order) -> worker.host().equals("flaky") && rig.now < 5);

    assertThat(rig.accepted)
        .filteredOn(done -> done.worker().id().equals("w0"))
        .hasSizeGreaterThan(30);
  }

  @Test
  void oneBadWorkerDoesNotCostItsHostTheOthers() {
    Rig rig = new Rig(Weighting.even(), "a", "a", "b");

    run(rig, 100, (worker, order) -> worker.id().equals("w0"));

    assertThat(rig.accepted)
        .filteredOn(done -> done.worker().id().equals("w1"))
        .hasSizeGreaterThan(45);
  }

  @Test
  void aJobWhoseHostsAllFailEndsAtOnceWithTheTasksOwnError() {
    Rig rig = new Rig(Weighting.even(), "a", "a", "b", "b");

    JobStatus status = run(rig, 8, (worker, order) -> true);

    assertThat(status.failure().message()).contains("Read-only file system");
    assertThat(rig.now).isLessThan(FailureTracker.MIN_EXCLUSION_SECONDS);
  }

  @Test
  void tasksThatAlsoFailWhereOthersSucceedCountAgainstNoHost() {
    FailureTracker tracker = new FailureTracker();
    WorkerIdentity first = new WorkerIdentity("w0", "a", null, null);
    WorkerIdentity second = new WorkerIdentity("w1", "b", null, null);
    tracker.addSuccess(second);

    for (Task bad : Rig.commands(5)) {
      tracker.addFailure(bad, first, 0);
      tracker.addFailure(bad, second, 0);
      tracker.addSuccess(second);
      assertThat(tracker.isAnyFailing()).isFalse();
    }
  }

  @Test
  void aHostThatRefusesTransfersGetsNoMoreLeases() {
    Rig rig = new Rig(Weighting.even(), "bad", "bad", "bad", "bad", "a");
    rig.submit(
        "export",
        Rig.policy("entropy"),
        new ExportJob(
            new ExportRequest(List.of(URI.create("hdfs://nn/data")), "out", List.of(), 0)));
    Leases desk = rig.scheduler.leases("export").orElseThrow();
    desk.submit(List.of(Rig.commands(100)));
    rig.pass(0);

    int sent = 0;
    while (!desk.leases().isEmpty()) {
      for (ActiveLease lease : desk.leases()) {
        boolean refused = lease.worker().host().equals("bad");
        desk.acknowledge(new LeaseResult(lease.id(), 0, refused ? READ_ONLY : null));
        sent += refused ? 0 : 1;
      }
      rig.hands.forEach(Rig.Hand::report);
    }

    assertThat(sent).isEqualTo(100);
    assertThat(rig.status("export").retries()).isEqualTo(4 * TransferPool.LEASES_PER_WORKER);
  }

  /** A task takes a second, and one that fails takes none. */
  private JobStatus run(Rig rig, int tasks, BiPredicate<WorkerIdentity, Order> fails) {
    rig.submit("job", Rig.policy("entropy"), Rig.commands(tasks));
    List<Runnable> running = new ArrayList<>();
    while (!rig.status("job").state().hasEnded() && rig.now < 1000) {
      for (Rig.Hand hand : rig.hands) {
        for (var next = hand.readMail().ledger.startNext();
            next.isPresent();
            next = hand.readMail().ledger.startNext()) {
          AttemptLedger.Entry entry = next.get();
          if (!fails.test(hand.identity, entry.order())) {
            running.add(() -> entry.succeed(new TaskResult(0, 0)));
            break;
          }
          failures++;
          entry.fail(READ_ONLY);
          hand.report();
        }
      }
      rig.now++;
      running.forEach(Runnable::run);
      running.clear();
      rig.hands.forEach(Rig.Hand::report);
    }
    return rig.status("job");
  }
}
