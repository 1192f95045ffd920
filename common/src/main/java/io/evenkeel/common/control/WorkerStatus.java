package io.evenkeel.common.control;

import io.evenkeel.common.protocol.NodeLoad;
import io.evenkeel.common.work.KernelInfo;
import org.jspecify.annotations.Nullable;

/**
 * A worker at one moment.
 *
 * @param loadSeconds the predicted time for all the work that is waiting on it
 * @param speed relative to the average worker
 * @param tasks queued or running
 * @param leaving whether it is finishing its last tasks before it is released
 */
public record WorkerStatus(
    String id,
    String host,
    double loadSeconds,
    double speed,
    long tasks,
    boolean leaving,
    @Nullable KernelInfo kernel,
    @Nullable String log,
    NodeLoad node,
    Standing standing) {
  /**
   * A worker's fitness for transfers.
   *
   * @param rank by real load, from 1 for the lightest
   * @param queueLoad the predicted seconds for its transfers
   */
  public record Standing(int rank, double weight, double queueLoad, double realLoad) {}
}
