package io.evenkeel.transfer.download;

import io.evenkeel.common.rpc.ByteSink;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.DoubleSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One queued or running response of a {@link ResponseExecutor}. Thread-safe. */
public final class ResponseTask {
  private static final Logger LOG = LoggerFactory.getLogger(ResponseTask.class);

  /** A client that accepts this much in time is slow, not stalled. */
  private static final int MAX_WRITE_BYTES = 256 << 10;

  /** The bytes of a response. */
  public interface BodyWriter {
    void writeTo(ByteSink sink) throws IOException;
  }

  /** Its state so far. There is a reason if it ended incomplete. */
  public record Progress(Download.State state, long sentBytes, @Nullable String reason) {}

  private final ResponseStream stream;
  private final BodyWriter writer;
  private final DoubleSupplier clockSeconds;
  private final double submittedAt;
  private final AtomicLong sentBytes = new AtomicLong();
  private final CompletableFuture<Progress> result = new CompletableFuture<>();
  private volatile double writingSince = Double.POSITIVE_INFINITY;
  private boolean clientLeft;
  private @Nullable Thread thread;
  private @Nullable DownloadException abortCause;

  ResponseTask(ResponseStream stream, BodyWriter writer, DoubleSupplier clockSeconds) {
    this.stream = stream;
    this.writer = writer;
    this.clockSeconds = clockSeconds;
    this.submittedAt = clockSeconds.getAsDouble();
  }

  public Progress progress() {
    return result.getNow(new Progress(Download.State.ACTIVE, sentBytes.get(), null));
  }

  /** Never fails. */
  public CompletableFuture<Progress> result() {
    return result;
  }

  /** Ends it now if it is running, and otherwise before its first byte. */
  public synchronized void abort(DownloadException why) {
    if (abortCause == null) {
      abortCause = why;
      if (thread != null) {
        thread.interrupt();
      }
    }
  }

  synchronized boolean isAborted() {
    return abortCause != null;
  }

  double ageSeconds() {
    return clockSeconds.getAsDouble() - submittedAt;
  }

  /** How long the client has been taking its present bytes. A wait for the source is no stall. */
  double stalledSeconds() {
    return Math.max(0, clockSeconds.getAsDouble() - writingSince);
  }

  void refuse(DownloadException why) {
    end(Download.State.REFUSED, why);
  }

  void run() {
    try {
      attachThread();
      writer.writeTo(this::write);
      stream.finish();
      detachThread();
      result.complete(new Progress(Download.State.COMPLETE, sentBytes.get(), null));
    } catch (IOException | RuntimeException | OutOfMemoryError e) {
      DownloadException aborted = detachThread();
      if (aborted != null) {
        end(Download.State.INTERRUPTED, aborted);
      } else if (clientLeft) {
        end(
            Download.State.INTERRUPTED,
            new DownloadException(DownloadException.Kind.BROKEN, "The client left."));
      } else {
        if (!(e instanceof DownloadException)) {
          LOG.warn("A transfer failed", e);
        }
        end(Download.State.FAILED, DownloadException.of(e));
      }
    }
  }

  private void end(Download.State state, DownloadException why) {
    try {
      stream.fail(why);
    } finally {
      result.complete(new Progress(state, sentBytes.get(), why.reason()));
    }
  }

  private void write(ByteBuffer bytes) throws IOException {
    while (bytes.hasRemaining()) {
      // Hadoop's client swallows some interrupts.
      checkNotAborted();
      int count = Math.min(bytes.remaining(), MAX_WRITE_BYTES);
      writingSince = clockSeconds.getAsDouble();
      try {
        stream.write(bytes.slice(bytes.position(), count));
      } catch (IOException e) {
        clientLeft = !(e instanceof DownloadException);
        throw e;
      } finally {
        writingSince = Double.POSITIVE_INFINITY;
      }
      bytes.position(bytes.position() + count);
      sentBytes.addAndGet(count);
    }
  }

  private synchronized void checkNotAborted() throws DownloadException {
    if (abortCause != null) {
      throw abortCause;
    }
  }

  private synchronized void attachThread() throws DownloadException {
    checkNotAborted();
    thread = Thread.currentThread();
  }

  private synchronized @Nullable DownloadException detachThread() {
    thread = null;
    var unused = Thread.interrupted();
    return abortCause;
  }
}
