package io.evenkeel.appmaster.yarn;

import java.util.Set;
import java.util.function.Consumer;
import org.apache.hadoop.yarn.api.records.Container;

/**
 * All that {@link YarnSchedulerBackend} asks of YARN. Only the event loop calls it, no call blocks,
 * and each callback runs on the event loop.
 */
interface YarnDriver {
  /** Sets how many requests are outstanding. */
  void setOutstandingRequests(int count);

  /**
   * Removes the request that an allocation satisfied, or a later heartbeat would ask for it again.
   */
  void removeRequestFor(Container container);

  /** Sets the hosts on which no container is to be granted. */
  void setBlacklist(Set<String> hosts);

  int nodeCount();

  /** Starts a worker. {@code onFailure} gets the cause. */
  void launch(Container container, Consumer<String> onFailure);

  /** Has the NodeManager kill it. YARN reports its completion once its process is dead. */
  void stop(Container container, Runnable onFailure);

  /** Releases it. YARN reports its completion at once, even if its process lives. */
  void release(String containerId);

  String logAddress(Container container);
}
