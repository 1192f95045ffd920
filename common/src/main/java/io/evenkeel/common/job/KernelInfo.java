package io.evenkeel.common.job;

import com.fasterxml.jackson.annotation.JsonProperty;
import org.jspecify.annotations.Nullable;

/**
 * The native library that a worker computes with.
 *
 * @param fallbackCause why the worker runs a slower substitute, or null if it does not
 */
public record KernelInfo(
    @JsonProperty("name") String name,
    @JsonProperty("fallbackCause") @Nullable String fallbackCause) {
  public static final KernelInfo NONE = new KernelInfo("none", null);
}
