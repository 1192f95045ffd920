package io.evenkeel.appmaster.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.appmaster.status.JobState;
import io.evenkeel.common.job.TaskResult;
import io.evenkeel.common.protocol.AttemptQueue;
import io.evenkeel.common.protocol.Failure;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A worker forgets a result only once the journal holds it. */
class AcknowledgementTest {
  private final SchedulerFixture fixture = new SchedulerFixture(1);
  private final SchedulerFixture.TestWorker worker = fixture.worker(0);

  @Test
  void aSlowJournalHoldsUpNoWorkerAndOneFlushServesManyResults() {
    fixture.submit("job", SchedulerFixture.policy("entropy"), SchedulerFixture.commands(20));
    fixture.flush = new CompletableFuture<>();

    IntStream.range(0, 19).forEach(i -> worker.work(1));
    assertThat(results()).isEqualTo(19);

    fixture.flush.complete(null);
    worker.work(1);
    assertThat(results()).isZero();
    assertThat(fixture.status("job").state()).isEqualTo(JobState.SUCCEEDED);
    assertThat(fixture.flushes)
        .as("the first result, the others, the ending")
        .isLessThanOrEqualTo(3);
  }

  @Test
  void aFailedFlushIsRepeatedAndItsWorkerIsKeptUntilOneSucceeds() {
    fixture.submit("job", SchedulerFixture.policy("entropy"), SchedulerFixture.commands(2));
    fixture.flush = CompletableFuture.failedFuture(new IOException("quota exceeded"));
    fixture.scheduler.drain("w0");

    worker.work(1);
    fixture.pass(GroupCommit.RETRY_SECONDS);
    assertThat(results()).isEqualTo(1);
    assertThat(fixture.released).isEmpty();

    fixture.flush = CompletableFuture.completedFuture(null);
    fixture.pass(GroupCommit.RETRY_SECONDS);
    assertThat(fixture.released).containsExactly("w0");
  }

  @Test
  void aJournalThatStaysUnwritableStopsTheWorkersAndThenFailsTheJob() {
    fixture.submit("job", SchedulerFixture.policy("entropy"), SchedulerFixture.commands(1000));
    fixture.flush = CompletableFuture.failedFuture(new IOException("quota exceeded"));

    IntStream.range(0, ComputeSlotPool.MAX_RETAINED).forEach(i -> worker.work(0.001));
    assertThat(worker.lastOrders.orders()).isEmpty();
    assertThat(fixture.status("job").state()).isEqualTo(JobState.RUNNING);

    fixture.pass(GroupCommit.MAX_OUTAGE_SECONDS + 1);
    assertThat(fixture.status("job").failure().message()).contains("quota exceeded");
  }

  @Test
  void aSilentWorkersResultCountsIfItComesBeforeThatWorkersDeath() {
    fixture.submit("job", SchedulerFixture.policy("entropy"), SchedulerFixture.commands(1));
    AttemptQueue.Entry frozen = worker.start();
    fixture.pass(1001);
    assertThat(fixture.discarded).containsExactly("w0");

    frozen.succeed(new TaskResult(0, 0));
    worker.report();

    assertThat(fixture.status("job").state()).isEqualTo(JobState.SUCCEEDED);
  }

  @Test
  void aResultThatCrossesTheJobsEndingIsKeptUntilTheJournalHoldsThatEnding() {
    fixture.submit("job", SchedulerFixture.policy("entropy"), SchedulerFixture.commands(2));
    fixture.flush = new CompletableFuture<>();
    worker.start().succeed(new TaskResult(0, 0));

    fixture.scheduler.abort("job", JobState.CANCELLED, Failure.fatal("cancelled"));
    fixture.pass(0);
    assertThat(results()).isEqualTo(1);

    fixture.flush.complete(null);
    fixture.pass(0);
    assertThat(results()).isZero();
  }

  private long results() {
    return worker.applyOrders().attempts.report().stream()
        .filter(held -> held.result() != null)
        .count();
  }
}
