package io.evenkeel.appmaster.schedule;

import io.evenkeel.appmaster.balance.Decision;
import io.evenkeel.appmaster.history.Migration;
import io.evenkeel.appmaster.history.TimelineEntry;
import io.evenkeel.common.job.AcceptedResult;
import io.evenkeel.common.job.ExternalWork;
import io.evenkeel.common.job.Task;
import io.evenkeel.common.job.TaskResult;
import io.evenkeel.common.protocol.AttemptReport;
import io.evenkeel.common.protocol.AttemptState;
import io.evenkeel.common.protocol.Failure;
import io.evenkeel.common.protocol.WorkerIdentity;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Updates the scheduler's attempts from workers' reports: results, failures and handovers. */
final class AttemptReconciler {
  private static final Logger LOG = LoggerFactory.getLogger(AttemptReconciler.class);
  private static final int MAX_TRIES_PER_TASK = 4;
  private static final String REPEATED_DEATHS =
      "Its worker died under it %s times. Check that it signals no process but its own, and that"
          + " it fits in --worker-memory. The last time: %s";

  private final WorkerRegistry registry;

  AttemptReconciler(WorkerRegistry registry) {
    this.registry = registry;
  }

  /** Takes over an attempt that an earlier master started, if its units are still to do. */
  void adopt(WorkerState worker, TaskSet tasks, AttemptReport report, double now) {
    tasks
        .extract(report.stage(), report.range())
        .ifPresent(
            task ->
                worker
                    .compute()
                    .add(new Attempt(report.attemptId(), tasks, worker, task, now), now));
  }

  void reconcile(Attempt attempt, AttemptReport report, double now) {
    Task before = attempt.task();
    if (report.state() == AttemptState.RETURNED) {
      attempt.freeSlot(now);
      reassignReturned(attempt, before, now);
      return;
    }
    if (report.range().to() < before.range().to()) {
      Task given = before.slice(report.range().to(), before.range().to());
      // A runner advances through all its units together, so each has had the same share done.
      attempt.tasks().counters().unitSecondsDiscarded +=
          report.progress() * given.range().length() * given.stage().unitSeconds();
      attempt.shrinkTo(report.range());
      reassignReturned(attempt, given, now);
    }
    attempt.observe(report, now);
    if (report.result() != null) {
      succeed(attempt, report.result(), now);
    } else if (report.failure() != null) {
      fail(attempt, report.failure(), now);
    } else if (attempt.hasRefused()) {
      attempt.cancelHandover();
      attempt.worker().compute().markOrdersChanged();
      attempt.tasks().planAgainAtOnce();
    }
  }

  /** Accepts a result. An attempt that was racing this one is cancelled, so it cannot count too. */
  void succeed(Attempt attempt, TaskResult result, double now) {
    attempt.tasks().failures().addSuccess(attempt.worker().identity());
    accept(attempt, result, now);
  }

  /**
   * Ends external work that has killed its worker with a failed result, so that its job goes on.
   */
  void giveUp(Attempt attempt, String cause, double now) {
    Task task = attempt.task();
    LOG.warn("{} of {} has killed its worker: {}", task, attempt.tasks().id(), cause);
    var death =
        new ExternalWork.WorkerDeath(
            cause,
            (int) attempt.tasks().failures().failures(task) + 1,
            attempt.seconds(now),
            attempt.worker().identity().host());
    accept(attempt, ((ExternalWork) task.stage().work()).failedResult(death), now);
  }

  private void accept(Attempt attempt, TaskResult result, double now) {
    TaskSet tasks = attempt.tasks();
    WorkerState worker = attempt.worker();
    Task task = attempt.task();
    Optional<Failure> fault = Optional.ofNullable(result.error()).map(Failure::fatal);
    end(
            attempt,
            fault.isPresent() ? TimelineEntry.Outcome.FAILED : TimelineEntry.Outcome.SUCCEEDED,
            fault.orElse(null),
            now)
        .ifPresent(loser -> discard(loser, TimelineEntry.Outcome.CANCELLED, null, now));
    AcceptedResult accepted =
        new AcceptedResult(task.stage().name(), task.range(), attempt.id(), result);

    CompletedTask completion = new CompletedTask(accepted, worker.identity(), attempt.seconds(now));
    tasks.owner().onResult(attempt, completion);
  }

  void fail(Attempt attempt, Failure cause, double now) {
    fail(attempt, TimelineEntry.Outcome.FAILED, cause, now);
  }

  private void fail(Attempt attempt, TimelineEntry.Outcome outcome, Failure cause, double now) {
    TaskSet tasks = attempt.tasks();
    Task task = attempt.task();
    WorkerIdentity worker = attempt.worker().identity();
    LOG.warn("{} of {} failed on {}: {}", task, tasks.id(), worker.id(), cause.message());
    Failure failure = cause.loggedAt(worker.log());
    if (outcome == TimelineEntry.Outcome.LOST) {
      tasks.failures().addLoss(task, worker, now);
    } else {
      tasks.failures().addFailure(task, worker, now);
    }
    abandon(attempt, outcome, cause, now);
    if (failure.kind() != Failure.Kind.TRANSIENT) {
      tasks.owner().failAtOnce(attempt, failure);
    } else if (tasks.failures().triesUsed(task, registry.active()) >= MAX_TRIES_PER_TASK) {
      long failures = tasks.failures().failures(task);
      tasks
          .owner()
          .fail(
              failure.prefixed(
                  "Task " + task + " failed " + failures + " times, last on " + worker.host()));
    } else {
      tasks.counters().retries++;
    }
  }

  /**
   * Frees an attempt whose worker has gone.
   *
   * @param cause what a running task may have done to the worker, or null if it is not to blame
   */
  void reclaim(Attempt attempt, @Nullable Failure cause, double now) {
    if (cause != null && attempt.isExternal()) {
      // Even one that was not seen to start: it may have killed the worker before the report.
      FailureTracker failures = attempt.tasks().failures();
      if (failures.losses(attempt.task()) + 1 >= MAX_TRIES_PER_TASK) {
        giveUp(attempt, REPEATED_DEATHS.formatted(MAX_TRIES_PER_TASK, cause.message()), now);
        return;
      }
      failures.addLoss(attempt.task(), attempt.worker().identity(), now);
    } else if (cause != null && attempt.isRunning()) {
      fail(attempt, TimelineEntry.Outcome.LOST, cause, now);
      return;
    }
    abandon(attempt, TimelineEntry.Outcome.LOST, cause, now);
    if (attempt.isRunning()) {
      attempt.tasks().counters().retries++;
    }
  }

  private static void abandon(
      Attempt attempt, TimelineEntry.Outcome outcome, @Nullable Failure cause, double now) {
    if (discard(attempt, outcome, cause, now).isEmpty()) {
      attempt.tasks().unassign(attempt.task());
    }
  }

  /** The last step of a migration: the worker has confirmed that it will not do these units. */
  private static void reassignReturned(Attempt attempt, Task given, double now) {
    TaskSet tasks = attempt.tasks();
    List<Decision.Placement> handover = attempt.cancelHandover();
    boolean asAsked =
        !handover.isEmpty() && handover.get(0).task().range().from() == given.range().from();
    if (asAsked) {
      Optional<Migration.Reason> reason = attempt.handoverReason();
      boolean wasSplit = reason.filter(why -> why.kind() == Migration.Kind.SPLIT).isPresent();
      handover.forEach(wasSplit ? tasks::placeTail : tasks::place);
      reason.ifPresent(why -> tasks.countMigrations(attempt.worker().id(), handover, why, now));
      return;
    }
    // The worker followed an earlier master's orders, so its range no longer matches that of any
    // speculative attempt.
    attempt
        .endSpeculation()
        .ifPresent(other -> discard(other, TimelineEntry.Outcome.CANCELLED, null, now));
    attempt.worker().compute().markOrdersChanged();
    tasks.unassign(given);
  }

  /** As {@link #end}, for an attempt that has no result to account for its time. */
  private static Optional<Attempt> discard(
      Attempt attempt, TimelineEntry.Outcome outcome, @Nullable Failure cause, double now) {
    TaskCounters counters = attempt.tasks().counters();
    counters.addWastedTime(attempt.worker().identity(), attempt.seconds(now));
    counters.unitSecondsDiscarded += attempt.unitSecondsSpent(now);
    return end(attempt, outcome, cause, now);
  }

  /** Returns the other attempt at the same task, if there is one. */
  private static Optional<Attempt> end(
      Attempt attempt, TimelineEntry.Outcome outcome, @Nullable Failure cause, double now) {
    TaskSet tasks = attempt.tasks();
    attempt.toRecord(outcome, cause, now).ifPresent(tasks.historyRecorder()::ended);
    attempt.cancelHandover();
    attempt.freeSlot(now);
    if (tasks.queue(attempt.worker().id()).map(queue -> queue.queued.isEmpty()).orElse(false)) {
      tasks.planAgainAtOnce();
    }
    return attempt.endSpeculation();
  }
}
