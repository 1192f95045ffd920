package io.evenkeel.common.work;

import com.fasterxml.jackson.annotation.JsonProperty;

/**
 * How a program ended. A failure is a result like any other, so the scheduler does not try again.
 *
 * @param status as a shell reports it: 128 plus the number of a fatal signal
 * @param seconds of the last try
 */
public record Exit(
    @JsonProperty("status") int status,
    @JsonProperty("timedOut") boolean timedOut,
    @JsonProperty("tries") int tries,
    @JsonProperty("seconds") double seconds,
    @JsonProperty("host") String host) {
  public boolean succeeded() {
    return status == 0 && !timedOut;
  }
}
