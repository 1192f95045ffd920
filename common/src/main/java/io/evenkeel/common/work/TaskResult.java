package io.evenkeel.common.work;

/** What a finished attempt reports. Its output is found by the attempt's id. */
public record TaskResult(long bytesRead, long bytesWritten) {}
