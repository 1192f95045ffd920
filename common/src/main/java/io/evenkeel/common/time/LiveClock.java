package io.evenkeel.common.time;

/** The clock that a master and its workers are given when they are not simulated. */
public final class LiveClock {
  /** A thread that reads the clock several times a second, and misses this long, was paused. */
  public static final double MAX_GAP_SECONDS = 2;

  private LiveClock() {}

  /** Seconds from an arbitrary start. It never goes back. */
  public static double seconds() {
    return System.nanoTime() / 1e9;
  }

  /** For the timeouts of a loop that reads it several times a second. */
  public static PauseAwareClock pauseAware() {
    return new PauseAwareClock(LiveClock::seconds, MAX_GAP_SECONDS);
  }
}
