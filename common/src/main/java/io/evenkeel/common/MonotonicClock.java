package io.evenkeel.common;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.DoubleSupplier;

/**
 * Seconds that never go back. An instance also stands still while its own process does: under
 * SIGSTOP, in a long garbage collection, or on a suspended machine. A timeout that is measured with
 * it does not blame another process for this one's pause.
 *
 * <p>It takes any long gap between two readings for a pause, so it must be read more often than
 * that. Any thread may read it.
 */
public final class MonotonicClock implements DoubleSupplier, AutoCloseable {
  /** A thread that reads the clock several times a second, and misses this long, was paused. */
  public static final double MAX_GAP_SECONDS = 2;

  private static final long TICK_MILLIS = 250;

  private final DoubleSupplier source;
  private final double maxGapSeconds;
  private double lastReading;
  private double pausedSeconds;
  private double seconds;
  private volatile boolean closed;

  /**
   * @param source seconds that never go back. Until the first pause this clock reads the same
   * @param maxGapSeconds a longer gap between two readings is left out, whole
   */
  public MonotonicClock(DoubleSupplier source, double maxGapSeconds) {
    if (!(maxGapSeconds > 0)) {
      throw new IllegalArgumentException("The longest gap must be positive: " + maxGapSeconds);
    }
    this.source = source;
    this.maxGapSeconds = maxGapSeconds;
    this.lastReading = source.getAsDouble();
    this.seconds = lastReading;
  }

  /** The system's seconds from an arbitrary start, pauses included. */
  public static double seconds() {
    return System.nanoTime() / 1e9;
  }

  /** For the timeouts of a loop that reads it several times a second. */
  public static MonotonicClock pauseAware() {
    return new MonotonicClock(MonotonicClock::seconds, MAX_GAP_SECONDS);
  }

  /** Tells whether this much time has passed since now. */
  public BooleanSupplier deadlineAfter(Duration time) {
    double end = getAsDouble() + time.toMillis() / 1000.0;
    return () -> getAsDouble() > end;
  }

  /** The source's seconds, less the pauses so far. */
  @Override
  public synchronized double getAsDouble() {
    double reading = source.getAsDouble();
    if (reading - lastReading > maxGapSeconds) {
      pausedSeconds += reading - lastReading;
    }
    lastReading = reading;
    // The maximum is against rounding, which must not take the clock back.
    seconds = Math.max(seconds, reading - pausedSeconds);
    return seconds;
  }

  /** Reads the clock, so that an idle period is not taken for a pause. */
  public void tick() {
    var unused = getAsDouble();
  }

  /** How much has been left out, as of the latest reading. */
  public synchronized double pausedSeconds() {
    return pausedSeconds;
  }

  /** Keeps reading it until it is closed, for timeouts around calls that block for long. */
  public MonotonicClock startTicking() {
    Threads.daemon(
            "clock",
            () -> {
              while (!closed) {
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(TICK_MILLIS));
                tick();
              }
            })
        .start();
    return this;
  }

  @Override
  public void close() {
    closed = true;
  }
}
