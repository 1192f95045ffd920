package io.evenkeel.common.work;

import com.fasterxml.jackson.annotation.JsonProperty;
import org.jspecify.annotations.Nullable;

/**
 * The matrix kernel that a worker runs.
 *
 * @param fallbackCause why it is not OpenBLAS, or null if it is
 */
public record KernelInfo(
    @JsonProperty("name") String name,
    @JsonProperty("fallbackCause") @Nullable String fallbackCause) {}
