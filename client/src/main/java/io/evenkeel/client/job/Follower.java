package io.evenkeel.client.job;

import io.evenkeel.client.cli.Failed;
import io.evenkeel.client.cli.Interruption;
import io.evenkeel.client.cli.Invocation;
import io.evenkeel.common.control.JobStatus;
import io.evenkeel.common.protocol.Failure;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;

/** Follows a job to its end, showing its progress and then its summary. */
public final class Follower {
  private final Invocation invocation;

  public Follower(Invocation invocation) {
    this.invocation = invocation;
  }

  /** For a job that lives and dies with this command: whatever stops the command cancels it. */
  public JobStatus own(RunningJob job) throws IOException {
    JobStatus ending;
    try {
      ending = watch(job);
    } catch (Interruption.Interrupted e) {
      invocation.console().say("Cancelling " + job.id() + ".");
      ending = job.cancel();
    } catch (IOException | RuntimeException e) {
      try {
        job.conclude(job.cancel());
      } catch (IOException | RuntimeException also) {
        e.addSuppressed(also);
      }
      Map<String, Object> report = new LinkedHashMap<>();
      report.put("applicationId", job.applicationId());
      report.put("jobId", job.id());
      throw new Failed(Failure.of(e), report);
    }
    return conclude(job, ending);
  }

  /** For a detached job, which goes on if this command is stopped. */
  public JobStatus observe(RunningJob job) throws IOException {
    return conclude(job, watch(job));
  }

  private JobStatus watch(RunningJob job) throws IOException {
    JobStatus status = job.watch();
    try (ProgressDisplay progress = ProgressDisplay.on(invocation.console(), status)) {
      while (!status.state().hasEnded()) {
        progress.show(status);
        invocation.interruption().check();
        status = job.watch();
      }
    }
    return status;
  }

  private static JobStatus conclude(RunningJob job, JobStatus ending) throws IOException {
    job.conclude(ending);
    Failure failure = ending.failure();
    if (failure != null) {
      throw new Failed(failure, Summary.json(job.applicationId(), ending));
    }
    return ending;
  }
}
