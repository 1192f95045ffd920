package io.evenkeel.appmaster.status;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.job.KernelInfo;
import io.evenkeel.common.protocol.NodeLoad;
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
    @JsonProperty("id") String id,
    @JsonProperty("host") String host,
    @JsonProperty("loadSeconds") double loadSeconds,
    @JsonProperty("speed") double speed,
    @JsonProperty("tasks") long tasks,
    @JsonProperty("leaving") boolean leaving,
    @JsonProperty("kernel") @Nullable KernelInfo kernel,
    @JsonProperty("log") @Nullable String log,
    @JsonProperty("node") NodeLoad node,
    @JsonProperty("standing") TransferLoad transferLoad) {
  /**
   * A worker's fitness for transfers.
   *
   * @param rank by real load, from 1 for the lightest
   * @param queueLoad the predicted seconds for its transfers
   */
  public record TransferLoad(
      @JsonProperty("rank") int rank,
      @JsonProperty("weight") double weight,
      @JsonProperty("queueLoad") double queueLoad,
      @JsonProperty("realLoad") double realLoad) {}
}
