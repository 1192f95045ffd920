package io.evenkeel.appmaster.yarn;

import io.evenkeel.common.control.JobState;
import io.evenkeel.common.control.JobStatus;
import io.evenkeel.common.protocol.Failure;
import io.evenkeel.common.text.Figures;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.jspecify.annotations.Nullable;

/**
 * Why an application ends, as YARN is told.
 *
 * @param failure the fault of the application as a whole, if there was one
 */
record Verdict(FinalApplicationStatus status, String diagnostics, @Nullable Failure failure) {
  static Verdict stopped(String reason) {
    return new Verdict(FinalApplicationStatus.SUCCEEDED, reason, null);
  }

  static Verdict failed(Failure failure) {
    return new Verdict(FinalApplicationStatus.FAILED, failure.message(), failure);
  }

  /** An application that exists for one job ends as the job did. */
  static Verdict of(JobStatus job) {
    Failure failure = job.failure();
    if (failure == null) {
      return stopped(
          job.success()
              + " "
              + Figures.count(job.workers().size(), "worker")
              + ", "
              + Figures.count(job.migrations(), "migration")
              + ", "
              + job.retries()
              + " tried again.");
    }
    boolean cancelled = job.state() == JobState.CANCELLED;
    return new Verdict(
        cancelled ? FinalApplicationStatus.KILLED : FinalApplicationStatus.FAILED,
        job.description()
            + (cancelled ? ": " : " failed: ")
            + failure.message()
            + (failure.log() == null ? "" : "\nLog: " + failure.log()),
        null);
  }
}
