package io.evenkeel.appmaster.history;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.appmaster.status.JobStatus;

/** A job and its history, at one moment. */
public record JobDetails(
    @JsonProperty("status") JobStatus status, @JsonProperty("chronicle") JobHistory history) {}
