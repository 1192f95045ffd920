package io.evenkeel.common.staging;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.chronicle.Chronicle;
import io.evenkeel.common.control.JobStatus;
import io.evenkeel.common.protocol.Failure;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a master leaves for clients that come after it has gone.
 *
 * @param chronicles by job, for the reports of jobs whose clients may still come
 * @param failure why the application as a whole failed, if it did
 */
public record Outcome(
    @JsonProperty("jobs") List<JobStatus> jobs,
    @JsonProperty("chronicles") Map<String, Chronicle> chronicles,
    @JsonProperty("failure") @Nullable Failure failure) {
  public Outcome {
    jobs = List.copyOf(jobs);
    chronicles = Map.copyOf(chronicles);
  }
}
