package io.evenkeel.appmaster.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.common.control.JobState;
import io.evenkeel.common.job.TaskResult;
import io.evenkeel.common.protocol.AttemptLedger;
import io.evenkeel.common.protocol.Failure;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A worker forgets a result only once the journal holds it. */
class AcknowledgementTest {
  private final Rig rig = new Rig(1);
  private final Rig.Hand worker = rig.hand(0);

  @Test
  void aSlowJournalHoldsUpNoWorkerAndOneFlushServesManyResults() {
    rig.submit("job", Rig.policy("entropy"), Rig.commands(20));
    rig.flush = new CompletableFuture<>();

    IntStream.range(0, 19).forEach(i -> worker.work(1));
    assertThat(results()).isEqualTo(19);

    rig.flush.complete(null);
    worker.work(1);
    assertThat(results()).isZero();
    assertThat(rig.status("job").state()).isEqualTo(JobState.SUCCEEDED);
    assertThat(rig.flushes).as("the first result, the others, the ending").isLessThanOrEqualTo(3);
  }

  @Test
  void aFailedFlushIsRepeatedAndItsWorkerIsKeptUntilOneSucceeds() {
    rig.submit("job", Rig.policy("entropy"), Rig.commands(2));
    rig.flush = CompletableFuture.failedFuture(new IOException("quota exceeded"));
    rig.scheduler.drain("w0");

    worker.work(1);
    rig.pass(GroupCommit.RETRY_SECONDS);
    assertThat(results()).isEqualTo(1);
    assertThat(rig.released).isEmpty();

    rig.flush = CompletableFuture.completedFuture(null);
    rig.pass(GroupCommit.RETRY_SECONDS);
    assertThat(rig.released).containsExactly("w0");
  }

  @Test
  void aJournalThatStaysUnwritableStopsTheWorkersAndThenFailsTheJob() {
    rig.submit("job", Rig.policy("entropy"), Rig.commands(1000));
    rig.flush = CompletableFuture.failedFuture(new IOException("quota exceeded"));

    IntStream.range(0, ComputePool.MAX_RETAINED).forEach(i -> worker.work(0.001));
    assertThat(worker.mail.orders()).isEmpty();
    assertThat(rig.status("job").state()).isEqualTo(JobState.RUNNING);

    rig.pass(GroupCommit.MAX_OUTAGE_SECONDS + 1);
    assertThat(rig.status("job").failure().message()).contains("quota exceeded");
  }

  @Test
  void aSilentWorkersResultCountsIfItComesBeforeThatWorkersDeath() {
    rig.submit("job", Rig.policy("entropy"), Rig.commands(1));
    AttemptLedger.Entry frozen = worker.start();
    rig.pass(1001);
    assertThat(rig.discarded).containsExactly("w0");

    frozen.succeed(new TaskResult(0, 0));
    worker.report();

    assertThat(rig.status("job").state()).isEqualTo(JobState.SUCCEEDED);
  }

  @Test
  void aResultThatCrossesTheJobsEndingIsKeptUntilTheJournalHoldsThatEnding() {
    rig.submit("job", Rig.policy("entropy"), Rig.commands(2));
    rig.flush = new CompletableFuture<>();
    worker.start().succeed(new TaskResult(0, 0));

    rig.scheduler.abort("job", JobState.CANCELLED, Failure.fatal("cancelled"));
    rig.pass(0);
    assertThat(results()).isEqualTo(1);

    rig.flush.complete(null);
    rig.pass(0);
    assertThat(results()).isZero();
  }

  private long results() {
    return worker.readMail().ledger.report().stream().filter(held -> held.result() != null).count();
  }
}
