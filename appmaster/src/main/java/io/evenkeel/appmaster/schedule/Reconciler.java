package io.evenkeel.appmaster.schedule;

import io.evenkeel.appmaster.balance.Decision;
import io.evenkeel.common.chronicle.Migration;
import io.evenkeel.common.chronicle.Span;
import io.evenkeel.common.job.Accepted;
import io.evenkeel.common.job.Task;
import io.evenkeel.common.job.TaskResult;
import io.evenkeel.common.protocol.AttemptReport;
import io.evenkeel.common.protocol.AttemptState;
import io.evenkeel.common.protocol.Failure;
import io.evenkeel.common.protocol.WorkerIdentity;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Brings the scheduler's attempts into line with what has become of them on their workers. */
final class Reconciler {
  private static final Logger LOG = LoggerFactory.getLogger(Reconciler.class);
  private static final int MAX_TRIES_PER_TASK = 4;

  private final Roster roster;
  private final BiConsumer<JobRun, Failure> failJob;

  Reconciler(Roster roster, BiConsumer<JobRun, Failure> failJob) {
    this.roster = roster;
    this.failJob = failJob;
  }

  /** Takes over an attempt that an earlier master started, if its units are still to do. */
  void adopt(WorkerState worker, JobRun job, AttemptReport report, double now) {
    job.carve(report.stage(), report.range())
        .ifPresent(
            task -> worker.hold(new Attempt(report.attemptId(), job, worker, task, now), now));
  }

  void reconcile(Attempt attempt, AttemptReport report, double now) {
    Task before = attempt.task();
    if (report.state() == AttemptState.RETURNED) {
      attempt.worker().drop(attempt, now);
      takeBack(attempt, before, now);
      return;
    }
    if (report.range().to() < before.range().to()) {
      attempt.shrinkTo(report.range());
      takeBack(attempt, before.part(report.range().to(), before.range().to()), now);
    }
    attempt.observe(report, now);
    if (report.result() != null) {
      succeed(attempt, report.result(), now);
    } else if (report.failure() != null) {
      fail(attempt, report.failure(), now);
    } else if (attempt.hasRefused()) {
      attempt.withdrawPromise();
      attempt.worker().markOrdersChanged();
      attempt.job().planAgainAtOnce();
    }
  }

  /** Accepts a result. An attempt that was racing this one is cancelled, so it cannot count too. */
  void succeed(Attempt attempt, TaskResult result, double now) {
    JobRun job = attempt.job();
    WorkerState worker = attempt.worker();
    Task task = attempt.task();
    Optional<Failure> fault = Optional.ofNullable(result.error()).map(Failure::fatal);
    end(
            attempt,
            fault.isPresent() ? Span.Ending.FAILED : Span.Ending.SUCCEEDED,
            fault.orElse(null),
            now)
        .ifPresent(loser -> discard(loser, Span.Ending.CANCELLED, null, now));
    Accepted accepted = new Accepted(task.stage().name(), task.range(), attempt.id(), result);
    Completion completion = new Completion(accepted, worker.identity(), attempt.seconds(now));
    if (!job.isLeased()) {
      job.ticket().lifecycle().record(completion);
      worker.retain(attempt.id(), job.journal());
    }
    job.failures().addSuccess(worker.identity());
    job.accept(task, completion);
    job.ticket().lifecycle().deleteObsoleteFiles();
  }

  void fail(Attempt attempt, Failure cause, double now) {
    fail(attempt, Span.Ending.FAILED, cause, now);
  }

  private void fail(Attempt attempt, Span.Ending outcome, Failure cause, double now) {
    JobRun job = attempt.job();
    Task task = attempt.task();
    WorkerIdentity worker = attempt.worker().identity();
    LOG.warn("{} of {} failed on {}: {}", task, job.id(), worker.id(), cause.message());
    Failure failure = cause.loggedAt(worker.log());
    if (outcome == Span.Ending.LOST) {
      job.failures().addLoss(task, worker, now);
    } else {
      job.failures().addFailure(task, worker, now);
    }
    abandon(attempt, outcome, cause, now);
    if (failure.kind() != Failure.Kind.TRANSIENT) {
      // It may be a command that ran. A master that missed the job's ending must not run it again.
      attempt.worker().retain(attempt.id(), job.journal());
      failJob.accept(job, failure);
    } else if (job.failures().triesUsed(task, roster.staying()) >= MAX_TRIES_PER_TASK) {
      long failures = job.failures().failures(task);
      failJob.accept(
          job,
          failure.prefixed(
              "Task " + task + " failed " + failures + " times, last on " + worker.host()));
    } else {
      job.tally().countRetry();
    }
  }

  /**
   * Frees an attempt whose worker has gone.
   *
   * @param cause what a running task may have done to the worker, or null if it is not to blame
   */
  void reclaim(Attempt attempt, @Nullable Failure cause, double now) {
    if (attempt.isRunning() && cause != null) {
      fail(attempt, Span.Ending.LOST, cause, now);
    } else {
      abandon(attempt, Span.Ending.LOST, cause, now);
      if (attempt.isRunning()) {
        attempt.job().tally().countRetry();
      }
    }
  }

  private static void abandon(
      Attempt attempt, Span.Ending outcome, @Nullable Failure cause, double now) {
    if (discard(attempt, outcome, cause, now).isEmpty()) {
      attempt.job().unplace(attempt.task());
    }
  }

  /** The last step of a migration: the worker has confirmed that it will not do these units. */
  private static void takeBack(Attempt attempt, Task given, double now) {
    JobRun job = attempt.job();
    List<Decision.Piece> promised = attempt.withdrawPromise();
    boolean asAsked =
        !promised.isEmpty() && promised.get(0).task().range().from() == given.range().from();
    if (asAsked) {
      boolean wasSplit = attempt.promiseReason().remedy() == Migration.Remedy.SPLIT;
      promised.forEach(wasSplit ? job::placeTail : job::place);
      job.countMigrations(attempt.worker().id(), promised, attempt.promiseReason(), now);
      return;
    }
    // It obeyed an earlier master, so a backup made by this one covers other units than it does.
    attempt.leaveTwin().ifPresent(twin -> discard(twin, Span.Ending.CANCELLED, null, now));
    attempt.worker().markOrdersChanged();
    job.unplace(given);
  }

  /** As {@link #end}, for an attempt that has no result to account for its time. */
  private static Optional<Attempt> discard(
      Attempt attempt, Span.Ending outcome, @Nullable Failure cause, double now) {
    attempt.job().tally().waste(attempt.worker().identity(), attempt.seconds(now));
    return end(attempt, outcome, cause, now);
  }

  /** Returns the other attempt at the same task, if there is one. */
  private static Optional<Attempt> end(
      Attempt attempt, Span.Ending outcome, @Nullable Failure cause, double now) {
    JobRun job = attempt.job();
    attempt.stint(outcome, cause, now).ifPresent(job.chronicler()::ended);
    attempt.withdrawPromise();
    attempt.worker().drop(attempt, now);
    if (job.lane(attempt.worker().id()).map(lane -> lane.queued.isEmpty()).orElse(false)) {
      job.planAgainAtOnce();
    }
    return attempt.leaveTwin();
  }
}
