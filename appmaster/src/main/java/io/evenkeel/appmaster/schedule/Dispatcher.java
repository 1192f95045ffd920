package io.evenkeel.appmaster.schedule;

import io.evenkeel.common.control.JobState;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.Task;
import io.evenkeel.common.protocol.Orders;
import java.util.Collection;
import java.util.Optional;

/**
 * Sends each worker its next few tasks, and leases the next few ranges on it. Jobs share a worker
 * by start-time fair queueing: each task pushes its job's turn back by its cost, and a job that was
 * absent rejoins at the present turn.
 */
final class Dispatcher {
  /** Enough to keep a link busy while a result and the next lease are on their way. */
  static final int LEASES_PER_WORKER = 3;

  /** Later clients wait their turn, which bounds a worker's connections and buffers. */
  private static final int MOST_LEASED_JOBS = 32;

  private static final int MOST_ORDERED = 3;

  /**
   * Every report repeats the results that await the journal, so an outage must not pile them up.
   */
  static final int MAX_RETAINED = 256;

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
      more = orderNext(worker, jobs, now);
    }
    int leasedJobs = 0;
    for (JobRun job : jobs) {
      if (job.isLeased() && leasedJobs++ < MOST_LEASED_JOBS) {
        readyLane(job, worker).ifPresent(lane -> lease(job, lane, now));
      }
    }
    worker
        .takeChangedOrders()
        .ifPresent(
            orders -> workers.send(worker.id(), new Orders(++version, orders, worker.retained())));
  }

  /** Starts an attempt at a task that is in no queue. */
  Attempt start(JobRun job, WorkerState worker, Task task, double now) {
    Attempt attempt = new Attempt(attemptPrefix + ++attempts, job, worker, task, now);
    worker.hold(attempt, now);
    if (job.state() == JobState.WAITING) {
      job.start(now);
    }
    return attempt;
  }

  private boolean hasRoom(WorkerState worker, double now) {
    if (worker.retainedCount() >= MAX_RETAINED) {
      return false;
    }
    int held = worker.ordered().size();
    return held == 0
        || (held < MOST_ORDERED && WorkerState.secondsLeft(worker.ordered(), now) < timing.lead());
  }

  private boolean orderNext(WorkerState worker, Collection<JobRun> jobs, double now) {
    JobRun due = null;
    Lane dueLane = null;
    for (JobRun job : jobs) {
      Lane lane = job.isLeased() ? null : readyLane(job, worker).orElse(null);
      if (lane != null && (dueLane == null || lane.turn < dueLane.turn)) {
        due = job;
        dueLane = lane;
      }
    }
    if (due == null || dueLane == null) {
      return false;
    }
    Task piece = firstPiece(dueLane.queued, dueLane.queued.first());
    worker.turn = Math.max(worker.turn, dueLane.turn);
    dueLane.turn = worker.turn + due.cost(piece);
    start(due, worker, piece, now);
    return true;
  }

  private void lease(JobRun job, Lane lane, double now) {
    WorkerState worker = lane.worker;
    while (!lane.queued.isEmpty() && worker.inSlotsOf(job).size() < LEASES_PER_WORKER) {
      Task next = lane.queued.first();
      // A dead worker refuses at once, and would use up a task's tries before its death was known.
      if (job.failures().hasFailedOnSince(next, worker.id(), worker.heardAt())) {
        return;
      }
      start(job, worker, firstPiece(lane.queued, next), now);
    }
  }

  private static Optional<Lane> readyLane(JobRun job, WorkerState worker) {
    return job.lane(worker.id()).filter(lane -> job.isRunnable() && !lane.queued.isEmpty());
  }

  /** Cuts a queued task into the fewest pieces that fit, evenly, so that none is a sliver. */
  private static Task firstPiece(TaskQueue queue, Task task) {
    Range range = task.range();
    long pieces = task.stage().pieces(range.length());
    long units = (range.length() + pieces - 1) / pieces;
    return queue.carve(task, new Range(range.from(), range.from() + units));
  }
}
