package io.evenkeel.appmaster.schedule;

import java.time.Duration;

/**
 * The scheduler's time scales, in seconds.
 *
 * @param initialWait how long the first worker waits for the others, so that a short job is shared
 * @param planInterval the longest time between two looks at a job's balance
 * @param sendAhead a worker is sent another task when it holds less work than this
 * @param speedHalfLife the least time over which a worker's speed is averaged
 * @param silence a worker that has not reported for this long is lost
 * @param pause a longer gap between two of the scheduler's steps is its own pause, and counts
 *     against no worker
 */
public record SchedulerTiming(
    double initialWait,
    double planInterval,
    double sendAhead,
    double speedHalfLife,
    double silence,
    double pause) {
  /** The time that it takes to get a task back from a real worker. */
  public static final double LIVE_MOVE_SECONDS = 0.05;

  public static SchedulerTiming live(Duration silence) {
    double seconds = silence.toMillis() / 1000.0;
    return new SchedulerTiming(3, 0.25, 0.25, 2, seconds, Math.min(2, seconds / 4));
  }
}
