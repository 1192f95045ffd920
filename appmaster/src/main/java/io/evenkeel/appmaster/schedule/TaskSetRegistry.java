package io.evenkeel.appmaster.schedule;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The task sets that share the workers now: those of the jobs and of the services' sessions. */
final class TaskSetRegistry {
  private final List<TaskSet> taskSets = new ArrayList<>();
  private final WorkerRegistry registry;
  private final TransferSlotPool transfers;

  TaskSetRegistry(WorkerRegistry registry, TransferSlotPool transfers) {
    this.registry = registry;
    this.transfers = transfers;
  }

  /** Oldest first. The list is not a copy, and shows later changes. */
  List<TaskSet> all() {
    return Collections.unmodifiableList(taskSets);
  }

  /** Gives the set a queue on each worker. */
  void add(TaskSet tasks, double now) {
    taskSets.add(tasks);
    tasks.pool().taskSets.add(tasks);
    registry.resume();
    transfers.setPriorSpeeds(tasks.pool() == transfers);
    for (WorkerState worker : registry.active()) {
      worker.speed(tasks).decay(now);
      tasks.openQueue(worker);
    }
  }

  /** Cancels the set's attempts. */
  void remove(TaskSet tasks, double now) {
    for (WorkerState worker : registry.all()) {
      worker.attemptsOf(tasks).forEach(attempt -> attempt.freeSlot(now));
      worker.wake();
    }
    taskSets.remove(tasks);
    tasks.pool().taskSets.remove(tasks);
  }
}
