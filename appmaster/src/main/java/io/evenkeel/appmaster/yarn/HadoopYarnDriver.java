package io.evenkeel.appmaster.yarn;

import io.evenkeel.appmaster.launch.ContainerLaunch;
import io.evenkeel.appmaster.launch.ContainerLimits;
import io.evenkeel.common.MonotonicClock;
import io.evenkeel.common.Threads;
import io.evenkeel.common.job.JobSubmission;
import io.evenkeel.common.launch.ContainerContext;
import io.evenkeel.common.protocol.Failure;
import io.evenkeel.common.settings.Settings;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.api.protocolrecords.RegisterApplicationMasterResponse;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.client.api.AMRMClient.ContainerRequest;
import org.apache.hadoop.yarn.client.api.NMClient;
import org.apache.hadoop.yarn.client.api.async.AMRMClientAsync;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Calls the ResourceManager and the NodeManagers through Hadoop's clients. */
final class HadoopYarnDriver implements YarnDriver {

  private static final Logger LOG = LoggerFactory.getLogger(HadoopYarnDriver.class);
  private static final int FAST_HEARTBEAT_MILLIS = 100;
  private static final int IDLE_HEARTBEAT_MILLIS = 1000;

  /** A request that is this old is waiting for room, and asking often only loads the cluster. */
  private static final double FAST_HEARTBEAT_SECONDS = 10;

  private final ContainerContext context;
  private final Configuration configuration;
  private final YarnCallbacks callbacks;
  private final AMRMClientAsync<ContainerRequest> resourceManager;
  private final NMClient nodeManagers = NMClient.createNMClient();
  private final Supplier<ContainerLaunch> launch;
  private final Executor io;
  private final Executor loop;
  private final Deque<ContainerRequest> requests = new ArrayDeque<>();
  private final Deque<String> preferredHosts = new ArrayDeque<>();
  private double askedAt;
  private Set<String> blacklisted = Set.of();

  /** The first requests each name a host that the job prefers, which YARN may or may not grant. */
  HadoopYarnDriver(
      ContainerContext context,
      Supplier<ContainerLaunch> launch,
      YarnCallbacks callbacks,
      Executor io,
      Executor loop) {
    this.context = context;
    this.configuration = context.configuration();
    this.launch = launch;
    this.callbacks = callbacks;
    this.io = io;
    this.loop = loop;
    JobSubmission job = context.spec().job();
    List<String> hosts = job == null ? List.of() : job.request().preferredHosts();
    for (int i = 0; i < context.spec().workers() && !hosts.isEmpty(); i++) {
      preferredHosts.add(hosts.get(i % hosts.size()));
    }
    nodeManagers.init(configuration);
    nodeManagers.start();
    // Workers outlive a master, so that the next one can adopt them.
    nodeManagers.cleanupRunningContainersOnStop(false);
    resourceManager =
        AMRMClientAsync.createAMRMClientAsync(
            new PreemptionAwareClient(callbacks::onPreemptionRequested),
            FAST_HEARTBEAT_MILLIS,
            callbacks);
    resourceManager.init(configuration);
    resourceManager.start();
  }

  /** Registers, and then refuses containers larger than the queue allows. */
  void register(URI control, URI page) throws IOException, YarnException {
    RegisterApplicationMasterResponse response =
        resourceManager.registerApplicationMaster(
            control.getHost(), control.getPort(), page.toString());
    callbacks.onContainersReceivedFromPreviousAttempts(
        response.getContainersFromPreviousAttempts());
    ContainerLimits.check(
        configuration, response.getMaximumResourceCapability(), "queue " + response.getQueue());
  }

  @Override
  public void setOutstandingRequests(int count) {
    while (requests.size() < count) {
      ContainerRequest request = nextRequest();
      requests.add(request);
      askedAt = MonotonicClock.seconds();
      resourceManager.addContainerRequest(request);
    }
    while (requests.size() > count) {
      resourceManager.removeContainerRequest(requests.remove());
    }
    boolean fast = count > 0 && MonotonicClock.seconds() - askedAt < FAST_HEARTBEAT_SECONDS;
    resourceManager.setHeartbeatInterval(fast ? FAST_HEARTBEAT_MILLIS : IDLE_HEARTBEAT_MILLIS);
  }

  @Override
  public int nodeCount() {
    return resourceManager.getClusterNodeCount();
  }

  @Override
  public void setBlacklist(Set<String> hosts) {
    if (!hosts.equals(blacklisted)) {
      LOG.warn("Avoiding these hosts, on which workers keep failing: {}", hosts);
      // Hadoop changes the first list.
      resourceManager.updateBlacklist(
          new ArrayList<>(hosts),
          blacklisted.stream().filter(host -> !hosts.contains(host)).toList());
      blacklisted = hosts;
    }
  }

  @Override
  public void removeRequestFor(Container container) {
    requests.stream()
        .filter(request -> request.getAllocationRequestId() == container.getAllocationRequestId())
        .findFirst()
        .ifPresent(
            request -> {
              requests.remove(request);
              resourceManager.removeContainerRequest(request);
            });
  }

  @Override
  public void launch(Container container, Consumer<String> onFailure) {
    io.execute(
        () -> {
          try {
            nodeManagers.startContainer(container, launch.get().worker());
          } catch (IOException | YarnException | RuntimeException e) {
            loop.execute(() -> onFailure.accept(Failure.causeOf(e)));
          }
        });
  }

  @Override
  public void stop(Container container, Runnable onFailure) {
    Runnable stop =
        () -> {
          try {
            nodeManagers.stopContainer(container.getId(), container.getNodeId());
          } catch (IOException | YarnException | RuntimeException e) {
            LOG.warn("Cannot stop {}: {}", container.getId(), Failure.causeOf(e));
            loop.execute(onFailure);
          }
        };
    // Its own thread, because a call to a lost node takes minutes to fail.
    Threads.daemon("stop-" + container.getId(), stop).start();
  }

  @Override
  public String logAddress(Container container) {
    return context.logOf(container.getNodeHttpAddress(), container.getId());
  }

  @Override
  public void release(String containerId) {
    ContainerId id = ContainerId.fromString(containerId);
    // An embedded worker has the master's own.
    if (!id.equals(context.id())) {
      resourceManager.releaseAssignedContainer(id);
    }
  }

  void unregister(FinalApplicationStatus status, String diagnostics)
      throws IOException, YarnException {
    resourceManager.unregisterApplicationMaster(status, diagnostics, "");
  }

  private ContainerRequest nextRequest() {
    // An id of its own keeps YARN from answering one host's request with a second of another's.
    long id = preferredHosts.size();
    String[] host = preferredHosts.isEmpty() ? null : new String[] {preferredHosts.remove()};
    String label = Settings.NODE_LABEL.in(configuration).orElse(null);
    Resource size = ContainerLimits.worker(configuration);
    return new ContainerRequest(size, host, null, Priority.newInstance(1), id, true, label);
  }
}
