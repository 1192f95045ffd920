package io.evenkeel.appmaster.schedule;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.job.AcceptedResult;
import io.evenkeel.common.protocol.WorkerIdentity;

/** An accepted result, with the worker that made it and the time that it took. */
public record CompletedTask(
    @JsonProperty("accepted") AcceptedResult accepted,
    @JsonProperty("worker") WorkerIdentity worker,
    @JsonProperty("seconds") double seconds) {}
