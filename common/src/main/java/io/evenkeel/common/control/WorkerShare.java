package io.evenkeel.common.control;

import io.evenkeel.common.work.KernelInfo;
import org.jspecify.annotations.Nullable;

/**
 * What one worker has done for one job.
 *
 * @param tasks how many of its results were accepted
 */
public record WorkerShare(
    String id,
    String host,
    long tasks,
    double busySeconds,
    long bytesRead,
    long bytesWritten,
    @Nullable KernelInfo kernel) {}
