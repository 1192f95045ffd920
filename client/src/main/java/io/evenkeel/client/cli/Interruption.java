package io.evenkeel.client.cli;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.util.ShutdownHookManager;

/** Turns Ctrl-C and SIGTERM into a request, and keeps the JVM alive while the command cleans up. */
public final class Interruption implements AutoCloseable {
  private static final long GRACE_SECONDS = 60;

  private final CountDownLatch finished = new CountDownLatch(1);
  private final AtomicBoolean pending = new AtomicBoolean();

  public static Interruption onShutdown() {
    Interruption interruption = new Interruption();
    // A higher priority runs earlier, while the file systems are still open.
    ShutdownHookManager.get()
        .addShutdownHook(
            interruption::requestAndWait,
            FileSystem.SHUTDOWN_HOOK_PRIORITY + 10,
            GRACE_SECONDS,
            TimeUnit.SECONDS);
    return interruption;
  }

  /** True once for each request. */
  boolean takeRequest() {
    return pending.getAndSet(false);
  }

  @Override
  public void close() {
    finished.countDown();
  }

  private void requestAndWait() {
    pending.set(true);
    try {
      finished.await();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
