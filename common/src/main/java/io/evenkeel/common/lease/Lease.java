package io.evenkeel.common.lease;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.job.Range;
import java.net.URI;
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
    @JsonProperty("address") @Nullable URI address) {}
