package io.evenkeel.common.job;

import com.fasterxml.jackson.annotation.JsonProperty;

/** The one result that counts for a range of a stage. */
public record AcceptedResult(
    @JsonProperty("stage") String stage,
    @JsonProperty("range") Range range,
    @JsonProperty("attemptId") String attemptId,
    @JsonProperty("result") TaskResult result) {}
