package io.evenkeel.appmaster.schedule;

import io.evenkeel.common.job.KernelInfo;
import io.evenkeel.common.protocol.NodeLoad;
import io.evenkeel.common.protocol.Order;
import io.evenkeel.common.protocol.WorkerIdentity;
import io.evenkeel.common.protocol.WorkerReport;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the scheduler knows of one worker. All jobs share its one slot for running tasks, whereas
 * each leased job has slots of its own, so that a slow client holds up no other.
 */
final class WorkerState {
  private final WorkerIdentity identity;
  private final Consumer<WorkerState> wake;
  private final Speed runningSpeed;
  private final Speed sendingSpeed;
  private final Map<String, Attempt> ordered = new LinkedHashMap<>();
  private final Set<String> retained = new LinkedHashSet<>();
  private final Map<String, List<Attempt>> leasesByJob = new LinkedHashMap<>();
  private @Nullable KernelInfo kernel;
  private NodeLoad load = NodeLoad.idle();
  private long sequence = -1;
  private double heardAt;
  private boolean ordersChanged = true;

  /** How far this worker has got in sharing itself among jobs. See {@link Dispatcher}. */
  double turn;

  /** {@code wake} is called whenever the worker may need to be sent something. */
  WorkerState(WorkerIdentity identity, Timing timing, Consumer<WorkerState> wake) {
    this.identity = identity;
    this.wake = wake;
    this.runningSpeed = new Speed(timing.speedHalfLife());
    this.sendingSpeed = new Speed(timing.speedHalfLife());
  }

  String id() {
    return identity.id();
  }

  WorkerIdentity identity() {
    return identity;
  }

  Speed speed(JobRun job) {
    return job.isLeased() ? sendingSpeed : runningSpeed;
  }

  Speed runningSpeed() {
    return runningSpeed;
  }

  Speed sendingSpeed() {
    return sendingSpeed;
  }

  @Nullable KernelInfo kernel() {
    return kernel;
  }

  NodeLoad load() {
    return load;
  }

  double heardAt() {
    return heardAt;
  }

  void wake() {
    wake.accept(this);
  }

  /** Notes a report, and tells whether it is newer than all before it. */
  boolean hear(WorkerReport report, double now) {
    if (report.sequence() <= sequence) {
      return false;
    }
    sequence = report.sequence();
    heardAt = now;
    kernel = report.kernel();
    load = report.load();
    wake();
    return true;
  }

  /** What the worker itself has been told to run. */
  Collection<Attempt> ordered() {
    return ordered.values();
  }

  Optional<Attempt> ordered(String attemptId) {
    return Optional.ofNullable(ordered.get(attemptId));
  }

  /** The attempts that fill the slots which a job's tasks need. */
  Collection<Attempt> inSlotsOf(JobRun job) {
    return job.isLeased() ? leasesByJob.getOrDefault(job.id(), List.of()) : ordered();
  }

  List<Attempt> attemptsOf(JobRun job) {
    return inSlotsOf(job).stream().filter(attempt -> attempt.job() == job).toList();
  }

  List<Attempt> attempts() {
    return Stream.concat(ordered().stream(), leasesByJob.values().stream().flatMap(List::stream))
        .toList();
  }

  void hold(Attempt attempt, double now) {
    if (attempt.job().isLeased()) {
      List<Attempt> leases =
          leasesByJob.computeIfAbsent(attempt.job().id(), id -> new ArrayList<>());
      leases.add(attempt);
      leases.forEach(lease -> lease.shareAmong(leases.size(), now));
    } else {
      ordered.put(attempt.id(), attempt);
      markOrdersChanged();
    }
  }

  void drop(Attempt attempt, double now) {
    List<Attempt> leases = leasesByJob.get(attempt.job().id());
    if (leases == null) {
      ordered.remove(attempt.id());
      markOrdersChanged();
      return;
    }
    leases.remove(attempt);
    leases.forEach(lease -> lease.shareAmong(leases.size(), now));
    leasesByJob.values().removeIf(List::isEmpty);
    wake();
  }

  /** Has the worker keep an attempt's ending, which takes no slot, until the journal is flushed. */
  void retain(String attemptId, GroupCommit journal) {
    retained.add(attemptId);
    journal.whenDurable(() -> acknowledge(attemptId));
  }

  List<String> retained() {
    return List.copyOf(retained);
  }

  int retainedCount() {
    return retained.size();
  }

  /** Whether nothing would be lost with it. */
  boolean holdsNothing() {
    return retained.isEmpty() && attempts().isEmpty();
  }

  private void acknowledge(String attemptId) {
    retained.remove(attemptId);
    // A busy worker gets new orders when its attempt ends, which saves a message for each task.
    ordersChanged |= ordered.isEmpty();
    wake();
  }

  void markOrdersChanged() {
    ordersChanged = true;
    wake();
  }

  /** The worker's orders, if they have changed since this was last called. */
  Optional<List<Order>> takeChangedOrders() {
    if (!ordersChanged) {
      return Optional.empty();
    }
    ordersChanged = false;
    return Optional.of(ordered().stream().map(Attempt::order).toList());
  }

  static double secondsLeft(Collection<Attempt> attempts, double now) {
    double seconds = 0;
    for (Attempt attempt : attempts) {
      seconds += attempt.secondsLeft(now);
    }
    return seconds;
  }
}
