package io.evenkeel.common.job;

import com.fasterxml.jackson.annotation.JsonProperty;

/**
 * Stands in an order for a stage's large work, which the worker fetches once from the master.
 *
 * @param masterAttempt another master may plan the same stage from other attempts' results
 */
public record WorkReference(
    @JsonProperty("masterAttempt") int masterAttempt,
    @JsonProperty("job") String job,
    @JsonProperty("stage") String stage)
    implements Work {}
