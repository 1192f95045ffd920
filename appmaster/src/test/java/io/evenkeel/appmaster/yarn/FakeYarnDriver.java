package io.evenkeel.appmaster.yarn;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.hadoop.yarn.api.records.ApplicationAttemptId;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.Resource;

/** Keeps what a cluster has been asked to do, and lets a test say how it went. */
final class FakeYarnDriver implements YarnDriver {
  private static final ApplicationAttemptId ATTEMPT =
      ApplicationAttemptId.newInstance(ApplicationId.newInstance(1, 1), 1);

  final List<String> launched = new ArrayList<>();
  final List<String> stopped = new ArrayList<>();
  final List<String> released = new ArrayList<>();
  int requests;
  int nodes = 6;
  Set<String> blacklisted = Set.of();

  private final Map<String, Consumer<String>> launchFailures = new HashMap<>();
  private final Map<String, Runnable> stopFailures = new HashMap<>();
  private long containers;

  static NodeId node(String host) {
    return NodeId.newInstance(host, 8041);
  }

  Container newContainer(String host) {
    return Container.newInstance(
        ContainerId.newContainerId(ATTEMPT, ++containers),
        node(host),
        host + ":8042",
        Resource.newInstance(1024, 1),
        Priority.newInstance(1),
        null);
  }

  void failLaunch(String id, String cause) {
    launchFailures.remove(id).accept(cause);
  }

  void failStop(String id) {
    stopFailures.remove(id).run();
  }

  @Override
  public void setOutstandingRequests(int count) {
    requests = count;
  }

  @Override
  public void removeRequestFor(Container container) {
    requests = Math.max(0, requests - 1);
  }

  @Override
  public void setBlacklist(Set<String> hosts) {
    blacklisted = hosts;
  }

  @Override
  public int nodeCount() {
    return nodes;
  }

  @Override
  public void launch(Container container, Consumer<String> onFailure) {
    launched.add(container.getId().toString());
    launchFailures.put(container.getId().toString(), onFailure);
  }

  @Override
  public void stop(Container container, Runnable onFailure) {
    stopped.add(container.getId().toString());
    stopFailures.put(container.getId().toString(), onFailure);
  }

  @Override
  public void release(String containerId) {
    released.add(containerId);
  }

  @Override
  public String logAddress(Container container) {
    return container.getNodeHttpAddress() + "/" + container.getId();
  }
}
