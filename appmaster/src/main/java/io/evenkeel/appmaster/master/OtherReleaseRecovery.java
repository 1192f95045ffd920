package io.evenkeel.appmaster.master;

import com.fasterxml.jackson.databind.JsonNode;
import io.evenkeel.appmaster.journal.FileJournal;
import io.evenkeel.appmaster.status.JobState;
import io.evenkeel.appmaster.status.JobStatus;
import io.evenkeel.common.JobFailedException;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.files.RetryPolicy;
import io.evenkeel.common.job.JobType;
import io.evenkeel.common.job.JobTypes;
import io.evenkeel.common.json.Json;
import io.evenkeel.common.protocol.Failure;
import io.evenkeel.common.staging.StagingDirectory;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Recovery for an application of another release, whose jobs are not planned again. A result is a
 * range of a plan, so under this release's plan the same results could be joined into a wrong file.
 * An unfinished commit is therefore left untouched for the release that began it.
 */
final class OtherReleaseRecovery implements OfflineRecovery {
  private final FileSystems fileSystems;
  private final String applicationId;
  private final String release;
  private final Map<String, JsonNode> submissions = new LinkedHashMap<>();
  private final Map<String, JobStatus> endings = new HashMap<>();
  private final Set<String> committing = new HashSet<>();

  OtherReleaseRecovery(FileSystems fileSystems, StagingDirectory staging, String release)
      throws IOException {
    this.fileSystems = fileSystems;
    this.applicationId = staging.path().getName();
    this.release = release;
    RetryPolicy retry = fileSystems.retryPolicy();
    retry
        .call(() -> FileJournal.readUntyped(staging.fileSystem(), staging.journal()))
        .forEach(this::add);
  }

  @Override
  public List<String> jobIds() {
    return List.copyOf(submissions.keySet());
  }

  @Override
  public Optional<JobStatus> endJob(String jobId, Failure cause) throws IOException {
    if (!submissions.containsKey(jobId)) {
      return Optional.empty();
    }
    if (committing.contains(jobId)) {
      throw unfinishedCommit(jobId);
    }
    JobStatus ending = endings.getOrDefault(jobId, JobStatus.neverStarted(jobId, cause));
    try {
      fileSystems.retryPolicy().run(() -> removeHiddenFiles(jobId));
      return Optional.of(ending);
    } catch (IOException e) {
      return Optional.of(ending.withCleanUpWarning(Failure.causeOf(e)));
    }
  }

  @Override
  public void discardAll() throws IOException {
    for (String jobId : jobIds()) {
      if (!committing.contains(jobId)) {
        removeHiddenFiles(jobId);
      }
    }
    Optional<String> unfinished = jobIds().stream().filter(committing::contains).findFirst();
    if (unfinished.isPresent()) {
      throw unfinishedCommit(unfinished.get());
    }
  }

  private void add(JsonNode entry) {
    switch (entry.path("event").asText()) {
      case "submitted" -> submissions.put(entry.at("/job/id").asText(), entry.path("job"));
      case "committing" -> committing.add(entry.path("jobId").asText());
      case "ended" -> {
        JobStatus ending = Json.convert(entry.path("status"), JobStatus.class);
        endings.put(ending.id(), ending);
        committing.remove(ending.id());
      }
      default -> {}
    }
  }

  /** A job that its master saw fail may have failed in its commit, and have kept its result. */
  private void removeHiddenFiles(String jobId) throws IOException {
    JobStatus ending = endings.get(jobId);
    JsonNode job = submissions.get(jobId);
    if (job != null && (ending == null || ending.state() != JobState.FAILED)) {
      for (JobType<?> type : JobTypes.all()) {
        type.cleanUpOtherRelease(jobId, job.path("request"), fileSystems);
      }
    }
  }

  private JobFailedException unfinishedCommit(String jobId) {
    return new JobFailedException(
        ("%s was killed while it committed %s, and only release %s can finish that. The job's files"
                + " are kept: run `evenkeel wait %s/%s` with that release.")
            .formatted(applicationId, jobId, release, applicationId, jobId));
  }
}
