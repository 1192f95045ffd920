package io.evenkeel.appmaster.schedule;

import io.evenkeel.common.job.Task;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** One kind of slot that every worker has, and the task sets that share those slots. */
abstract sealed class SlotPool permits ComputeSlotPool, TransferSlotPool {

  /** A pool's slots on one worker. */
  abstract static class Slots {
    /** How fast the worker is at this pool's work. */
    final SpeedEstimator speed;

    final WorkerState worker;

    Slots(WorkerState worker, SchedulerTiming timing) {
      this.worker = worker;
      this.speed = new SpeedEstimator(timing.speedHalfLife());
    }

    /** The attempts that fill the slots which these tasks need. */
    abstract Collection<Attempt> attemptsOf(TaskSet tasks);

    abstract void add(Attempt attempt, double now);

    abstract void remove(Attempt attempt, double now);
  }

  /** Oldest first. */
  final List<TaskSet> taskSets = new ArrayList<>();

  private final Supplier<String> attemptIds;

  SlotPool(Supplier<String> attemptIds) {
    this.attemptIds = attemptIds;
  }

  abstract Slots slotsOn(WorkerState worker);

  /** How many of a set's tasks a worker runs at once. */
  abstract int slotsPerWorker();

  /** Whether a policy may start tasks out of the order of their names. */
  abstract boolean allowsAnyOrder();

  /** Whether a silent worker's task may run elsewhere before that worker is known to be dead. */
  abstract boolean mayRunTwice(Task task);

  /** Fills the worker's free slots from the queues. */
  abstract void dispatch(WorkerState worker, double now);

  /** Starts an attempt at a task that is in no queue. */
  Attempt start(TaskSet tasks, WorkerState worker, Task task, double now) {
    Attempt attempt = new Attempt(attemptIds.get(), tasks, worker, task, now);
    slotsOn(worker).add(attempt, now);
    tasks.owner().onAttemptStarted(now);
    return attempt;
  }

  static Optional<WorkerQueue> readyQueue(TaskSet tasks, WorkerState worker) {
    return tasks
        .queue(worker.id())
        .filter(queue -> tasks.owner().isRunnable() && !queue.queued.isEmpty());
  }
}
