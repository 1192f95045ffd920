package io.evenkeel.appmaster.schedule;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * One worker's slots for transfers. Each task set has its own, so a slow client holds up no other.
 */
final class TransferSlots extends SlotPool.Slots {
  private final Map<TaskSet, List<Attempt>> leases = new LinkedHashMap<>();

  TransferSlots(WorkerState worker, SchedulerTiming timing) {
    super(worker, timing);
  }

  @Override
  Collection<Attempt> attemptsOf(TaskSet tasks) {
    return leases.getOrDefault(tasks, List.of());
  }

  @Override
  void add(Attempt attempt, double now) {
    attempt.startAsLease(now);
    List<Attempt> shared = leases.computeIfAbsent(attempt.tasks(), tasks -> new ArrayList<>());
    shared.add(attempt);
    shared.forEach(lease -> lease.shareAmong(shared.size(), now));
  }

  @Override
  void remove(Attempt attempt, double now) {
    List<Attempt> shared = leases.get(attempt.tasks());
    if (shared != null) {
      shared.remove(attempt);
      shared.forEach(lease -> lease.shareAmong(shared.size(), now));
      leases.values().removeIf(List::isEmpty);
    }
    worker.wake();
  }

  Stream<Attempt> all() {
    return leases.values().stream().flatMap(List::stream);
  }
}
