package io.evenkeel.appmaster.journal;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.evenkeel.appmaster.schedule.CompletedTask;
import io.evenkeel.appmaster.status.JobStatus;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.job.JobContext;
import io.evenkeel.common.job.JobSubmission;
import io.evenkeel.common.settings.WorkerShape;

/**
 * An event from which a new master rebuilds a job. Splits need no entry: a task is a range, so what
 * remains to do is whatever no accepted result covers.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "event")
@JsonSubTypes({
  @JsonSubTypes.Type(value = JournalEntry.Submitted.class, name = "submitted"),
  @JsonSubTypes.Type(value = JournalEntry.Completed.class, name = "completed"),
  @JsonSubTypes.Type(value = JournalEntry.Committing.class, name = "committing"),
  @JsonSubTypes.Type(value = JournalEntry.Ended.class, name = "ended"),
  @JsonSubTypes.Type(value = JournalEntry.Scaled.class, name = "scaled")
})
public sealed interface JournalEntry {
  /** All that the planner was given, so that planning again yields the same tasks. */
  record Submitted(
      @JsonProperty("job") JobSubmission job,
      @JsonProperty("shape") WorkerShape shape,
      @JsonProperty("workers") int workers,
      @JsonProperty("epochMillis") long epochMillis)
      implements JournalEntry {

    public JobContext context(FileSystems fileSystems) {
      return new JobContext(job.id(), shape, workers, fileSystems);
    }
  }

  record Completed(
      @JsonProperty("jobId") String jobId, @JsonProperty("completion") CompletedTask completion)
      implements JournalEntry {}

  record Committing(@JsonProperty("jobId") String jobId) implements JournalEntry {}

  record Ended(@JsonProperty("status") JobStatus status) implements JournalEntry {}

  record Scaled(@JsonProperty("workers") int workers) implements JournalEntry {}
}
