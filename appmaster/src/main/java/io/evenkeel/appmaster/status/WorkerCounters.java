package io.evenkeel.appmaster.status;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.job.KernelInfo;
import org.jspecify.annotations.Nullable;

/**
 * What one worker has done for one job.
 *
 * @param tasks how many of its results were accepted
 */
public record WorkerCounters(
    @JsonProperty("id") String id,
    @JsonProperty("host") String host,
    @JsonProperty("tasks") long tasks,
    @JsonProperty("busySeconds") double busySeconds,
    @JsonProperty("bytesRead") long bytesRead,
    @JsonProperty("bytesWritten") long bytesWritten,
    @JsonProperty("kernel") @Nullable KernelInfo kernel) {}
