package io.evenkeel.appmaster.yarn;

import io.evenkeel.appmaster.status.JobState;
import io.evenkeel.appmaster.status.JobStatus;
import io.evenkeel.common.Quantities;
import io.evenkeel.common.protocol.Failure;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.jspecify.annotations.Nullable;

/**
 * Why an application ends, as YARN is told.
 *
 * @param failure the fault of the application as a whole, if there was one
 */
record FinalStatus(FinalApplicationStatus status, String diagnostics, @Nullable Failure failure) {
  static FinalStatus stopped(String reason) {
    return new FinalStatus(FinalApplicationStatus.SUCCEEDED, reason, null);
  }

  static FinalStatus failed(Failure failure) {
    return new FinalStatus(FinalApplicationStatus.FAILED, failure.message(), failure);
  }

  /** An application that exists for one job ends as the job did. */
  static FinalStatus of(JobStatus job) {
    Failure failure = job.failure();
    if (failure == null) {
      return stopped(
          "%s %s, %s, %s tried again."
              .formatted(
                  job.successMessage(),
                  Quantities.count(job.workers().size(), "worker"),
                  Quantities.count(job.migrations(), "migration"),
                  job.retries()));
    }
    boolean cancelled = job.state() == JobState.CANCELLED;
    return new FinalStatus(
        cancelled ? FinalApplicationStatus.KILLED : FinalApplicationStatus.FAILED,
        job.description()
            + (cancelled ? ": " : " failed: ")
            + failure.message()
            + (failure.log() == null ? "" : "\nLog: " + failure.log()),
        null);
  }
}
