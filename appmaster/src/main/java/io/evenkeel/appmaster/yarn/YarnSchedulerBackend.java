package io.evenkeel.appmaster.yarn;

import io.evenkeel.appmaster.launch.ContainerDiagnostics;
import io.evenkeel.appmaster.schedule.SchedulerBackend;
import io.evenkeel.common.protocol.Failure;
import io.evenkeel.common.protocol.WorkerOrders;
import io.evenkeel.common.settings.Settings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.DoubleSupplier;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ContainerStatus;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Workers in YARN containers: as many as wanted, with lost ones replaced. Only the event loop calls
 * it.
 */
final class YarnSchedulerBackend implements SchedulerBackend {
  /** Is told, on the event loop, when workers are inherited, lost or evicted. */
  interface Observer {
    /** An earlier master had this worker. */
    void onInherited(String workerId);

    /** {@code cause} is null if the cluster took the container away. */
    void onLost(String workerId, @Nullable Failure cause);

    /** Comes before {@link #onLost} if YARN killed the worker for the memory that it used. */
    void onOutOfMemory(String workerId, Failure cause);

    /** Whether a user's program may be what ended the worker. That never fails the application. */
    boolean holdsExternalWork(String workerId);

    /** Whether such a program has failed before, as one does that kills every worker it gets. */
    boolean holdsSuspectWork(String workerId);

    /** The cluster will soon take this worker. */
    void onEvicted(String workerId);

    /** So many have failed that more would too. */
    void onTooManyFailures(Failure cause);
  }

  private static final Logger LOG = LoggerFactory.getLogger(YarnSchedulerBackend.class);
  private static final double STOP_RETRY_SECONDS = 10;

  private final YarnDriver yarn;
  private final ContainerTracker tracker;
  private final PendingOrders pendingOrders;
  private final DoubleSupplier clockSeconds;
  private final Observer observer;
  private final HostBlacklist blacklist = new HostBlacklist();

  private final Map<String, Container> containers = new HashMap<>();

  /** Why each was discarded, until YARN reports its end. */
  private final Map<String, Failure> stopping = new HashMap<>();

  /** Discarded containers whose NodeManagers did not take the order to kill them. */
  private final Map<Container, Double> stopAgainAt = new HashMap<>();

  YarnSchedulerBackend(
      YarnDriver yarn,
      ContainerTracker tracker,
      PendingOrders pendingOrders,
      DoubleSupplier clockSeconds,
      Observer observer) {
    this.yarn = yarn;
    this.tracker = tracker;
    this.pendingOrders = pendingOrders;
    this.clockSeconds = clockSeconds;
    this.observer = observer;
  }

  @Override
  public void send(String workerId, WorkerOrders orders) {
    // The scheduler gives every worker orders as soon as it has registered.
    tracker.markRunning(workerId);
    pendingOrders.post(workerId, orders);
  }

  @Override
  public void release(String workerId) {
    forget(workerId);
    yarn.release(workerId);
  }

  @Override
  public void discard(String workerId, Failure cause) {
    // Not a release, which the ResourceManager confirms before the process is dead.
    stopping.put(workerId, cause);
    boolean counts = !observer.holdsExternalWork(workerId);
    recordHostFailure(workerId);
    Optional.ofNullable(containers.get(workerId)).ifPresent(this::stop);
    forget(workerId);
    recordFailure(cause, counts);
  }

  void onAllocated(Container container) {
    yarn.removeRequestFor(container);
    if (admit(container)) {
      String id = container.getId().toString();
      yarn.launch(container, cause -> fail(id, "could not be started: " + cause));
    }
  }

  void onInherited(Container container) {
    String id = container.getId().toString();
    observer.onInherited(id);
    if (!stopping.containsKey(id)) {
      tracker.inherit(id, clockSeconds.getAsDouble());
    }
    admit(container);
  }

  /** Takes a container, or releases it if it is one too many. */
  private boolean admit(Container container) {
    String id = container.getId().toString();
    if (stopping.containsKey(id)) {
      stop(container);
      return false;
    }
    if (!tracker.admit(id, clockSeconds.getAsDouble())) {
      release(id);
      observer.onLost(id, null);
      return false;
    }
    LOG.info("Holding {} on {}", id, container.getNodeId());
    containers.put(id, container);

    return true;
  }

  void onCompleted(ContainerStatus status) {
    String id = status.getContainerId().toString();
    Optional<String> fault =
        ContainerDiagnostics.workerFault(status.getExitStatus(), status.getDiagnostics());
    if (stopping.containsKey(id)) {
      LOG.info("{} is dead", id);
      observer.onLost(id, stopping.remove(id));
    } else if (fault.isPresent()) {
      fail(id, fault.get(), ContainerDiagnostics.isOutOfMemory(status.getExitStatus()));
    } else if (forget(id)) {
      LOG.info("YARN took {} back: {}", id, status.getDiagnostics());
      observer.onLost(id, null);
    }
  }

  /** YARN means to preempt it. One that has not started has nothing to finish. */
  void evict(String id) {
    if (tracker.drain(id)) {
      observer.onEvicted(id);
    } else if (containers.containsKey(id)) {
      release(id);
      observer.onLost(id, null);
    }
  }

  void onDecommissioning(NodeId node) {
    List.copyOf(containers.values()).stream()
        .filter(container -> container.getNodeId().equals(node))
        .forEach(container -> evict(container.getId().toString()));
  }

  boolean areStarting() {
    return tracker.hasStarting();
  }

  void step(int wanted) {
    tracker.setWanted(wanted);
    for (String id : tracker.overdue(clockSeconds.getAsDouble())) {
      fail(id, "did not report within " + Settings.WORKER_START_TIMEOUT.key() + ".");
    }
    for (String id : tracker.surplus()) {
      release(id);
      observer.onLost(id, null);
    }
    stopAgain();
    yarn.setBlacklist(blacklist.blacklisted(yarn.nodeCount(), clockSeconds.getAsDouble()));
    yarn.setOutstandingRequests(tracker.shortfall());
  }

  private void fail(String id, String fault) {
    fail(id, fault, false);
  }

  private void fail(String id, String fault, boolean outOfMemory) {
    String log = Optional.ofNullable(containers.get(id)).map(yarn::logAddress).orElse(null);
    var cause =
        new Failure(Failure.Kind.TRANSIENT, ("Worker " + id + " " + fault).strip(), null, log);
    boolean counts = !observer.holdsExternalWork(id);
    if (counts || !outOfMemory) {
      recordHostFailure(id);
    }
    if (forget(id)) {
      yarn.release(id);
      if (outOfMemory) {
        observer.onOutOfMemory(id, cause);
      }
      observer.onLost(id, cause);
      recordFailure(cause, counts);
    }
  }

  /** A program that kills its workers counts only once, so it cannot blacklist a host alone. */
  private void recordHostFailure(String id) {
    Container container = containers.get(id);
    if (container != null && !observer.holdsSuspectWork(id)) {
      blacklist.recordFailure(container.getNodeId().getHost(), clockSeconds.getAsDouble());
    }
  }

  private void stop(Container container) {
    yarn.stop(
        container,
        () -> stopAgainAt.put(container, clockSeconds.getAsDouble() + STOP_RETRY_SECONDS));
  }

  private void stopAgain() {
    stopAgainAt.keySet().removeIf(container -> !stopping.containsKey(container.getId().toString()));
    Map.copyOf(stopAgainAt)
        .forEach(
            (container, due) -> {
              if (due <= clockSeconds.getAsDouble()) {
                stopAgainAt.remove(container);
                stop(container);
              }
            });
  }

  private boolean forget(String id) {
    pendingOrders.close(id);

    containers.remove(id);
    return tracker.remove(id);
  }

  private void recordFailure(Failure cause, boolean counts) {
    LOG.warn("{}", cause.message());
    if (!counts) {
      return;
    }
    tracker
        .recordFailure(clockSeconds.getAsDouble())
        .ifPresent(
            count ->
                observer.onTooManyFailures(
                    cause.prefixed(count + " workers failed within ten minutes. The last")));
  }
}
