package io.evenkeel.appmaster.schedule;

import static java.util.Objects.requireNonNull;

import io.evenkeel.appmaster.balance.Decision;
import io.evenkeel.appmaster.chronicle.Stint;
import io.evenkeel.common.chronicle.Migration;
import io.evenkeel.common.chronicle.Span;
import io.evenkeel.common.job.Phase;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.Task;
import io.evenkeel.common.protocol.AttemptReport;
import io.evenkeel.common.protocol.AttemptState;
import io.evenkeel.common.protocol.Failure;
import io.evenkeel.common.protocol.Order;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A task that has been sent to a worker or leased on one, and what was last heard of it. */
final class Attempt {
  /** A task that is overdue is expected to take this much longer again. */
  private static final double OVERDUE = 0.25;

  private static final double LEAST_LEFT = 1e-6;

  private final String id;
  private final JobRun job;
  private final WorkerState worker;
  private final double sentAt;
  private final Equivalent type;
  private Task task;
  private double size;
  private AttemptState state;
  private double progress;
  private double progressSeconds;
  private double seconds;
  private double timedAt;
  private int sharers = 1;
  private List<Decision.Piece> promised = List.of();
  private @Nullable Attempt twin;
  private boolean overtaken;
  private boolean shrunk;
  private boolean backup;
  private boolean spansPause;
  private double startedAt;
  private List<Phase.Change> phases;
  private Migration.@Nullable Reason promiseReason;

  Attempt(String id, JobRun job, WorkerState worker, Task task, double now) {
    this.id = id;
    this.job = job;
    this.worker = worker;
    this.type = job.equivalent(task.stage());
    this.task = task;
    this.size = task.size();
    this.timedAt = now;
    this.sentAt = now;
    this.startedAt = job.isLeased() ? now : Double.POSITIVE_INFINITY;
    this.phases = List.of(new Phase.Change(job.isLeased() ? Phase.SENDING : Phase.COMPUTING, 0));
    // A client starts on a lease at once, and cannot be asked for any of it back.
    this.state = job.isLeased() ? AttemptState.SEALED : AttemptState.WAITING;
  }

  String id() {
    return id;
  }

  JobRun job() {
    return job;
  }

  WorkerState worker() {
    return worker;
  }

  Task task() {
    return task;
  }

  boolean isRunning() {
    return state.isRunning();
  }

  boolean isSealed() {
    return state == AttemptState.SEALED;
  }

  /** Whether it is neither being asked for nor being raced by another attempt. */
  boolean isUndisturbed() {
    return promised.isEmpty() && twin == null;
  }

  /** Whether a backup of it is expected to finish first. */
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

  /** The predicted time for what will be left here once the worker has done as it was asked. */
  double secondsLeft(double now) {
    if (isRecalled()) {
      return 0;
    }
    Speed speed = worker.speed(job);
    double whole = size * type.value() / (progress > 0 ? speed.pace() : speed.value());
    double unreported = Math.max(0, seconds(now) - progressSeconds) / whole;
    double left = Math.max(LEAST_LEFT, Math.max(1 - progress - unreported, OVERDUE * unreported));
    return left * whole * (promised.isEmpty() ? 1 : kept().size() / size);
  }

  Order order() {
    Range range = isRecalled() ? task.range() : kept().range();
    return new Order(
        id,
        job.id(),
        task.stage().name(),
        task.stage().work(),
        range,
        isRecalled(),
        job.slowdownOn(worker));
  }

  /** Asks the worker for the tail of the task, or for all of it, on behalf of other workers. */
  void promise(List<Decision.Piece> pieces) {
    promised = pieces;
    pieces.forEach(job::expect);
    worker.markOrdersChanged();
  }

  void explainPromise(Migration.Reason reason) {
    promiseReason = reason;
  }

  /** Why the worker was last asked for something. */
  Migration.Reason promiseReason() {
    return requireNonNull(promiseReason);
  }

  /** Its time on the worker until now, unless it has not started. */
  Optional<Stint> stint(Span.Ending outcome, @Nullable Failure cause, double now) {
    if (startedAt > now) {
      return Optional.empty();
    }
    // A report that ends it says how long it ran. Otherwise it was last seen running.
    double end = isRunning() ? now : Math.min(now, startedAt + seconds);
    String error = cause == null ? null : cause.message();
    return Optional.of(
        new Stint(worker.id(), task, startedAt, end, seconds(now), phases, backup, outcome, error));
  }

  /** Forgets what the worker was asked for, and returns it. */
  List<Decision.Piece> withdrawPromise() {
    List<Decision.Piece> pieces = promised;
    promised = List.of();
    pieces.forEach(job::stopExpecting);
    return pieces;
  }

  /** Whether the worker has got too far to do as it was asked. */
  boolean hasRefused() {
    return !promised.isEmpty() && (isRecalled() ? isRunning() : isSealed());
  }

  void backUpWith(Attempt second) {
    twin = second;
    second.twin = this;
    second.backup = true;
    overtaken = true;
  }

  /** Ends the race with another attempt at the same task, and returns that attempt. */
  Optional<Attempt> leaveTwin() {
    Attempt other = twin;
    twin = null;
    overtaken = false;
    if (other != null) {
      other.twin = null;
      other.overtaken = false;
    }
    return Optional.ofNullable(other);
  }

  void shrinkTo(Range range) {
    shrunk = true;
    task = task.part(range.from(), range.to());
    size = task.size();
  }

  void observe(AttemptReport report, double now) {
    state = report.state();
    seconds = report.seconds();
    phases = report.phases();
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

  /** Teaches the job's equivalent and the worker's speed that this much took this long. */
  void learn(double reached, double atSeconds, double now) {
    if (reached <= progress || atSeconds <= progressSeconds) {
      return;
    }
    // Reading remotely is not slower for this worker, only dearer for the cluster.
    double nearSize = size / task.penalty();
    type.observe((reached - progress) * nearSize, atSeconds - progressSeconds);
    worker.speed(job).observe(type, nearSize, reached - progress, atSeconds - progressSeconds, now);
    if (reached == 1 && !shrunk) {
      worker.speed(job).observeWholeTask(type, nearSize, atSeconds);
    }
    progress = reached;
    progressSeconds = atSeconds;
  }

  private boolean isRecalled() {
    return !promised.isEmpty() && promised.get(0).task().equals(task);
  }

  private Task kept() {
    return promised.isEmpty()
        ? task
        : task.part(task.range().from(), promised.get(0).task().range().from());
  }
}
