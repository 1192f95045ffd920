package io.evenkeel.common.protocol;

/** The clock that a master and its workers are given when they are not simulated. */
public final class LiveClock {
  private LiveClock() {}

  /** Seconds from an arbitrary start. It never goes back. */
  public static double seconds() {
    return System.nanoTime() / 1e9;
  }
}
