package io.evenkeel.common.lease;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.work.Range;
import java.net.URI;
import org.jspecify.annotations.Nullable;

/**
 * Leave to fetch a range of a parcel from one worker, now.
 *
 * @param address the worker's data listener, or null for a worker in the client's own JVM
 */
public record Lease(
    @JsonProperty("id") String id,
    @JsonProperty("parcel") long parcel,
    @JsonProperty("range") Range range,
    @JsonProperty("workerId") String workerId,
    @JsonProperty("address") @Nullable URI address) {}
