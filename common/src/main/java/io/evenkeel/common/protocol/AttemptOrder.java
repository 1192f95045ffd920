package io.evenkeel.common.protocol;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.Work;

/**
 * What the master wants of one attempt.
 *
 * @param range a lower end than before asks the worker to give up the last units
 * @param recalled asks the worker to give the attempt back unless it has started
 * @param slowdown above 1, asks the worker to take this many times as long, to test the balancer
 */
public record AttemptOrder(
    @JsonProperty("attemptId") String attemptId,
    @JsonProperty("job") String job,
    @JsonProperty("stage") String stage,
    @JsonProperty("work") Work work,
    @JsonProperty("range") Range range,
    @JsonProperty("recalled") boolean recalled,
    @JsonProperty("slowdown") double slowdown) {
  public AttemptOrder withWork(Work other) {
    return new AttemptOrder(attemptId, job, stage, other, range, recalled, slowdown);
  }
}
