package io.evenkeel.common.serve;

import io.evenkeel.common.wire.ByteSink;
import io.evenkeel.common.wire.Outlet;
import io.evenkeel.common.wire.Refusal;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.DoubleSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One answer on its way through a {@link Turnstile} to a client. Any thread may use it. */
public final class Passage {
  private static final Logger LOG = LoggerFactory.getLogger(Passage.class);

  /** A slow client is told from a stalled one by its taking this much. */
  private static final int LARGEST_WRITE_BYTES = 256 << 10;

  /** The bytes of an answer. */
  public interface Body {
    void writeTo(ByteSink sink) throws IOException;
  }

  /** How far it has come. A reason goes with every ending but a complete one. */
  public record Progress(Download.State state, long sentBytes, @Nullable String reason) {}

  private final Outlet outlet;
  private final Body body;
  private final DoubleSupplier clockSeconds;
  private final double enteredAt;
  private final AtomicLong sentBytes = new AtomicLong();
  private final CompletableFuture<Progress> ending = new CompletableFuture<>();
  private volatile double writingSince = Double.POSITIVE_INFINITY;
  private boolean clientLeft;
  private @Nullable Thread thread;
  private @Nullable Refusal cutOffBy;

  Passage(Outlet outlet, Body body, DoubleSupplier clockSeconds) {
    this.outlet = outlet;
    this.body = body;
    this.clockSeconds = clockSeconds;
    this.enteredAt = clockSeconds.getAsDouble();
  }

  public Progress progress() {
    return ending.getNow(new Progress(Download.State.ACTIVE, sentBytes.get(), null));
  }

  /** Never fails. */
  public CompletableFuture<Progress> ending() {
    return ending;
  }

  /** Ends it now if it is running, and otherwise before its first byte. */
  public synchronized void cutOff(Refusal why) {
    if (cutOffBy == null) {
      cutOffBy = why;
      if (thread != null) {
        thread.interrupt();
      }
    }
  }

  synchronized boolean isCutOff() {
    return cutOffBy != null;
  }

  double ageSeconds() {
    return clockSeconds.getAsDouble() - enteredAt;
  }

  /** How long the client has been taking its present bytes. A wait for the source is no stall. */
  double stalledSeconds() {
    return Math.max(0, clockSeconds.getAsDouble() - writingSince);
  }

  void refuse(Refusal why) {
    end(Download.State.REFUSED, why);
  }

  void run() {
    try {
      enter();
      body.writeTo(this::write);
      outlet.finish();
      leave();
      ending.complete(new Progress(Download.State.COMPLETE, sentBytes.get(), null));
    } catch (IOException | RuntimeException | OutOfMemoryError e) {
      Refusal cut = leave();
      if (cut != null) {
        end(Download.State.INTERRUPTED, cut);
      } else if (clientLeft) {
        end(Download.State.INTERRUPTED, new Refusal(Refusal.Kind.BROKEN, "The client left."));
      } else {
        if (!(e instanceof Refusal)) {
          LOG.warn("A transfer failed", e);
        }
        end(Download.State.FAILED, Refusal.of(e));
      }
    }
  }

  private void end(Download.State state, Refusal why) {
    try {
      outlet.fail(why);
    } finally {
      ending.complete(new Progress(state, sentBytes.get(), why.reason()));
    }
  }

  private void write(ByteBuffer bytes) throws IOException {
    while (bytes.hasRemaining()) {
      // Hadoop's client swallows some interrupts.
      checkWanted();
      int count = Math.min(bytes.remaining(), LARGEST_WRITE_BYTES);
      writingSince = clockSeconds.getAsDouble();
      try {
        outlet.write(bytes.slice(bytes.position(), count));
      } catch (IOException e) {
        clientLeft = !(e instanceof Refusal);
        throw e;
      } finally {
        writingSince = Double.POSITIVE_INFINITY;
      }
      bytes.position(bytes.position() + count);
      sentBytes.addAndGet(count);
    }
  }

  private synchronized void checkWanted() throws Refusal {
    if (cutOffBy != null) {
      throw cutOffBy;
    }
  }

  private synchronized void enter() throws Refusal {
    checkWanted();
    thread = Thread.currentThread();
  }

  private synchronized @Nullable Refusal leave() {
    thread = null;
    var unused = Thread.interrupted();
    return cutOffBy;
  }
}
