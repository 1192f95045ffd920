package io.evenkeel.appmaster.schedule;

import io.evenkeel.appmaster.balance.Decision;
import io.evenkeel.appmaster.job.Task;
import io.evenkeel.common.protocol.AttemptReport;
import io.evenkeel.common.protocol.AttemptState;
import io.evenkeel.common.protocol.Order;
import io.evenkeel.common.work.Range;
import java.util.List;

/** A task that has been sent to a worker, and what the scheduler last heard of it. */
final class Attempt {
  /** A task that is overdue is expected to take this much longer again. */
  private static final double OVERDUE = 0.25;

  private static final double LEAST_LEFT = 1e-6;

  private final String id;
  private final JobRun job;
  private Task task;
  private AttemptState state = AttemptState.WAITING;
  private double progress;
  private double progressSeconds;
  private double startedAt;
  private List<Decision.Piece> promised = List.of();

  Attempt(String id, JobRun job, Task task) {
    this.id = id;
    this.job = job;
    this.task = task;
  }

  String id() {
    return id;
  }

  JobRun job() {
    return job;
  }

  Task task() {
    return task;
  }

  boolean isRunning() {
    return state.isRunning();
  }

  /** Whether the worker could be asked to give up all or part of it. */
  boolean canYield() {
    return promised.isEmpty() && state != AttemptState.SEALED;
  }

  double seconds(double now) {
    return isRunning() ? now - startedAt : 0;
  }

  double unitSecondsDone() {
    return progress * task.range().length() * task.stage().unitSeconds();
  }

  /** The share of the task that is still to do, counting the time since it last reported any. */
  double left(double now, double speed) {
    double unreported = Math.max(0, seconds(now) - progressSeconds) * speed / job.cost(task);
    return Math.max(LEAST_LEFT, Math.max(1 - progress - unreported, OVERDUE * unreported));
  }

  /** The cost that will be left here once the worker has done as it was asked. */
  double work(double now, double speed) {
    return isRecalled() ? 0 : left(now, speed) * job.cost(kept());
  }

  Order order() {
    Range range = isRecalled() ? task.range() : kept().range();
    return new Order(id, job.id(), task.stage().name(), task.stage().work(), range, isRecalled());
  }

  /** Asks the worker for the tail of the task, or for all of it, on behalf of other workers. */
  void promise(List<Decision.Piece> pieces) {
    promised = pieces;
    pieces.forEach(job::expect);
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
    return !promised.isEmpty() && (isRecalled() ? isRunning() : state == AttemptState.SEALED);
  }

  void shrinkTo(Range range) {
    task = task.part(range.from(), range.to());
  }

  /** Takes in a report, and teaches what it shows to the job and to the worker's speed. */
  void observe(AttemptReport report, double now, Speed speed) {
    state = report.state();
    startedAt = now - report.seconds();
    if (report.progress() > progress && report.progressSeconds() > progressSeconds) {
      double sizeDone = (report.progress() - progress) * task.size();
      double seconds = report.progressSeconds() - progressSeconds;
      Equivalent type = job.equivalent(task.stage());
      type.observe(sizeDone, seconds);
      speed.observe(type, sizeDone, seconds, job.cost(task));
      progress = report.progress();
      progressSeconds = report.progressSeconds();
    }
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
