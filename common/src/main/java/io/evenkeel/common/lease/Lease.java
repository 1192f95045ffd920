package io.evenkeel.common.lease;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.Task;
import io.evenkeel.common.protocol.WorkerIdentity;
import java.net.URI;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Permission to fetch one range of a batch from one worker.
 *
 * @param address the worker's data port, or null for a worker in the client's own JVM
 */
public record Lease(
    @JsonProperty("id") String id,
    @JsonProperty("parcel") long batchId,
    @JsonProperty("range") Range range,
    @JsonProperty("workerId") String workerId,
    @JsonProperty("address") @Nullable URI address) {
  public static Lease of(String id, Task task, WorkerIdentity worker) {
    long batchId = Long.parseLong(task.stage().name());
    return new Lease(id, batchId, task.range(), worker.id(), worker.data());
  }

  /** The name of a batch's stage. It is padded, because tasks start in order of name. */
  public static String stageName(long batchId) {
    return String.format(Locale.ROOT, "%012d", batchId);
  }
}
