package io.evenkeel.appmaster.history;

import com.fasterxml.jackson.annotation.JsonProperty;

/**
 * A job's balance at one moment.
 *
 * @param migrations all until then
 */
public record BalanceSample(
    @JsonProperty("at") float at,
    @JsonProperty("workers") int workers,
    @JsonProperty("entropy") float entropy,
    @JsonProperty("evenness") float evenness,
    @JsonProperty("efficiency") float efficiency,
    @JsonProperty("migrations") long migrations) {}
