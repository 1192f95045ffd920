package io.evenkeel.bench;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;

/** Polling, for what gives no notice. */
public final class Waiting {
  private static final Duration PATIENCE = Duration.ofMinutes(5);
  private static final Duration INTERVAL = Duration.ofMillis(500);

  /** What is waited for. */
  public interface Condition {
    boolean holds() throws IOException;
  }

  private Waiting() {}

  public static void until(String what, Condition condition) throws IOException {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (!condition.holds()) {
      if (System.nanoTime() - deadline > 0) {
        throw new IOException("Waited " + PATIENCE.toMinutes() + " minutes for " + what + ".");
      }
      pause(INTERVAL);
    }
  }

  public static void pause(Duration duration) throws InterruptedIOException {
    try {
      Thread.sleep(duration.toMillis());
    } catch (InterruptedException e) {
      throw new InterruptedIOException("Interrupted.");
    }
  }
}
