package io.evenkeel.common.job;

/** A runner's link to the attempt that it is running. */
public interface RunningAttempt {
  /** Unique within the application, and fit to be a file's name. */
  String id();

  /**
   * The units to do. Until {@link #seal}, the end moves down whenever the master gives the last
   * units to another worker, so a runner asks again before each step.
   *
   * @throws CancellationException if the attempt is no longer wanted
   */
  Range range();

  /**
   * Reports the share of the time for the present range that has been spent, from 0 to 1.
   *
   * @throws CancellationException if the attempt is no longer wanted
   */
  void progress(double fraction);

  /**
   * Fixes the range for good. A runner calls this before it writes any output that it could not
   * take back.
   *
   * @throws CancellationException if the attempt is no longer wanted
   */
  Range seal();

  /** Says what the attempt does from now on, for the timeline. It starts out computing. */
  void enter(Phase phase);
}
