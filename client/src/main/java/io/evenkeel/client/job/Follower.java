package io.evenkeel.client.job;

import io.evenkeel.appmaster.history.JobHistory;
import io.evenkeel.appmaster.history.JobRecord;
import io.evenkeel.appmaster.status.JobState;
import io.evenkeel.appmaster.status.JobStatus;
import io.evenkeel.client.cli.Failed;
import io.evenkeel.client.cli.Interruption;
import io.evenkeel.client.cli.Invocation;
import io.evenkeel.common.BadInputException;
import io.evenkeel.common.protocol.Failure;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** Follows a job to its end, showing its progress and then its summary. */
public final class Follower {
  private final Invocation invocation;
  private final Optional<Report> report;

  /** What a client does for its job while that runs. */
  public interface Attendance {
    void run() throws IOException;
  }

  private interface Wait {
    JobStatus ending() throws IOException;
  }

  /** Writes the report that the command line asks for. */
  public Follower(Invocation invocation) {
    this(invocation, Report.requested(invocation));
  }

  public Follower(Invocation invocation, Optional<Report> report) {
    this.invocation = invocation;
    this.report = report;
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
    close(job, ending);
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
        JobStatus ending = job.cancel();
        close(
            job,
            ending.state() == JobState.CANCELLED
                ? ending.endedAs(JobState.FAILED, Failure.of(e))
                : ending);
      } catch (IOException | RuntimeException also) {
        e.addSuppressed(also);
        if (also instanceof Failed unfetched) {
          invocation.console().warn(unfetched.failure().message());
        }
      }
      Map<String, Object> json = new LinkedHashMap<>();
      json.put("applicationId", job.applicationId());
      json.put("jobId", job.id());
      throw new Failed(Failure.of(e), json);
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

  private void close(RunningJob job, JobStatus ending) throws IOException {
    report.ifPresent(
        file -> file.write(job.applicationId(), new JobRecord(ending, chronicleOf(job)), false));
    ending.warnings().forEach(invocation.console()::warn);
    if (ending.warning() != null) {
      invocation.console().warn(ending.warning());
    }
    try {
      job.conclude(ending);
    } catch (IOException | Failed e) {
      if (ending.failure() == null) {
        throw e;
      }
      // The job's own failure came first, and is the one to end with.
      invocation
          .console()
          .warn(e instanceof Failed failed ? failed.failure().message() : Failure.causeOf(e));
    }
  }

  private JobHistory chronicleOf(RunningJob job) {
    try {
      return job.history();
    } catch (IOException | BadInputException e) {
      invocation.console().warn("The report will lack the job's history: " + Failure.causeOf(e));
      return JobHistory.empty();
    }
  }

  private JobStatus conclude(RunningJob job, JobStatus ending) throws IOException {
    close(job, ending);
    Failure failure = ending.failure();
    if (failure != null) {
      throw new Failed(failure, Summary.json(job.applicationId(), ending));
    }
    return ending;
  }
}
