package io.evenkeel.client.job;

import io.evenkeel.appmaster.history.JobHistory;
import io.evenkeel.appmaster.status.JobStatus;
import io.evenkeel.transfer.export.fetch.LeaseClient;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A job that has been submitted. */
public interface RunningJob extends LeaseClient {
  /** How long {@link #watch} waits for the job to end. */
  long WATCH_MILLIS = 200;

  /** Null for a job in this JVM. */
  @Nullable String applicationId();

  JobStatus watch() throws IOException;

  /** Its history, once it has ended and before {@link #conclude}. */
  JobHistory history() throws IOException;

  /** Stops the job unless it is committing, and returns how it ended. */
  JobStatus cancel() throws IOException;

  /**
   * Does what is left after the job has ended, such as fetching its result and removing staging.
   */
  void conclude(JobStatus ending) throws IOException;
}
