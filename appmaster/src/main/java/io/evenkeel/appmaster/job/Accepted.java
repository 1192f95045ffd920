package io.evenkeel.appmaster.job;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.work.Range;
import io.evenkeel.common.work.TaskResult;

/** The one result that counts for a range of a stage. */
public record Accepted(
    @JsonProperty("stage") String stage,
    @JsonProperty("range") Range range,
    @JsonProperty("attemptId") String attemptId,
    @JsonProperty("result") TaskResult result) {}
