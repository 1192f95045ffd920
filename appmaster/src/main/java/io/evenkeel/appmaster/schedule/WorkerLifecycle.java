package io.evenkeel.appmaster.schedule;

import io.evenkeel.common.Quantities;
import io.evenkeel.common.protocol.AttemptReport;
import io.evenkeel.common.protocol.Failure;
import io.evenkeel.common.protocol.WorkerReport;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The part of the {@link Scheduler} that follows each worker from its first report until it is
 * released or lost, and settles the attempts that it holds.
 */
final class WorkerLifecycle {
  private static final Logger LOG = LoggerFactory.getLogger(WorkerLifecycle.class);

  private final SchedulerBackend backend;
  private final SchedulerTiming timing;
  private final WorkerRegistry registry;
  private final AttemptReconciler reconciler;
  private final TransferSlotPool transfers;
  private final JobCoordinator jobs;
  private final List<TaskSet> taskSets;
  private final DoubleSupplier clock;

  WorkerLifecycle(
      SchedulerBackend backend,
      SchedulerTiming timing,
      WorkerRegistry registry,
      AttemptReconciler reconciler,
      TransferSlotPool transfers,
      JobCoordinator jobs,
      List<TaskSet> taskSets,
      DoubleSupplier clock) {
    this.backend = backend;
    this.timing = timing;
    this.registry = registry;
    this.reconciler = reconciler;
    this.transfers = transfers;
    this.jobs = jobs;
    this.taskSets = taskSets;
    this.clock = clock;
  }

  void drain(String workerId) {
    registry
        .find(workerId)
        .ifPresent(
            worker -> {
              registry.evict(worker);
              taskSets.forEach(tasks -> tasks.closeQueue(workerId));
            });
  }

  void onReport(WorkerReport report) {
    String id = report.worker().id();
    double now = clock.getAsDouble();
    if (registry.hasDeparted(id)) {
      acceptLateResults(report, now);
      return;
    }
    Optional<WorkerState> known = registry.find(id);
    WorkerState worker = known.orElseGet(() -> register(report, now));
    if (known.isEmpty() || worker.onReport(report, now)) {
      for (AttemptReport held : report.attempts()) {
        worker
            .compute()
            .ordered(held.attemptId())
            .ifPresent(attempt -> reconcile(attempt, held, now));
      }
    }
  }

  void onWorkerLost(String workerId, @Nullable Failure cause) {
    markLost(workerId, cause, clock.getAsDouble());
    registry.confirmDead(workerId);
    for (JobExecution job : jobs.running()) {
      job.tasks()
          .takeInDoubt(attempt -> attempt.worker().id().equals(workerId))
          .forEach(attempt -> reclaim(attempt, cause, clock.getAsDouble()));
    }
  }

  void onWorkerOutOfMemory(String workerId, Failure cause) {
    List<Attempt> held =
        registry
            .find(workerId)
            .map(each -> List.copyOf(each.compute().ordered()))
            .orElse(List.of());
    if (held.size() == 1 && held.get(0).isExternal() && held.get(0).isRunning()) {
      Attempt attempt = held.get(0);
      attempt
          .tasks()
          .owner()
          .guard(() -> reconciler.giveUp(attempt, cause.message(), clock.getAsDouble()));
    }
  }

  /** Gives up a worker that has been silent for too long. */
  void discard(String workerId, @Nullable String log, double now) {
    String message =
        "Worker " + workerId + " was silent for " + Quantities.seconds(timing.silence());
    Failure cause = new Failure(Failure.Kind.TRANSIENT, message, null, log);
    // First, so that the backend can still ask what the worker holds.
    backend.discard(workerId, cause);
    markLost(workerId, cause, now);
  }

  /** Drains the surplus workers, takes back those that are needed again, and releases the empty. */
  void resize(double now) {
    if (registry.surplus() > 0) {
      List<WorkerState> idlestFirst = new ArrayList<>(registry.active());
      idlestFirst.sort(
          Comparator.comparingDouble(worker -> WorkerState.secondsLeft(worker.attempts(), now)));
      for (WorkerState worker : idlestFirst.subList(0, registry.surplus())) {
        registry.draining().add(worker);
        taskSets.forEach(tasks -> tasks.closeQueue(worker.id()));
      }
    }
    for (WorkerState worker : List.copyOf(registry.draining())) {
      if (registry.surplus() < 0 && !registry.isEvicted(worker)) {
        registry.draining().remove(worker);
        taskSets.forEach(tasks -> tasks.openQueue(worker));
      } else if (worker.holdsNothing()) {
        removeWorker(worker.id(), now);
        backend.release(worker.id());
      }
    }
  }

  private void reconcile(Attempt attempt, AttemptReport report, double now) {
    attempt.tasks().owner().guard(() -> reconciler.reconcile(attempt, report, now));
  }

  private void reclaim(Attempt attempt, @Nullable Failure cause, double now) {
    attempt.tasks().owner().guard(() -> reconciler.reclaim(attempt, cause, now));
  }

  /** A task that is in doubt has gone to no other worker, so its result is as good as any. */
  private void acceptLateResults(WorkerReport report, double now) {
    for (AttemptReport held : report.attempts()) {
      JobExecution job = jobs.findRunning(held.job()).orElse(null);
      if (job != null && held.state().hasEnded()) {
        job.tasks()
            .takeInDoubt(attempt -> attempt.id().equals(held.attemptId()))
            .forEach(attempt -> reconcile(attempt, held, now));
      }
    }
  }

  private WorkerState register(WorkerReport report, double now) {
    LOG.info("Worker {} on {} has registered", report.worker().id(), report.worker().host());
    WorkerState worker = registry.add(report.worker(), now);
    worker.onReport(report, now);
    transfers.setPriorSpeeds(false);
    taskSets.forEach(tasks -> tasks.openQueue(worker));
    // Only now: later reports may still list attempts that this master has dealt with.
    for (AttemptReport held : report.attempts()) {
      JobExecution job = jobs.findRunning(held.job()).orElse(null);
      if (job != null && job.isOpen()) {
        job.guard(() -> reconciler.adopt(worker, job.tasks(), held, now));
      } else {
        jobs.findClosing(held.job())
            .ifPresent(ended -> worker.compute().retain(held.attemptId(), ended.journal()));
      }
    }
    return worker;
  }

  /** A task that must not run twice at once stays in doubt until its worker is known to be dead. */
  private void markLost(String workerId, @Nullable Failure cause, double now) {
    List<Attempt> attempts = registry.find(workerId).map(WorkerState::attempts).orElse(List.of());
    boolean external = attempts.stream().anyMatch(Attempt::isExternal);
    removeWorker(workerId, now);
    taskSets.forEach(tasks -> tasks.closeQueue(workerId));
    for (Attempt attempt : attempts) {
      if (attempt.tasks().pool().mayRunTwice(attempt.task())) {
        reclaim(attempt, external && !attempt.isExternal() ? null : cause, now);
      } else {
        attempt.cancelHandover();
        attempt.tasks().inDoubt().add(attempt);
      }
    }
  }

  private void removeWorker(String workerId, double now) {
    registry.remove(workerId);
    taskSets.forEach(tasks -> tasks.historyRecorder().left(workerId, now));
  }
}
