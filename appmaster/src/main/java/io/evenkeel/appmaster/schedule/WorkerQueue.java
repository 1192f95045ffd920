package io.evenkeel.appmaster.schedule;

import io.evenkeel.common.job.Task;
import java.util.function.Supplier;

/** One job's tasks for one worker. */
final class WorkerQueue {
  final WorkerState worker;

  /** Held by the scheduler, so that moving them costs no message. */
  final TaskQueue queued;

  /** Asked of other workers, which have yet to confirm. */
  final TaskQueue expected;

  /** When this job is next due on this worker. See {@link ComputeSlotPool}. */
  double virtualTime;

  WorkerQueue(WorkerState worker, Supplier<TaskQueue> newQueue) {
    this.worker = worker;
    queued = newQueue.get();
    expected = newQueue.get();
  }

  /** The task as it is on this worker's host. */
  Task here(Task task) {
    return task.on(worker.identity().host());
  }

  double cost() {
    return queued.cost() + expected.cost();
  }

  long count() {
    return queued.count() + expected.count();
  }
}
