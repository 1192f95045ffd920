package io.evenkeel.appmaster.schedule;

import io.evenkeel.common.protocol.Order;
import io.evenkeel.common.protocol.WorkerIdentity;
import io.evenkeel.common.protocol.WorkerReport;
import io.evenkeel.common.work.KernelInfo;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the scheduler knows of one worker. */
final class WorkerState {
  private final WorkerIdentity identity;
  private final Speed speed;
  private final Map<String, Attempt> attempts = new LinkedHashMap<>();
  private @Nullable KernelInfo kernel;
  private long sequence = -1;
  private double heardAt;
  private boolean leaving;
  private boolean ordersChanged = true;

  /** How far this worker has got in sharing itself among jobs. See {@link Dispatcher}. */
  double turn;

  WorkerState(WorkerIdentity identity, Timing timing) {
    this.identity = identity;
    this.speed = new Speed(timing.speedHalfLife());
  }

  String id() {
    return identity.id();
  }

  WorkerIdentity identity() {
    return identity;
  }

  Speed speed() {
    return speed;
  }

  @Nullable KernelInfo kernel() {
    return kernel;
  }

  double heardAt() {
    return heardAt;
  }

  boolean isLeaving() {
    return leaving;
  }

  void setLeaving(boolean leaving) {
    this.leaving = leaving;
  }

  /** Notes a report, and tells whether it is newer than all before it. */
  boolean hear(WorkerReport report, double now) {
    if (report.sequence() <= sequence) {
      return false;
    }
    sequence = report.sequence();
    heardAt = now;
    kernel = report.kernel();
    return true;
  }

  Collection<Attempt> attempts() {
    return attempts.values();
  }

  Optional<Attempt> attempt(String id) {
    return Optional.ofNullable(attempts.get(id));
  }

  void hold(Attempt attempt) {
    attempts.put(attempt.id(), attempt);
    ordersChanged = true;
  }

  void drop(Attempt attempt) {
    attempts.remove(attempt.id());
    ordersChanged = true;
  }

  void markOrdersChanged() {
    ordersChanged = true;
  }

  /** The worker's orders, if they have changed since this was last called. */
  Optional<List<Order>> takeChangedOrders() {
    if (!ordersChanged) {
      return Optional.empty();
    }
    ordersChanged = false;
    return Optional.of(attempts.values().stream().map(Attempt::order).toList());
  }

  /** The cost that is left of what the worker holds. */
  double heldWork(double now) {
    double relativeSpeed = speed.value();
    double work = 0;
    for (Attempt attempt : attempts.values()) {
      work += attempt.work(now, relativeSpeed);
    }
    return work;
  }
}
