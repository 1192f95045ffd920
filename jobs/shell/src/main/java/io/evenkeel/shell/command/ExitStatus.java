package io.evenkeel.shell.command;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.job.TaskResult;

/**
 * How a program ended. A failure is a result like any other, so the scheduler does not try again.
 *
 * @param status as a shell reports it: 128 plus the number of a fatal signal
 * @param seconds of the last try
 */
public record ExitStatus(
    @JsonProperty("status") int status,
    @JsonProperty("timedOut") boolean timedOut,
    @JsonProperty("tries") int tries,
    @JsonProperty("seconds") double seconds,
    @JsonProperty("host") String host) {
  public static final TaskResult.Key<ExitStatus> KEY =
      new TaskResult.Key<>("exit", ExitStatus.class);

  public boolean succeeded() {
    return status == 0 && !timedOut;
  }
}
