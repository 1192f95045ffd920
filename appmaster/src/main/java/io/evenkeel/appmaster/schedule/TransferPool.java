package io.evenkeel.appmaster.schedule;

import io.evenkeel.appmaster.balance.Weighting;
import io.evenkeel.common.job.Task;
import java.util.Collection;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

/**
 * The slots from which workers send bytes. A worker is told nothing: a client is given a lease, and
 * asks the worker itself. The pool also knows each worker's weight, queue load and real load.
 */
final class TransferPool extends SlotPool {
  /** Enough to keep a link busy while a result and the next lease are on their way. */
  static final int LEASES_PER_WORKER = 3;

  /** Later clients wait their turn, which bounds a worker's connections and buffers. */
  private static final int MAX_CLIENTS = 32;

  private final Weighting weighting;
  private double meanWeight = 1;

  TransferPool(Weighting weighting, Supplier<String> attemptIds) {
    super(attemptIds);
    this.weighting = weighting;
  }

  @Override
  Slots slotsOn(WorkerState worker) {
    return worker.transfer();
  }

  @Override
  int slotsPerWorker() {
    return LEASES_PER_WORKER;
  }

  /** Files arrive in order, so that few are open at once and each is written from front to back. */
  @Override
  boolean allowsAnyOrder() {
    return false;
  }

  /** A transfer changes nothing on its worker, and the client cancels a lease that has lapsed. */
  @Override
  boolean mayRunTwice(Task task) {
    return true;
  }

  @Override
  void dispatch(WorkerState worker, double now) {
    for (int i = 0; i < Math.min(MAX_CLIENTS, taskSets.size()); i++) {
      TaskSet tasks = taskSets.get(i);
      readyQueue(tasks, worker).ifPresent(queue -> lease(tasks, queue, now));
    }
  }

  /**
   * Sets what is presumed of each worker until it is measured: its share of its host's spare
   * capacity.
   */
  void presume(Collection<WorkerState> workers, boolean allowForOtherUse) {
    Map<String, Long> perHost =
        workers.stream()
            .collect(
                Collectors.groupingBy(worker -> worker.identity().host(), Collectors.counting()));
    ToDoubleFunction<WorkerState> weight =
        worker ->
            weighting.weight(
                worker.identity().host(), perHost.getOrDefault(worker.identity().host(), 1L));
    ToDoubleFunction<WorkerState> share =
        worker ->
            weight.applyAsDouble(worker) * (allowForOtherUse ? weighting.spare(worker.load()) : 1);
    meanWeight = workers.stream().mapToDouble(weight).average().orElse(1);
    double meanShare = workers.stream().mapToDouble(share).average().orElse(1);
    workers.forEach(
        worker -> worker.transfer().speed().presume(share.applyAsDouble(worker) / meanShare));
  }

  /** On the scale of the hosts' settings. */
  double weight(WorkerState worker) {
    return meanWeight * worker.transfer().speed().value();
  }

  /** The predicted time for its transfers, with a new request of this cost. */
  double queueLoad(WorkerState worker, double request, double now) {
    double cost = request;
    double held = 0;
    for (TaskSet tasks : taskSets) {
      cost += tasks.queue(worker.id()).map(WorkerQueue::cost).orElse(0.0);
      held += WorkerState.secondsLeft(worker.inSlotsOf(tasks), now);
    }
    return held + cost / worker.transfer().speed().value();
  }

  double realLoad(WorkerState worker, double request, double now) {
    return weighting.realLoad(queueLoad(worker, request, now), worker.load());
  }

  private void lease(TaskSet tasks, WorkerQueue queue, double now) {
    WorkerState worker = queue.worker;
    while (!queue.queued.isEmpty() && worker.inSlotsOf(tasks).size() < LEASES_PER_WORKER) {
      Task next = queue.queued.first();
      // A dead worker refuses at once, and would use up a task's tries before its death was known.
      if (tasks.failures().hasFailedOnSince(next, worker.id(), worker.heardAt())) {
        return;
      }
      start(tasks, worker, queue.queued.takeFirstPiece(next), now);
    }
  }
}
