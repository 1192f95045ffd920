package io.evenkeel.appmaster.schedule;

import static io.evenkeel.appmaster.schedule.Rig.rows;
import static io.evenkeel.appmaster.schedule.Rig.task;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.evenkeel.appmaster.balance.Decision;
import io.evenkeel.appmaster.simulate.SimulatedWork;
import io.evenkeel.common.BadInputException;
import io.evenkeel.common.control.JobState;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.Stage;
import io.evenkeel.common.job.Task;
import io.evenkeel.common.job.TaskResult;
import io.evenkeel.common.protocol.AttemptLedger;
import io.evenkeel.common.protocol.Failure;
import io.evenkeel.common.protocol.Orders;
import io.evenkeel.common.protocol.WorkerReport;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The protocol's races, one message at a time. */
class SchedulerTest {
  private static final TaskResult DONE = new TaskResult(0, 0);
  private static final Failure HICCUP =
      new Failure(Failure.Kind.TRANSIENT, "disk error", null, null);

  private final Rig rig = new Rig(2);
  private final Rig.Hand first = rig.hand(0);
  private final Rig.Hand second = rig.hand(1);
  private final Task task = task("a", 10);
  private final Rig.Script script = new Rig.Script().assign(0, task);

  @Test
  void aRecalledTaskIsReassignedOnlyOnceItsWorkerConfirms() {
    rig.submit("job", script, task);
    first.readMail();

    decide(new Decision.Move(task, "w0", "w1"));
    assertThat(second.mail.orders()).isEmpty();
    first.readMail().report();
    second.work(10);

    assertThat(first.ledger.startNext()).isEmpty();
    assertThat(rig.accepted).extracting(done -> done.worker().id()).containsExactly("w1");
    assertThat(rig.status("job").migrations()).isEqualTo(1);
  }

  @Test
  void aTaskThatStartsAsItIsRecalledRunsOnce() {
    rig.submit("job", script, task);
    AttemptLedger.Entry running = first.start();

    decide(new Decision.Move(task, "w0", "w1"));
    first.readMail().report();
    running.succeed(DONE);
    first.report();

    assertThat(second.mail.orders()).isEmpty();
    assertThat(rig.accepted).hasSize(1);
    assertThat(rig.status("job").migrations()).isZero();
  }

  @Test
  void lateAndOvertakenMessagesLoseNothing() {
    rig.submit("job", script, task);
    Orders original = first.mail;
    WorkerReport waiting = first.readMail().draftReport();
    decide(new Decision.Move(task, "w0", "w1"));
    WorkerReport returned = first.readMail().draftReport();

    rig.pass(100);
    rig.deliver(returned);
    rig.deliver(waiting);
    rig.deliver(returned);
    first.readMail().ledger.apply(original);

    assertThat(first.ledger.report()).isEmpty();
    assertThat(rig.scheduler.overview().tasks("job")).containsExactly(task);
    second.work(10);
    assertThat(rig.status("job").state()).isEqualTo(JobState.SUCCEEDED);
  }

  @Test
  void aTaskRecalledForAWorkerThatDiesMeanwhileIsPlacedAgain() {
    Rig.Script thenEntropy =
        new Rig.Script(
                loads ->
                    loads.unplaced(1).isEmpty() ? List.of() : Rig.policy("entropy").plan(loads))
            .assign(0, task);
    rig.submit("job", thenEntropy, task);
    thenEntropy.then(new Decision.Move(task, "w0", "w1"));
    rig.pass(1);

    rig.scheduler.onWorkerLost("w1", null);
    first.readMail().report();
    first.work(10);

    assertThat(rig.status("job").state()).isEqualTo(JobState.SUCCEEDED);
  }

  @Test
  void aSealedTaskKeepsAllItsRows() {
    Task stripe = rows(100, 100);
    Rig.Script splitting = new Rig.Script().assign(0, stripe);
    rig.submit("job", splitting, stripe);
    AttemptLedger.Entry running = first.start();
    splitting.then(
        new Decision.Split(stripe, "w0", List.of(new Decision.Piece(stripe.part(60, 100), "w1"))));
    rig.pass(1);

    running.seal();
    first.readMail().report();
    running.succeed(DONE);
    first.report();

    assertThat(second.mail.orders()).isEmpty();
    assertThat(rig.accepted)
        .extracting(done -> done.accepted().range())
        .containsExactly(new Range(0, 100));
  }

  @Test
  void ofATaskAndItsBackupFinishingTogetherOneCounts() {
    Task other = task("b", 10);
    rig.submit("job", script, task, other);
    AttemptLedger.Entry original = first.start();
    first.report();
    decide(new Decision.Speculate(task, "w0", "w1"));

    second.start().succeed(DONE);
    original.succeed(DONE);
    rig.scheduler.onReport(second.draftReport());
    rig.deliver(first.draftReport());

    assertThat(rig.accepted).extracting(done -> done.worker().id()).containsExactly("w1");
    assertThat(rig.scheduler.overview().tasks("job")).containsExactly(other);
    assertThat(first.mail.orders()).isEmpty();
  }

  @Test
  void aBackupCarriesOnAloneWhenTheOriginalIsLost() {
    rig.submit("job", script, task);
    first.start();
    first.report();
    decide(new Decision.Speculate(task, "w0", "w1"));

    rig.scheduler.onWorkerLost("w0", null);

    assertThat(rig.scheduler.overview().tasks("job")).containsExactly(task);
    second.work(10);
    assertThat(rig.status("job").state()).isEqualTo(JobState.SUCCEEDED);
  }

  @Test
  void aSilentWorkersCommandRunsAgainOnlyOnceThatWorkerIsDead() {
    rig.submit("job", Rig.policy("entropy"), Rig.unrepeatable("a", 10));
    AttemptLedger.Entry frozen = first.start();
    first.report();

    rig.now += 1001;
    second.report();
    assertThat(rig.discarded).containsExactly("w0");
    assertThat(second.mail.orders())
        .as("an unrepeatable task, while its worker may live")
        .isEmpty();
    rig.scheduler.onWorkerLost("w0", null);
    frozen.succeed(DONE);
    first.report();
    second.work(10);

    assertThat(rig.accepted).extracting(done -> done.worker().id()).containsExactly("w1");
  }

  @Test
  void aNewMasterWaitsForEveryWorkerBeforeItStartsAnUnrepeatableTask() {
    Task once = Rig.unrepeatable("a", 10);
    rig.submit("job", new Rig.Script().assign(1, once), once);
    AttemptLedger.Entry running = second.start();

    rig.restartMaster();
    rig.submit("job", Rig.policy("entropy"), once);
    first.report();
    rig.pass(100);
    assertThat(first.mail.orders()).isEmpty();
    running.succeed(DONE);
    second.report();

    assertThat(rig.accepted).extracting(done -> done.worker().id()).containsExactly("w1");
  }

  @Test
  void aFailingTaskTriesEachWorkerAndThenFailsTheJobWithItsOwnError() {
    rig.submit("job", Rig.policy("entropy"), task);

    for (Rig.Hand hand : List.of(first, second, first, second)) {
      assertThat(rig.status("job").state()).isEqualTo(JobState.RUNNING);
      hand.start().fail(HICCUP);
      hand.report();
    }

    assertThat(rig.status("job").state()).isEqualTo(JobState.FAILED);
    assertThat(rig.status("job").failure().message()).contains("failed 4 times", "disk error");
    assertThat(rig.status("job").failure().log()).isEqualTo("log-of-w1");
  }

  @Test
  void badInputEndsTheJobAtOnceAndCancelsItsOtherAttempts() {
    rig.submit("job", Rig.policy("entropy"), task, task("b", 10));
    AttemptLedger.Entry other = second.start();

    first.start().fail(Failure.of(new BadInputException("a.npy is cut off")));
    first.report();
    second.readMail();

    assertThat(rig.status("job").failure().kind()).isEqualTo(Failure.Kind.BAD_INPUT);
    assertThat(other.isWanted()).isFalse();
  }

  @Test
  void jobsShareAWorkerByTimeAndALateOneIsNotOwedThePast() {
    Rig single = new Rig(1);
    single.submit("old", Rig.policy("entropy"), rows(1000, 10));
    IntStream.range(0, 20).forEach(i -> single.hand(0).work(10));
    single.submit("new", Rig.policy("entropy"), rows(1000, 2));

    Map<String, Long> rowsDone = new HashMap<>();
    for (int i = 0; i < 60; i++) {
      long rows = single.hand(0).mail.orders().get(0).range().length();
      rowsDone.merge(single.hand(0).work((double) rows).job(), rows, Long::sum);
    }

    assertThat(rowsDone.get("new")).isCloseTo(rowsDone.get("old"), within(12L));
  }

  @Test
  void scalingDownReleasesAWorkerOnlyWhenItHasFinishedWhatItHolds() {
    rig.submit("job", Rig.policy("entropy"), task("a", 20), task("b", 10), task("c", 10));

    rig.scheduler.want(1);
    rig.pass(0);
    assertThat(rig.released).isEmpty();
    second.work(10);
    assertThat(rig.released).containsExactly("w1");
    first.work(20);
    first.work(10);

    assertThat(rig.status("job").retries()).isZero();
  }

  @Test
  void learnsEachTypesEquivalentWithoutBlamingTheWorker() {
    Rig single = new Rig(1);
    Stage heavy = new Stage("heavy", "heavy", new SimulatedWork(0), 0, 1, 1, 1, true);
    single.submit("job", Rig.policy("entropy"), new Task(heavy, new Range(0, 11)));

    single.hand(0).work(7);

    assertThat(single.loads().get(0)).isCloseTo(70, within(1e-9));
    assertThat(single.scheduler.overview().workers().get(0).speed()).isCloseTo(1, within(1e-9));
  }

  private void decide(Decision decision) {
    script.then(decision);
    rig.pass(1);
  }
}
