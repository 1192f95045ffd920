package io.evenkeel.common.protocol;

import java.util.stream.DoubleStream;

/**
 * How busy a worker's node is, and the worker's own transfers. Shares run from 0 to 1.
 *
 * @param network the share of the busier direction of its links
 * @param disk the share of time that its busiest disk was working
 * @param connections the transfers that this worker has open
 * @param bytesPerSecond what this worker has been sending
 */
public record NodeLoad(
    double cpu,
    double memory,
    double network,
    double disk,
    int connections,
    double bytesPerSecond) {
  public NodeLoad {
    if (!DoubleStream.of(cpu, memory, network, disk).allMatch(share -> share >= 0 && share <= 1)
        || connections < 0
        || !(bytesPerSecond >= 0)) {
      throw new IllegalArgumentException("Not a node's load");
    }
  }

  public static NodeLoad idle() {
    return new NodeLoad(0, 0, 0, 0, 0, 0);
  }
}
