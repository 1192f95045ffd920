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

  /** What a client does for its job while that runs. */
  public interface Attendance {
    void run() throws IOException;
  }

  private interface Wait {
    JobStatus ending() throws IOException;
  }

  public Follower(Invocation invocation) {
    this.invocation = invocation;
  }

  /** For a job that lives and dies with this command: whatever stops the command cancels it. */
  public JobStatus own(RunningJob job) throws IOException {
    return conclude(job, untilEnd(job, () -> watch(job)));
  }

  /** The same for a job that needs its client's work. A failure is returned, for it to report. */
  public JobStatus attend(RunningJob job, Attendance work) throws IOException {
    JobStatus ending =
        untilEnd(
            job,
            () -> {
              work.run();
              JobStatus status = job.watch();
              while (!status.state().hasEnded()) {
                invocation.interruption().check();
                status = job.watch();
              }
              return status;
            });
    job.conclude(ending);
    return ending;
  }

  private JobStatus untilEnd(RunningJob job, Wait wait) throws IOException {
    try {
      return wait.ending();
    } catch (Interruption.Interrupted e) {
      invocation.console().say("Cancelling " + job.id() + ".");
      return job.cancel();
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
