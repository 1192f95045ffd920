package io.evenkeel.appmaster.yarn;

import io.evenkeel.appmaster.launch.ContainerLaunch;
import io.evenkeel.common.Threads;
import io.evenkeel.common.launch.ContainerContext;
import io.evenkeel.common.protocol.Failure;
import io.evenkeel.common.staging.StagingDirectory;
import java.io.IOException;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.client.api.NMClient;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts and stops workers through their NodeManagers, without holding up the event loop. */
final class WorkerLauncher {
  private static final Logger LOG = LoggerFactory.getLogger(WorkerLauncher.class);

  private final NMClient nodeManagers = NMClient.createNMClient();
  private final ContainerContext context;
  private final ContainerLaunch launch;
  private final Executor io;
  private final Executor loop;

  WorkerLauncher(ContainerContext context, StagingDirectory staging, Executor io, Executor loop)
      throws IOException {
    this.context = context;
    this.launch = new ContainerLaunch(context.configuration(), staging);
    this.io = io;
    this.loop = loop;
    nodeManagers.init(context.configuration());
    nodeManagers.start();
    // Workers outlive a master, so that the next one can adopt them.
    nodeManagers.cleanupRunningContainersOnStop(false);
  }

  void launch(Container container, Consumer<String> onFailure) {
    io.execute(
        () -> {
          try {
            nodeManagers.startContainer(container, launch.worker());
          } catch (IOException | YarnException | RuntimeException e) {
            loop.execute(() -> onFailure.accept(Failure.causeOf(e)));
          }
        });
  }

  void stop(Container container, Runnable onFailure) {
    // Its own thread, because a call to a lost node takes minutes to fail.
    Threads.daemon(
            "stop-" + container.getId(),
            () -> {
              try {
                nodeManagers.stopContainer(container.getId(), container.getNodeId());
              } catch (IOException | YarnException | RuntimeException e) {
                LOG.warn("Cannot stop {}: {}", container.getId(), Failure.causeOf(e));
                loop.execute(onFailure);
              }
            })
        .start();
  }

  String logAddress(Container container) {
    return context.logOf(container.getNodeHttpAddress(), container.getId());
  }
}
