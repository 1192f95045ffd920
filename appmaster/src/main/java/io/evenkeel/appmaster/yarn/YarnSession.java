package io.evenkeel.appmaster.yarn;

import io.evenkeel.appmaster.launch.ContainerLimits;
import io.evenkeel.common.MonotonicClock;
import io.evenkeel.common.settings.Settings;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.api.protocolrecords.RegisterApplicationMasterResponse;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.ContainerStatus;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.api.records.NodeReport;
import org.apache.hadoop.yarn.api.records.NodeState;
import org.apache.hadoop.yarn.api.records.PreemptionContainer;
import org.apache.hadoop.yarn.api.records.PreemptionContract;
import org.apache.hadoop.yarn.api.records.PreemptionMessage;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.StrictPreemptionContract;
import org.apache.hadoop.yarn.api.records.UpdatedContainer;
import org.apache.hadoop.yarn.client.api.AMRMClient.ContainerRequest;
import org.apache.hadoop.yarn.client.api.async.AMRMClientAsync;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The master's conversation with the ResourceManager and the NodeManagers. */
final class YarnSession implements YarnDriver {
  /** Hears what YARN says, on YARN's threads. */
  interface Observer {
    void onGranted(Container container);

    void onInherited(Container container);

    void onCompleted(ContainerStatus status);

    void onPreempting(ContainerId container);

    void onDecommissioning(NodeId node);

    /** YARN no longer knows this master, or cannot be talked to. */
    void onDisowned(Throwable cause);

    float progress();
  }

  private static final Logger LOG = LoggerFactory.getLogger(YarnSession.class);
  private static final int EAGER_HEARTBEAT_MILLIS = 100;
  private static final int IDLE_HEARTBEAT_MILLIS = 1000;

  /** A request that is this old is waiting for room, and asking often only loads the cluster. */
  private static final double EAGER_SECONDS = 10;

  private final Configuration configuration;
  private final Observer observer;
  private final AMRMClientAsync<ContainerRequest> resourceManager;
  private final WorkerLauncher launcher;
  private final Deque<ContainerRequest> requests = new ArrayDeque<>();
  private final Deque<String> wishedHosts;
  private double askedAt;
  private Set<String> avoided = Set.of();

  /** The first requests each name one of the wished hosts, which YARN may or may not grant. */
  YarnSession(
      Configuration configuration,
      List<String> wishedHosts,
      WorkerLauncher launcher,
      Observer observer) {
    this.wishedHosts = new ArrayDeque<>(wishedHosts);
    this.configuration = configuration;
    this.launcher = launcher;
    this.observer = observer;
    resourceManager =
        AMRMClientAsync.createAMRMClientAsync(EAGER_HEARTBEAT_MILLIS, new Callbacks(observer));
    resourceManager.init(configuration);
    resourceManager.start();
  }

  /** Registers, and then refuses containers larger than the queue allows. */
  void register(URI control, URI page) throws IOException, YarnException {
    RegisterApplicationMasterResponse response =
        resourceManager.registerApplicationMaster(
            control.getHost(), control.getPort(), page.toString());
    response.getContainersFromPreviousAttempts().forEach(observer::onInherited);
    ContainerLimits.check(
        configuration, response.getMaximumResourceCapability(), "queue " + response.getQueue());
  }

  @Override
  public void keepAsking(int count) {
    while (requests.size() < count) {
      ContainerRequest request = nextRequest();
      requests.add(request);
      askedAt = MonotonicClock.seconds();
      resourceManager.addContainerRequest(request);
    }
    while (requests.size() > count) {
      resourceManager.removeContainerRequest(requests.remove());
    }
    boolean eager = count > 0 && MonotonicClock.seconds() - askedAt < EAGER_SECONDS;
    resourceManager.setHeartbeatInterval(eager ? EAGER_HEARTBEAT_MILLIS : IDLE_HEARTBEAT_MILLIS);
  }

  @Override
  public int nodeCount() {
    return resourceManager.getClusterNodeCount();
  }

  @Override
  public void avoid(Set<String> hosts) {
    if (!hosts.equals(avoided)) {
      LOG.warn("Avoiding these hosts, on which workers keep failing: {}", hosts);
      // Hadoop changes the first list.
      resourceManager.updateBlacklist(
          new ArrayList<>(hosts), avoided.stream().filter(host -> !hosts.contains(host)).toList());
      avoided = hosts;
    }
  }

  @Override
  public void settleRequestFor(Container container) {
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
    launcher.launch(container, onFailure);
  }

  @Override
  public void stop(Container container, Runnable onFailure) {
    launcher.stop(container, onFailure);
  }

  @Override
  public String logAddress(Container container) {
    return launcher.logAddress(container);
  }

  @Override
  public void release(String containerId) {
    resourceManager.releaseAssignedContainer(ContainerId.fromString(containerId));
  }

  void unregister(FinalApplicationStatus status, String diagnostics)
      throws IOException, YarnException {
    resourceManager.unregisterApplicationMaster(status, diagnostics, "");
  }

  private ContainerRequest nextRequest() {
    // An id of its own keeps YARN from answering one host's request with a second of another's.
    long id = wishedHosts.size();
    String[] host = wishedHosts.isEmpty() ? null : new String[] {wishedHosts.remove()};
    String label = Settings.NODE_LABEL.in(configuration).orElse(null);
    return new ContainerRequest(
        ContainerLimits.worker(configuration),
        host,
        null,
        Priority.newInstance(1),
        id,
        true,
        label);
  }

  private static final class Callbacks extends AMRMClientAsync.AbstractCallbackHandler {
    private final Observer observer;

    Callbacks(Observer observer) {
      this.observer = observer;
    }

    @Override
    public void onContainersAllocated(List<Container> containers) {
      containers.forEach(observer::onGranted);
    }

    @Override
    public void onContainersReceivedFromPreviousAttempts(List<Container> containers) {
      containers.forEach(observer::onInherited);
    }

    @Override
    public void onContainersCompleted(List<ContainerStatus> statuses) {
      statuses.forEach(observer::onCompleted);
    }

    @Override
    public void onContainersUpdated(List<UpdatedContainer> containers) {}

    @Override
    public void onNodesUpdated(List<NodeReport> nodes) {
      nodes.stream()
          .filter(node -> node.getNodeState() == NodeState.DECOMMISSIONING)
          .map(NodeReport::getNodeId)
          .forEach(observer::onDecommissioning);
    }

    @Override
    public void onPreemptionMessageReceived(PreemptionMessage message) {
      Stream.concat(
              Stream.ofNullable(message.getStrictContract())
                  .map(StrictPreemptionContract::getContainers),
              Stream.ofNullable(message.getContract()).map(PreemptionContract::getContainers))
          .flatMap(Set::stream)
          .map(PreemptionContainer::getId)
          .forEach(observer::onPreempting);
    }

    @Override
    public void onShutdownRequest() {
      observer.onDisowned(new IOException("The ResourceManager no longer knows this attempt"));
    }

    @Override
    public void onError(Throwable error) {
      observer.onDisowned(error);
    }

    @Override
    public float getProgress() {
      return observer.progress();
    }
  }
}
