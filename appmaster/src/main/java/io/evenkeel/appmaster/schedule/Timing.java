package io.evenkeel.appmaster.schedule;

import java.time.Duration;

/**
 * The scheduler's time scales, in seconds.
 *
 * @param gather how long the first worker waits for the others, so that a short job is shared
 * @param planInterval the longest time between two looks at a job's balance
 * @param lead a worker is sent another task when it holds less work than this
 * @param speedHalfLife the least time over which a worker's speed is averaged
 * @param silence a worker that has not reported for this long is lost
 */
public record Timing(
    double gather, double planInterval, double lead, double speedHalfLife, double silence) {
  /** The time that it takes to get a task back from a real worker. */
  public static final double LIVE_MOVE_SECONDS = 0.05;

  public static Timing live(Duration silence) {
    return new Timing(3, 0.25, 0.25, 2, silence.toMillis() / 1000.0);
  }
}
