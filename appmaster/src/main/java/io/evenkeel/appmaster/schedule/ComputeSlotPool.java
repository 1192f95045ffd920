package io.evenkeel.appmaster.schedule;

import io.evenkeel.common.job.Task;
import io.evenkeel.common.protocol.WorkerOrders;
import java.util.function.Supplier;

/**
 * The slots in which workers run tasks, one each. A worker is sent its next few tasks as orders,
 * and more while they prove short, so that one message carries many orders or many results. Jobs
 * share it by start-time fair queueing: each task pushes its job's virtual time forward by its
 * cost, and a job that was absent rejoins at the worker's virtual time.
 */
final class ComputeSlotPool extends SlotPool {
  /**
   * Every report repeats the results that await the journal, so an outage must not pile them up.
   */
  static final int MAX_RETAINED = 256;

  /** How many attempts a worker may hold, plus one for each that it has lately ended. */
  static final int MIN_WINDOW = 3;

  static final int MAX_WINDOW = 64;

  private final SchedulerBackend backend;
  private final SchedulerTiming timing;
  private long version;

  ComputeSlotPool(
      SchedulerBackend backend,
      SchedulerTiming timing,
      int masterAttempt,
      Supplier<String> attemptIds) {
    super(attemptIds);
    this.backend = backend;
    this.timing = timing;
    this.version = WorkerOrders.firstVersion(masterAttempt);
  }

  @Override
  Slots slotsOn(WorkerState worker) {
    return worker.compute();
  }

  @Override
  int slotsPerWorker() {
    return 1;
  }

  @Override
  boolean allowsAnyOrder() {
    return true;
  }

  @Override
  boolean mayRunTwice(Task task) {
    return task.stage().repeatable();
  }

  @Override
  void dispatch(WorkerState worker, double now) {
    ComputeSlots slots = worker.compute();
    if (slots.ordered().size() > MIN_WINDOW && slots.endedSince(now - timing.sendAhead()) == 0) {
      shrinkWindow(slots);
    }
    boolean more = true;
    while (more && hasRoom(slots, now)) {
      more = orderNext(worker, now);
    }
    slots
        .takeChangedOrders()
        .ifPresent(
            orders ->
                backend.send(worker.id(), new WorkerOrders(++version, orders, slots.retained())));
  }

  /**
   * The worker's tasks are no longer short. Those beyond the smallest window go back to their
   * queues, or they could hold up other jobs and the worker's release for hours.
   */
  private static void shrinkWindow(ComputeSlots slots) {
    slots.ordered().stream()
        .skip(MIN_WINDOW)
        .filter(attempt -> attempt.isStable() && !attempt.isRunning())
        .forEach(Attempt::recallToQueue);
  }

  private boolean hasRoom(ComputeSlots slots, double now) {
    if (slots.retainedCount() >= MAX_RETAINED) {
      return false;
    }
    int held = slots.ordered().size();
    return held == 0
        || (held < Math.min(MAX_WINDOW, MIN_WINDOW + slots.endedSince(now - timing.sendAhead()))
            && !slots.ordered().iterator().next().isSuspect()
            && WorkerState.secondsLeft(slots.ordered(), now) < timing.sendAhead());
  }

  private boolean orderNext(WorkerState worker, double now) {
    TaskSet due = null;
    WorkerQueue nextQueue = null;
    for (TaskSet tasks : taskSets) {
      WorkerQueue queue = readyQueue(tasks, worker).orElse(null);
      if (queue != null && (nextQueue == null || queue.virtualTime < nextQueue.virtualTime)) {
        due = tasks;
        nextQueue = queue;
      }
    }
    if (due == null || nextQueue == null) {
      return false;
    }
    ComputeSlots slots = worker.compute();
    if (!slots.ordered().isEmpty() && due.failures().isSuspect(nextQueue.next())) {
      return false;
    }
    Task piece = nextQueue.queued.takeFirstPiece(nextQueue.next());
    slots.virtualTime = Math.max(slots.virtualTime, nextQueue.virtualTime);
    nextQueue.virtualTime = slots.virtualTime + due.cost(piece);
    start(due, worker, piece, now);
    return true;
  }
}
