package io.evenkeel.appmaster.yarn;

import static java.util.Objects.requireNonNull;

import io.evenkeel.common.service.EventLoop;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.ContainerStatus;
import org.apache.hadoop.yarn.api.records.NodeReport;
import org.apache.hadoop.yarn.api.records.NodeState;
import org.apache.hadoop.yarn.api.records.UpdatedContainer;
import org.apache.hadoop.yarn.client.api.async.AMRMClientAsync.AbstractCallbackHandler;
import org.jspecify.annotations.Nullable;

/**
 * Queues the ResourceManager's callbacks for the event loop. They may come while the master is
 * still starting, and then wait until that loop runs.
 */
final class YarnCallbacks extends AbstractCallbackHandler {
  private final EventLoop loop;
  private @Nullable YarnSchedulerBackend backend;
  private volatile float progress;

  YarnCallbacks(EventLoop loop) {
    this.loop = loop;
  }

  /** Comes before the loop starts. */
  void deliverTo(YarnSchedulerBackend workers) {
    backend = workers;
  }

  void setProgress(double share) {
    progress = (float) share;
  }

  @Override
  public float getProgress() {
    return progress;
  }

  @Override
  public void onContainersAllocated(List<Container> containers) {
    queue(workers -> containers.forEach(workers::onAllocated));
  }

  @Override
  public void onContainersReceivedFromPreviousAttempts(List<Container> containers) {
    queue(workers -> containers.forEach(workers::onInherited));
  }

  @Override
  public void onContainersCompleted(List<ContainerStatus> statuses) {
    queue(workers -> statuses.forEach(workers::onCompleted));
  }

  @Override
  public void onContainersUpdated(List<UpdatedContainer> containers) {}

  @Override
  public void onNodesUpdated(List<NodeReport> nodes) {
    nodes.stream()
        .filter(node -> node.getNodeState() == NodeState.DECOMMISSIONING)
        .forEach(node -> queue(workers -> workers.onDecommissioning(node.getNodeId())));
  }

  void onPreemptionRequested(ContainerId container) {
    queue(workers -> workers.evict(container.toString()));
  }

  @Override
  public void onShutdownRequest() {
    loop.fail(new IOException("The ResourceManager no longer knows this attempt"));
  }

  @Override
  public void onError(Throwable error) {
    loop.fail(error);
  }

  private void queue(Consumer<YarnSchedulerBackend> event) {
    loop.execute(() -> event.accept(requireNonNull(backend)));
  }
}
