package io.evenkeel.common.protocol;

import com.fasterxml.jackson.annotation.JsonProperty;

/**
 * How busy a worker's node is, and the worker's own transfers. Shares run from 0 to 1.
 *
 * @param network the share of the busier direction of its links
 * @param disk the share of time that its busiest disk was working
 * @param connections the transfers that this worker has open
 * @param bytesPerSecond what this worker has been sending
 */
public record NodeLoad(
    @JsonProperty("cpu") double cpu,
    @JsonProperty("memory") double memory,
    @JsonProperty("network") double network,
    @JsonProperty("disk") double disk,
    @JsonProperty("connections") int connections,
    @JsonProperty("bytesPerSecond") double bytesPerSecond) {
  public NodeLoad {
    if (!(isShare(cpu) && isShare(memory) && isShare(network) && isShare(disk))
        || connections < 0
        || !(bytesPerSecond >= 0)) {
      throw new IllegalArgumentException("Not a node's load");
    }
  }

  public static NodeLoad idle() {
    return new NodeLoad(0, 0, 0, 0, 0, 0);
  }

  private static boolean isShare(double value) {
    return value >= 0 && value <= 1;
  }
}
