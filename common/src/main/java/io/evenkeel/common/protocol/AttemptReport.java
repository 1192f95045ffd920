package io.evenkeel.common.protocol;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.job.Phase;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.TaskResult;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One attempt as its worker sees it.
 *
 * @param range the units that it is still responsible for
 * @param progress the share of that range's work that is done, from 0 to 1
 * @param progressSeconds how long it had run when it reached that share
 * @param seconds how long it has run
 */
public record AttemptReport(
    @JsonProperty("attemptId") String attemptId,
    @JsonProperty("job") String job,
    @JsonProperty("stage") String stage,
    @JsonProperty("range") Range range,
    @JsonProperty("state") AttemptState state,
    @JsonProperty("progress") double progress,
    @JsonProperty("progressSeconds") double progressSeconds,
    @JsonProperty("seconds") double seconds,
    @JsonProperty("phases") List<Phase.Change> phases,
    @JsonProperty("result") @Nullable TaskResult result,
    @JsonProperty("failure") @Nullable Failure failure) {
  public AttemptReport {
    phases = List.copyOf(phases);
    if (!(progress >= 0 && progress <= 1 && progressSeconds >= 0 && seconds >= progressSeconds)) {
      throw new IllegalArgumentException("Attempt " + attemptId + " has impossible progress");
    }
    if ((state == AttemptState.SUCCEEDED) != (result != null)
        || (state == AttemptState.FAILED) != (failure != null)) {
      throw new IllegalArgumentException("Attempt " + attemptId + " is " + state + " in name only");
    }
  }
}
