package io.evenkeel.common.serve;

import io.evenkeel.common.settings.Settings;
import java.time.Duration;
import org.apache.hadoop.conf.Configuration;

/**
 * What one process will do for stock clients.
 *
 * @param running how many transfers run at once
 * @param waiting how many more may wait for a place
 * @param longestWait for a place
 * @param longestStall for a client to take bytes
 * @param longestStallInCrowd the same, while others are waiting
 */
public record Limits(
    int running,
    int waiting,
    Duration longestWait,
    Duration longestStall,
    Duration longestStallInCrowd) {
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(50);
  private static final Duration LONGEST_STALL_IN_CROWD = Duration.ofSeconds(10);
  private static final int SPARE_CONNECTIONS = 512;

  public static Limits in(Configuration configuration) {
    return new Limits(
        Settings.SERVE_DOWNLOADS.in(configuration),
        Settings.SERVE_QUEUE.in(configuration),
        LONGEST_WAIT,
        Settings.SERVE_STALL_TIMEOUT.in(configuration),
        LONGEST_STALL_IN_CROWD);
  }

  /** With room for those that are idle, or are being redirected or refused. */
  public int httpConnections() {
    return running + waiting + SPARE_CONNECTIONS;
  }

  /** Each has a thread while it waits or transfers. */
  public int ftpConnections() {
    return running + waiting;
  }
}
