package io.evenkeel.common.lease;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.protocol.Failure;
import org.jspecify.annotations.Nullable;

/**
 * The client's word on a lease. Without a failure the range is done with, even if the client no
 * longer wanted it. With one, the range is leased again, from another worker if there is one.
 *
 * @param bytes how many the worker sent
 */
public record Receipt(
    @JsonProperty("lease") String lease,
    @JsonProperty("bytes") long bytes,
    @JsonProperty("failure") @Nullable Failure failure) {}
