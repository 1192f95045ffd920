package io.evenkeel.common.lease;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.protocol.Failure;
import org.jspecify.annotations.Nullable;

/**
 * A client's acknowledgement of a lease. Without a failure the range is done, even if the client
 * did not need it any more. With one, the range is leased again, on another worker if possible.
 *
 * @param bytes how many the worker sent
 */
public record LeaseResult(
    @JsonProperty("lease") String lease,
    @JsonProperty("bytes") long bytes,
    @JsonProperty("failure") @Nullable Failure failure) {}
