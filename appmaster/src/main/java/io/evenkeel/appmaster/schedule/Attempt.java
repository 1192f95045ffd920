package io.evenkeel.appmaster.schedule;

import io.evenkeel.appmaster.balance.Decision;
import io.evenkeel.appmaster.history.AttemptRecord;
import io.evenkeel.appmaster.history.Migration;
import io.evenkeel.appmaster.history.TimelineEntry;
import io.evenkeel.common.job.ExternalWork;
import io.evenkeel.common.job.Phase;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.Task;
import io.evenkeel.common.protocol.AttemptOrder;
import io.evenkeel.common.protocol.AttemptReport;
import io.evenkeel.common.protocol.AttemptState;
import io.evenkeel.common.protocol.Failure;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A task that has been sent to a worker or leased on one, and what was last heard of it. */
final class Attempt {
  /** A task that is overdue is expected to take this much longer again. */
  private static final double OVERDUE = 0.25;

  private static final double MIN_LEFT = 1e-6;

  private static final List<Phase.Change> COMPUTING = List.of(new Phase.Change(Phase.COMPUTING, 0));

  private final String id;
  private final TaskSet tasks;
  private final WorkerState worker;
  private final double sentAt;
  private final CostCalibration costFactor;
  private final double setup;
  private Task task;
  private double size;
  private AttemptState state = AttemptState.WAITING;
  private double progress;
  private double progressSeconds;
  private double seconds;
  private double timedAt;
  private int sharers = 1;
  private List<Decision.Placement> handover = List.of();
  private @Nullable Attempt otherAttempt;
  private int retries;
  private boolean overtaken;
  private boolean shrunk;
  private boolean speculative;
  private boolean spansPause;
  private double startedAt = Double.POSITIVE_INFINITY;
  private List<Phase.Change> phases = COMPUTING;
  private Migration.@Nullable Reason handoverReason;

  Attempt(String id, TaskSet tasks, WorkerState worker, Task task, double now) {
    this.id = id;
    this.tasks = tasks;
    this.worker = worker;
    this.costFactor = tasks.costFactor(task.stage());
    this.task = task;
    this.setup = tasks.queue(worker.id()).map(queue -> queue.takeSetup(task.stage())).orElse(0.0);
    this.size = setup + task.size();
    this.timedAt = now;
    this.sentAt = now;
  }

  /** A client starts on a lease at once, and cannot be asked for any of it back. */
  void startAsLease(double now) {
    startedAt = now;
    phases = List.of(new Phase.Change(Phase.SENDING, 0));
    state = AttemptState.SEALED;
  }

  /** Takes it out of its worker's slots. */
  void freeSlot(double now) {
    tasks.pool().slotsOn(worker).remove(this, now);
  }

  String id() {
    return id;
  }

  TaskSet tasks() {
    return tasks;
  }

  WorkerState worker() {
    return worker;
  }

  Task task() {
    return task;
  }

  /** The estimated seconds of setup that are part of it. */
  double setup() {
    return setup;
  }

  boolean isRunning() {
    return state.isRunning();
  }

  /** Whether it runs a program that could kill its worker. */
  boolean isExternal() {
    return task.stage().work() instanceof ExternalWork;
  }

  /** See {@link FailureTracker#isSuspect}. */
  boolean isSuspect() {
    return tasks.failures().isSuspect(task);
  }

  boolean hasEnded() {
    return state.hasEnded();
  }

  boolean isSealed() {
    return state == AttemptState.SEALED;
  }

  /** Whether it has no handover pending and no speculative duplicate. */
  boolean isStable() {
    return handover.isEmpty() && otherAttempt == null;
  }

  /** Whether a speculative attempt of it is expected to finish first. */
  boolean isOvertaken() {
    return overtaken;
  }

  /** Whether the scheduler has been paused since it began, so that it cannot be timed from here. */
  boolean spansPause() {
    return spansPause;
  }

  void markPause() {
    spansPause = true;
  }

  /** Its share of the worker's time so far. */
  double seconds(double now) {
    return isRunning() ? seconds + (now - timedAt) / sharers : seconds;
  }

  /** From now on it has an equal share of the worker with this many leases, itself included. */
  void shareAmong(int leases, double now) {
    seconds = seconds(now);
    timedAt = now;
    sharers = leases;
  }

  double unitSecondsDone() {
    return overtaken ? 0 : progress * task.range().length() * task.stage().unitSeconds();
  }

  /** The work that it has done, in estimated seconds. Without progress reports, by its time. */
  double unitSecondsSpent(double now) {
    double share = progress > 0 ? progress : Math.min(1, seconds(now) / wholeSeconds());
    return share * task.range().length() * task.stage().unitSeconds();
  }

  /** The predicted time for what will be left here once the worker has done as it was asked. */
  double secondsLeft(double now) {
    if (isRecalled()) {
      return 0;
    }
    double whole = wholeSeconds();
    double unreported = Math.max(0, seconds(now) - progressSeconds) / whole;
    double left = Math.max(MIN_LEFT, Math.max(1 - progress - unreported, OVERDUE * unreported));
    return left * whole * (handover.isEmpty() ? 1 : (setup + kept().size()) / size);
  }

  /** The predicted time for all of it. */
  private double wholeSeconds() {
    if (!task.stage().costKnown() && progress > 0 && progressSeconds > 0) {
      return progressSeconds / progress;
    }
    SpeedEstimator speed = worker.speed(tasks);
    return size * costFactor.value() / (progress > 0 ? speed.measuredSpeed() : speed.value());
  }

  AttemptOrder order() {
    Range range = isRecalled() ? task.range() : kept().range();
    return new AttemptOrder(
        id,
        tasks.id(),
        task.stage().name(),
        task.stage().work(),
        range,
        isRecalled(),
        tasks.slowdownOn(worker));
  }

  /** Asks the worker for the tail of the task, or for all of it, on behalf of other workers. */
  void requestHandover(List<Decision.Placement> pieces) {
    handover = pieces;
    pieces.forEach(tasks::expect);
    worker.compute().markOrdersChanged();
  }

  /** Asks the worker for all of the task, to wait in that worker's queue again. */
  void recallToQueue() {
    requestHandover(List.of(new Decision.Placement(task, worker.id())));
    handoverReason = null;
  }

  void setHandoverReason(Migration.Reason reason) {
    handoverReason = reason;
  }

  /** Why the worker was last asked for something. Empty if that was no migration. */
  Optional<Migration.Reason> handoverReason() {
    return Optional.ofNullable(handoverReason);
  }

  /** Its time on the worker until now, unless it has not started. */
  Optional<AttemptRecord> toRecord(
      TimelineEntry.Outcome outcome, @Nullable Failure cause, double now) {
    if (startedAt > now) {
      return Optional.empty();
    }
    // A report that ends it says how long it ran. Otherwise it was last seen running.
    double end = isRunning() ? now : Math.min(now, startedAt + seconds);
    String error = cause == null ? null : cause.message();
    return Optional.of(
        new AttemptRecord(
            worker.id(),
            task,
            startedAt,
            end,
            seconds(now),
            phases,
            retries,
            speculative,
            outcome,
            error));
  }

  /** Forgets what the worker was asked for, and returns it. */
  List<Decision.Placement> cancelHandover() {
    List<Decision.Placement> pieces = handover;
    handover = List.of();
    pieces.forEach(tasks::stopExpecting);
    return pieces;
  }

  /** Whether the worker has got too far to do as it was asked. */
  boolean hasRefused() {
    return !handover.isEmpty() && (isRecalled() ? isRunning() : isSealed());
  }

  void speculateWith(Attempt second) {
    otherAttempt = second;
    second.otherAttempt = this;
    second.speculative = true;
    overtaken = true;
  }

  /** Ends the race with another attempt at the same task, and returns that attempt. */
  Optional<Attempt> endSpeculation() {
    Attempt other = otherAttempt;
    otherAttempt = null;
    overtaken = false;
    if (other != null) {
      other.otherAttempt = null;
      other.overtaken = false;
    }
    return Optional.ofNullable(other);
  }

  void shrinkTo(Range range) {
    shrunk = true;
    task = task.slice(range.from(), range.to());
    size = setup + task.size();
  }

  void observe(AttemptReport report, double now) {
    state = report.state();
    seconds = report.seconds();
    phases = report.phases();
    retries = report.result() == null ? 0 : report.result().retries();
    if (state != AttemptState.WAITING) {
      startedAt = Math.min(startedAt, Math.max(sentAt, now - seconds));
    }
    timedAt = now;
    learn(report.progress(), report.progressSeconds(), now);
  }

  void advance(double reached, double now) {
    progress = reached;
    progressSeconds = seconds(now);
  }

  /** Updates the job's cost factor and the worker's speed with progress reached at this time. */
  void learn(double reached, double atSeconds, double now) {
    if (reached <= progress || atSeconds <= progressSeconds) {
      return;
    }
    // Reading remotely is not slower for this worker, only more expensive for the cluster.
    double nearSize = size / task.penalty();
    costFactor.observe((reached - progress) * nearSize, atSeconds - progressSeconds);
    observeSpeed(nearSize, reached - progress, atSeconds - progressSeconds, now);
    if (reached == 1 && !shrunk) {
      worker.speed(tasks).observeWholeTask(costFactor, nearSize, atSeconds);
    }
    progress = reached;
    progressSeconds = atSeconds;
  }

  /** Counts the lost time against the worker's speed, but not in the job's cost factor. */
  void learnFromFailure(double now) {
    observeSpeed(size, 0, seconds(now), now);
  }

  /** A task of unknown cost that takes long may just be large, so it says nothing of its worker. */
  private void observeSpeed(double taskSize, double share, double secondsTaken, double now) {
    if (task.stage().costKnown()) {
      worker.speed(tasks).observe(costFactor, taskSize, share, secondsTaken, now);
    }
  }

  private boolean isRecalled() {
    return !handover.isEmpty() && handover.get(0).task().equals(task);
  }

  private Task kept() {
    return handover.isEmpty()
        ? task
        : task.slice(task.range().from(), handover.get(0).task().range().from());
  }
}
