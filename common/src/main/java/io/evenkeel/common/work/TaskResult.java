package io.evenkeel.common.work;

import org.jspecify.annotations.Nullable;

/**
 * What a finished attempt reports. Its output is found by the attempt's id.
 *
 * @param exit if the task was a program
 */
public record TaskResult(long bytesRead, long bytesWritten, @Nullable Exit exit) {
  public TaskResult(long bytesRead, long bytesWritten) {
    this(bytesRead, bytesWritten, null);
  }
}
