package io.evenkeel.appmaster.schedule;

import io.evenkeel.common.protocol.WorkerIdentity;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The workers that have registered and not gone, oldest first. */
final class WorkerRegistry {
  /** A departed worker's last reports arrive within moments, so a few ids are enough. */
  private static final int DEPARTURES_REMEMBERED = 4096;

  private static final int SILENCE_CHECKS = 20;

  private final SchedulerTiming timing;
  private final Map<String, WorkerState> workers = new LinkedHashMap<>();
  private final Set<WorkerState> draining = new LinkedHashSet<>();
  private final Set<WorkerState> evicted = new HashSet<>();
  private final Set<String> departed = new LinkedHashSet<>();
  private final Set<String> inherited = new LinkedHashSet<>();
  private Set<WorkerState> dispatchable = new LinkedHashSet<>();
  private int wanted;
  private boolean idle;
  private boolean complete;
  private double initialWaitEndsAt = Double.POSITIVE_INFINITY;
  private double inheritedWaitEndsAt = Double.POSITIVE_INFINITY;
  private double silenceCheckAt = Double.NEGATIVE_INFINITY;

  WorkerRegistry(SchedulerTiming timing, int wanted) {
    this.timing = timing;
    this.wanted = wanted;
  }

  Collection<WorkerState> all() {
    return workers.values();
  }

  List<WorkerState> active() {
    return workers.values().stream().filter(worker -> !draining.contains(worker)).toList();
  }

  /** Those that are finishing what they hold before they are released. The scheduler changes it. */
  Set<WorkerState> draining() {
    return draining;
  }

  /** How many more are active than are wanted, which may be negative. */
  int surplus() {
    return workers.size() - draining.size() - needed();
  }

  Stream<Attempt> attemptsOf(TaskSet tasks) {
    return all().stream().flatMap(worker -> worker.attemptsOf(tasks).stream());
  }

  Optional<WorkerState> find(String id) {
    return Optional.ofNullable(workers.get(id));
  }

  int wanted() {
    return wanted;
  }

  /** As many as are wanted, except while the scheduler is idle. */
  int needed() {
    return idle ? 0 : wanted;
  }

  void want(int count) {
    wanted = count;
    resume();
  }

  void scaleToZero() {
    idle = true;
  }

  void resume() {
    if (idle && workers.isEmpty()) {
      initialWaitEndsAt = Double.POSITIVE_INFINITY;
    }
    idle = false;
  }

  /** Drains the worker, even if it is still needed. */
  void evict(WorkerState worker) {
    evicted.add(worker);
    draining.add(worker);
  }

  boolean isEvicted(WorkerState worker) {
    return evicted.contains(worker);
  }

  boolean hasDeparted(String id) {
    return departed.contains(id);
  }

  /** Whether the first workers have all come, or have been waited for long enough. */
  boolean hasInitialWorkers(double now) {
    return now >= initialWaitEndsAt || workers.size() >= wanted;
  }

  /** Notes a worker of an earlier master, which is awaited until it reports or is dead. */
  void inherit(String id) {
    if (!workers.containsKey(id) && !hasDeparted(id)) {
      inherited.add(id);
    }
  }

  void confirmDead(String id) {
    inherited.remove(id);
  }

  /** The inherited workers that should have reported by now, and have not been marked as lost. */
  List<String> overdue(double now) {
    return now < inheritedWaitEndsAt
        ? List.of()
        : inherited.stream().filter(id -> !hasDeparted(id)).toList();
  }

  /**
   * Whether every worker of an earlier master has reported or is dead. A ResourceManager that has
   * restarted names some of them late, so too few workers are also a reason to wait a while.
   */
  boolean hasAllInheritedReported(double now) {
    return inherited.isEmpty()
        && (complete || workers.size() >= wanted || now >= inheritedWaitEndsAt);
  }

  WorkerState add(WorkerIdentity identity, double now) {
    WorkerState worker = new WorkerState(identity, timing, woken -> dispatchable.add(woken));
    workers.put(identity.id(), worker);
    inherited.remove(identity.id());
    complete |= workers.size() >= wanted;
    initialWaitEndsAt =
        Math.min(initialWaitEndsAt, workers.size() >= wanted ? now : now + timing.initialWait());
    inheritedWaitEndsAt = Math.min(inheritedWaitEndsAt, now + timing.silence());
    return worker;
  }

  void remove(String id) {
    WorkerState worker = workers.remove(id);
    draining.remove(worker);
    evicted.remove(worker);
    departed.add(id);
    if (departed.size() > DEPARTURES_REMEMBERED) {
      departed.remove(departed.iterator().next());
    }
  }

  /** The workers that may need to be sent something, so that a step need not visit them all. */
  List<WorkerState> takeDispatchable() {
    if (dispatchable.isEmpty()) {
      return List.of();
    }
    List<WorkerState> present = new ArrayList<>(dispatchable);
    present.removeIf(worker -> !workers.containsKey(worker.id()));
    dispatchable = new LinkedHashSet<>();
    return present;
  }

  List<WorkerState> silent(double now) {
    if (now < silenceCheckAt) {
      return List.of();
    }
    silenceCheckAt = now + timing.silence() / SILENCE_CHECKS;
    return workers.values().stream()
        .filter(worker -> now - worker.lastReportAt() > timing.silence())
        .toList();
  }
}
