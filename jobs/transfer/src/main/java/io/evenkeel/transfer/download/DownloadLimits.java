package io.evenkeel.transfer.download;

import io.evenkeel.transfer.settings.TransferSettings;
import java.time.Duration;
import org.apache.hadoop.conf.Configuration;

/**
 * One process's limits on HTTP and FTP responses.
 *
 * @param running how many transfers run at once
 * @param waiting how many more may wait for a slot
 * @param maxWait for a slot
 * @param maxStall for a client to take bytes
 * @param maxStallWithQueue the same, while others are waiting
 */
public record DownloadLimits(
    int running, int waiting, Duration maxWait, Duration maxStall, Duration maxStallWithQueue) {
  private static final Duration MAX_WAIT = Duration.ofSeconds(50);
  private static final Duration MAX_STALL_WITH_QUEUE = Duration.ofSeconds(10);
  private static final int SPARE_CONNECTIONS = 512;

  public static DownloadLimits in(Configuration configuration) {
    return new DownloadLimits(
        TransferSettings.SERVE_DOWNLOADS.in(configuration),
        TransferSettings.SERVE_QUEUE.in(configuration),
        MAX_WAIT,
        TransferSettings.SERVE_STALL_TIMEOUT.in(configuration),
        MAX_STALL_WITH_QUEUE);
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
