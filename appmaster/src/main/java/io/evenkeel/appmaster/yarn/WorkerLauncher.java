package io.evenkeel.appmaster.yarn;

import io.evenkeel.common.launch.ContainerContext;
import io.evenkeel.common.launch.ContainerLaunch;
import io.evenkeel.common.protocol.Failure;
import io.evenkeel.common.staging.StagingDirectory;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts a worker in a granted container without holding up the event loop. */
final class WorkerLauncher {
  private static final Logger LOG = LoggerFactory.getLogger(WorkerLauncher.class);
  private static final long STOP_RETRY_SECONDS = 10;

  private final YarnSession yarn;
  private final ContainerContext context;
  private final ContainerLaunch launch;
  private final Executor io;
  private final Executor loop;

  WorkerLauncher(
      YarnSession yarn,
      ContainerContext context,
      StagingDirectory staging,
      Executor io,
      Executor loop)
      throws IOException {
    this.yarn = yarn;
    this.context = context;

    this.launch = new ContainerLaunch(context.configuration(), staging);
    this.io = io;
    this.loop = loop;
  }

  /** {@code onFailure} gets the cause, on the event loop. */
  void launch(Container container, Consumer<String> onFailure) {
    io.execute(
        () -> {
          try {
            yarn.launch(container, launch.worker());
          } catch (IOException | YarnException | RuntimeException e) {
            loop.execute(() -> onFailure.accept(Failure.causeOf(e)));
          }
        });
  }

  /** Asks the NodeManager to kill a container, again and again while {@code isAlive} says so. */
  void stop(Container container, BooleanSupplier isAlive) {
    // Its own thread, because a call to a lost node takes minutes to fail.
    Thread stopping =
        new Thread(
            () -> {
              try {
                yarn.stop(container);
              } catch (IOException | YarnException | RuntimeException e) {
                LOG.warn("Cannot stop {}: {}", container.getId(), Failure.causeOf(e));
                CompletableFuture.delayedExecutor(STOP_RETRY_SECONDS, TimeUnit.SECONDS, loop)
                    .execute(
                        () -> {
                          if (isAlive.getAsBoolean()) {
                            stop(container, isAlive);
                          }
                        });
              }
            },
            "stop-" + container.getId());
    stopping.setDaemon(true);
    stopping.start();
  }

  String logAddress(Container container) {
    return context.logOf(container.getNodeHttpAddress(), container.getId());
  }
}
