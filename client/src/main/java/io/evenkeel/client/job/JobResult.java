package io.evenkeel.client.job;

import io.evenkeel.appmaster.page.ApiJson;
import io.evenkeel.appmaster.status.JobState;
import io.evenkeel.appmaster.status.JobStatus;
import io.evenkeel.common.protocol.Failure;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a job ended.
 *
 * @param applicationId null if it ran in none
 */
public record JobResult(@Nullable String applicationId, JobStatus status) {
  /** Throws a {@link JobExecutionException} if the job failed or was cancelled. */
  public JobResult requireSuccess() {
    Failure failure = status.failure();
    if (failure != null) {
      throw new JobExecutionException(failure, json());
    }
    return this;
  }

  /** False if there was nothing to do, so that no job was submitted. */
  public boolean wasSubmitted() {
    return !status.id().isEmpty();
  }

  public Map<String, Object> json() {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("status", status.state() == JobState.SUCCEEDED ? "succeeded" : "failed");
    json.put("applicationId", applicationId);
    json.put("jobId", wasSubmitted() ? status.id() : null);
    json.put("cancelled", status.state() == JobState.CANCELLED);
    json.put("policy", status.policy());
    json.put("seconds", status.seconds());
    json.put("migrations", status.migrations());
    json.put("retries", status.retries());
    json.put("evenness", status.balance().evenness());
    json.put("efficiency", status.balance().efficiency());
    json.put("bytes", 0);
    json.putAll(status.statistics());
    if (!status.failedItems().isEmpty()) {
      json.put("failedItems", status.failedItems());
    }
    json.put(
        "workers", status.workers().stream().map(each -> ApiJson.share(each, status)).toList());
    return json;
  }
}
