package io.evenkeel.common.files;

import java.io.EOFException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import org.apache.hadoop.hdfs.server.namenode.SafeModeException;
import org.apache.hadoop.ipc.RemoteException;
import org.apache.hadoop.ipc.RetriableException;
import org.apache.hadoop.ipc.StandbyException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Repeats a step while its file system is unavailable: in safe mode, failing over or out of reach.
 * Any other fault, such as a permission, a quota or a missing file, is thrown at once.
 *
 * <p>A call whose response was lost may have taken effect, so a step must be safe to repeat from
 * any point. A stream that has failed stays broken, so a step opens its own.
 */
public final class RetryPolicy {
  private static final Logger LOG = LoggerFactory.getLogger(RetryPolicy.class);
  private static final long FIRST_DELAY_MILLIS = 100;
  private static final long MAX_DELAY_MILLIS = 2000;

  /** A step with a result. */
  public interface Call<T> {
    T call() throws IOException;
  }

  /** A step without one. */
  public interface Step {
    void run() throws IOException;
  }

  private final Duration timeout;
  private final Runnable cancellation;

  /** {@code timeout} counts from a step's first failure. */
  public RetryPolicy(Duration timeout) {
    this(timeout, () -> {});
  }

  private RetryPolicy(Duration timeout, Runnable cancellation) {
    this.timeout = timeout;
    this.cancellation = cancellation;
  }

  /** The same, with a check before each repeat, which ends the wait by throwing. */
  public RetryPolicy cancelledBy(Runnable check) {
    return new RetryPolicy(timeout, check);
  }

  public void run(Step step) throws IOException {
    call(
        () -> {
          step.run();
          return true;
        });
  }

  /** Throws the last failure once the timeout has passed. */
  public <T> T call(Call<T> call) throws IOException {
    long firstFailureNanos = 0;
    long delayMillis = FIRST_DELAY_MILLIS;
    for (boolean first = true; ; first = false) {
      try {
        return call.call();
      } catch (IOException e) {
        if (first) {
          firstFailureNanos = System.nanoTime();
        }
        if (!isTransient(e) || System.nanoTime() - firstFailureNanos >= timeout.toNanos()) {
          throw e;
        }
        if (first) {
          LOG.warn(
              "The file system is unavailable. Retrying for up to {} s: {}",
              timeout.toSeconds(),
              e.toString().lines().findFirst().orElse(""));
        }
        sleep(delayMillis, e);
        cancellation.run();
        delayMillis = Math.min(2 * delayMillis, MAX_DELAY_MILLIS);
      }
    }
  }

  /** Whether the same call may succeed later, with nothing changed by its caller. */
  public static boolean isTransient(Throwable failure) {
    for (Throwable link = failure; link != null; link = link.getCause()) {
      Throwable cause =
          link instanceof RemoteException remote ? remote.unwrapRemoteException() : link;
      if (cause instanceof SafeModeException
          || cause instanceof StandbyException
          || cause instanceof RetriableException
          || cause instanceof SocketException
          || cause instanceof SocketTimeoutException
          || isClosedConnection(cause)) {
        return true;
      }
    }
    return false;
  }

  /** Only its message tells a server that went away during a call from a file that is too short. */
  private static boolean isClosedConnection(Throwable cause) {
    return cause instanceof EOFException
        && String.valueOf(cause.getMessage()).startsWith("End of File Exception between");
  }

  private static void sleep(long millis, IOException failure) throws InterruptedIOException {
    try {
      Thread.sleep(millis);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      InterruptedIOException interrupted =
          new InterruptedIOException("Interrupted while waiting for the file system");
      interrupted.addSuppressed(failure);
      throw interrupted;
    }
  }
}
