package io.evenkeel.appmaster.schedule;

import io.evenkeel.appmaster.job.Task;
import io.evenkeel.common.control.JobState;
import io.evenkeel.common.protocol.Orders;
import io.evenkeel.common.work.Range;
import java.util.Collection;

/**
 * Sends each worker its next few tasks. Jobs share a worker by start-time fair queueing: each task
 * pushes its job's turn back by its cost, and a job that was absent rejoins at the present turn.
 */
final class Dispatcher {
  private static final int MOST_HELD = 3;

  private final Workers workers;
  private final Timing timing;
  private final String attemptPrefix;
  private long attempts;
  private long version;

  Dispatcher(Workers workers, Timing timing, int masterAttempt) {
    this.workers = workers;
    this.timing = timing;
    this.attemptPrefix = "attempt_" + masterAttempt + "_";
    this.version = Orders.firstVersion(masterAttempt);
  }

  void serve(WorkerState worker, Collection<JobRun> jobs, double now) {
    boolean more = true;
    while (more && hasRoom(worker, now)) {
      more = sendNext(worker, jobs);
    }
    worker
        .takeChangedOrders()
        .ifPresent(orders -> workers.send(worker.id(), new Orders(++version, orders)));
  }

  private boolean hasRoom(WorkerState worker, double now) {
    int held = worker.attempts().size();
    return held == 0
        || (held < MOST_HELD && worker.heldWork(now) < timing.lead() * worker.speed().value());
  }

  private boolean sendNext(WorkerState worker, Collection<JobRun> jobs) {
    JobRun due = null;
    Lane dueLane = null;
    for (JobRun job : jobs) {
      Lane lane = job.lane(worker.id()).orElse(null);
      if (job.isRunnable()
          && lane != null
          && !lane.queued.isEmpty()
          && (dueLane == null || lane.turn < dueLane.turn)) {
        due = job;
        dueLane = lane;
      }
    }
    if (due == null || dueLane == null) {
      return false;
    }
    Task piece = firstPiece(dueLane.queued);
    worker.turn = Math.max(worker.turn, dueLane.turn);
    dueLane.turn = worker.turn + due.cost(piece);
    worker.hold(new Attempt(attemptPrefix + ++attempts, due, piece));
    if (due.state() == JobState.WAITING) {
      due.become(JobState.RUNNING);
    }
    return true;
  }

  /** Cuts the dearest task into the fewest pieces that fit, evenly, so that none is a sliver. */
  private static Task firstPiece(TaskQueue queue) {
    Task task = queue.dearestWithin(Double.POSITIVE_INFINITY).orElseThrow();
    Range range = task.range();
    long pieces = task.stage().pieces(range.length());
    long units = (range.length() + pieces - 1) / pieces;
    return queue.carve(task, new Range(range.from(), range.from() + units));
  }
}
