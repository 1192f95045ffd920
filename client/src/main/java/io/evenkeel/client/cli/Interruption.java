package io.evenkeel.client.cli;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.util.ShutdownHookManager;

/** Turns Ctrl-C and SIGTERM into a request, and holds the JVM open while the command cleans up. */
public final class Interruption implements AutoCloseable {
  private static final long GRACE_SECONDS = 60;

  /** Thrown at the first check after a request. */
  public static final class Interrupted extends RuntimeException {
    Interrupted() {
      super("Interrupted.");
    }
  }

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

  /** Throws once for a request, so that the cleaning up that follows is not itself interrupted. */
  public void check() {
    if (pending.getAndSet(false)) {
      throw new Interrupted();
    }
  }

  /** Waits between two tries. */
  public void pause(long millis) {
    try {
      Thread.sleep(millis);
    } catch (InterruptedException e) {
      pending.set(true);
    }
    check();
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
