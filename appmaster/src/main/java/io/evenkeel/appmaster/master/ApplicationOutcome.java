package io.evenkeel.appmaster.master;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.appmaster.history.JobHistory;
import io.evenkeel.appmaster.status.JobStatus;
import io.evenkeel.common.protocol.Failure;
import io.evenkeel.common.staging.StagingDirectory;
import io.evenkeel.common.staging.StoredJson;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a master leaves for clients that come after it has gone.
 *
 * @param histories by job, for the reports of jobs whose clients may still come
 * @param failure why the application as a whole failed, if it did
 */
public record ApplicationOutcome(
    @JsonProperty("jobs") List<JobStatus> jobs,
    @JsonProperty("chronicles") Map<String, JobHistory> histories,
    @JsonProperty("failure") @Nullable Failure failure) {
  public ApplicationOutcome {
    jobs = List.copyOf(jobs);
    histories = Map.copyOf(histories);
  }

  public static Optional<ApplicationOutcome> readFrom(StagingDirectory staging) throws IOException {
    return staging.read(StagingDirectory.OUTCOME, ApplicationOutcome.class);
  }

  public void publishTo(StagingDirectory staging) throws IOException {
    staging.publish(StagingDirectory.OUTCOME, StoredJson.write(this));
  }
}
