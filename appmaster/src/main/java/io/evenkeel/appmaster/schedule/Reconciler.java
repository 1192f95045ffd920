package io.evenkeel.appmaster.schedule;

import io.evenkeel.appmaster.balance.Decision;
import io.evenkeel.appmaster.job.Accepted;
import io.evenkeel.appmaster.job.Task;
import io.evenkeel.common.protocol.AttemptReport;
import io.evenkeel.common.protocol.AttemptState;
import io.evenkeel.common.protocol.Failure;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Brings the scheduler's attempts into line with what has become of them on their workers. */
final class Reconciler {
  private static final Logger LOG = LoggerFactory.getLogger(Reconciler.class);
  private static final int MOST_FAILURES_PER_TASK = 4;

  private final BiConsumer<JobRun, Failure> failJob;

  Reconciler(BiConsumer<JobRun, Failure> failJob) {
    this.failJob = failJob;
  }

  /** Takes over an attempt that an earlier master started, if its units are still to do. */
  void adopt(WorkerState worker, JobRun job, AttemptReport report) {
    job.carve(report.stage(), report.range())
        .ifPresent(task -> worker.hold(new Attempt(report.attemptId(), job, task)));
  }

  void reconcile(WorkerState worker, Attempt attempt, AttemptReport report, double now) {
    JobRun job = attempt.job();
    Task before = attempt.task();
    if (report.state() == AttemptState.RETURNED) {
      worker.drop(attempt);
      takeBack(attempt, before);
      return;
    }
    if (report.range().to() < before.range().to()) {
      attempt.shrinkTo(report.range());
      takeBack(attempt, before.part(report.range().to(), before.range().to()));
    }
    attempt.observe(report, now, worker.speed());
    if (report.result() != null) {
      end(worker, attempt);
      Accepted accepted =
          new Accepted(report.stage(), report.range(), attempt.id(), report.result());
      Completion completion = new Completion(accepted, worker.identity(), report.seconds());
      job.tally().note(worker.identity(), worker.kernel());
      job.ticket().lifecycle().record(completion);
      job.accept(attempt.task(), completion);
    } else if (report.failure() != null) {
      end(worker, attempt);
      retry(worker, attempt, report.failure());
    } else if (attempt.hasRefused()) {
      attempt.withdrawPromise();
      worker.markOrdersChanged();
      job.planAgainAtOnce();
    }
  }

  /**
   * Frees the attempts of a worker that has gone.
   *
   * @param cause what the running task may have done to it, or null if it is not to blame
   */
  void reclaim(WorkerState worker, @Nullable Failure cause) {
    for (Attempt attempt : List.copyOf(worker.attempts())) {
      end(worker, attempt);
      if (attempt.isRunning() && cause != null) {
        retry(worker, attempt, cause);
      } else {
        if (attempt.isRunning()) {
          attempt.job().tally().countRetry();
        }
        attempt.job().unplace(attempt.task());
      }
    }
  }

  /** The last step of a migration: the worker has confirmed that it will not do these units. */
  private static void takeBack(Attempt attempt, Task given) {
    JobRun job = attempt.job();
    List<Decision.Piece> promised = attempt.withdrawPromise();
    boolean asAsked =
        !promised.isEmpty() && promised.get(0).task().range().from() == given.range().from();
    if (!asAsked) {
      // It obeyed an earlier master.
      job.unplace(given);
      return;
    }
    for (Decision.Piece piece : promised) {
      job.place(piece);
      job.tally().countMigration();
    }
  }

  private static void end(WorkerState worker, Attempt attempt) {
    attempt.withdrawPromise();
    worker.drop(attempt);
    JobRun job = attempt.job();
    if (job.lane(worker.id()).map(lane -> lane.queued.isEmpty()).orElse(false)) {
      job.planAgainAtOnce();
    }
  }

  private void retry(WorkerState worker, Attempt attempt, Failure cause) {
    JobRun job = attempt.job();
    Task task = attempt.task();
    LOG.warn("{} of {} failed on {}: {}", task, job.id(), worker.id(), cause.message());
    Failure failure = cause.loggedAt(worker.identity().log());
    long failures = job.setbacks().add(task, worker.id());
    if (failure.kind() != Failure.Kind.TRANSIENT) {
      failJob.accept(job, failure);
    } else if (failures >= MOST_FAILURES_PER_TASK) {
      failJob.accept(
          job,
          failure.prefixed(
              "Task "
                  + task
                  + " failed "
                  + failures
                  + " times, last on "
                  + worker.identity().host()));
    } else {
      job.tally().countRetry();
      job.unplace(task);
    }
  }
}
