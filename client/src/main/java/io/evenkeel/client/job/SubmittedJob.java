package io.evenkeel.client.job;

import io.evenkeel.appmaster.history.JobDetails;
import io.evenkeel.appmaster.history.JobHistory;
import io.evenkeel.appmaster.status.JobState;
import io.evenkeel.appmaster.status.JobStatus;
import io.evenkeel.common.BadInputException;
import io.evenkeel.common.MonotonicClock;
import io.evenkeel.common.files.RetryPolicy;
import io.evenkeel.common.job.JobDriver;
import io.evenkeel.common.protocol.Failure;
import io.evenkeel.common.settings.Settings;
import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A job that has been submitted. One thread at a time may use it. */
public final class SubmittedJob {
  /** Stores an ended job's history, which its application may not keep. */
  public interface HistoryWriter {
    void write(@Nullable String applicationId, JobDetails job);
  }

  private final RunningJob job;
  private final JobDriver driver;
  private final boolean detached;
  private final ClientContext context;
  private final Set<String> reportedItems = new HashSet<>();
  private @Nullable JobStatus finalStatus;

  /** Whether what follows the job's end, such as fetching its result, has been done. */
  private boolean completed;

  /** Unless the job is {@code detached}, whatever stops {@link #await} cancels it. */
  public SubmittedJob(RunningJob job, JobDriver driver, boolean detached, ClientContext context) {
    this.job = job;
    this.driver = driver;
    this.detached = detached;
    this.context = context;
  }

  /** Stands for a job that had nothing to do, and so was never submitted. */
  public static SubmittedJob withNothingToDo(
      String description, Map<String, Long> statistics, ClientContext context) {
    String policy = context.setting(Settings.POLICY);
    EndedJob job = EndedJob.of(description, policy, Duration.ZERO, statistics, null, List.of());
    return new SubmittedJob(job, JobDriver.NONE, false, context);
  }

  /** Whether it goes on without this client. */
  public boolean isDetached() {
    return detached;
  }

  public String id() {
    return job.id();
  }

  /** Null for a job in this JVM. */
  public @Nullable String applicationId() {
    return job.applicationId();
  }

  /** What names this job to {@code wait} and {@code cancel}. */
  public String reference() {
    return job.reference();
  }

  /** Answers as soon as the job has ended, or else within about a second of having a master. */
  public JobStatus status() throws IOException {
    return poll(job::watch);
  }

  /** The same, but a job whose master is yet to start is reported as waiting. */
  public JobStatus peek() throws IOException {
    return poll(job::peek);
  }

  /** Follows the job to its end. Whatever stops this leaves the job running. */
  public JobStatus follow() throws IOException {
    return follow(this::status, () -> false);
  }

  /** The same, but gives up after this long, with the last status. */
  public JobStatus followFor(Duration limit) throws IOException {
    double start = MonotonicClock.seconds();
    return follow(
        this::peek,
        () -> MonotonicClock.seconds() - start >= limit.getSeconds() + limit.getNano() / 1e9);
  }

  /** Follows the job to its end, and fetches what belongs on this machine. */
  public JobResult await() throws IOException {
    return await(null);
  }

  /** The same, and gives the job's history to a writer, however the job ends. */
  public JobResult await(@Nullable HistoryWriter history) throws IOException {
    return completed ? new JobResult(applicationId(), status()) : await(this::follow, history);
  }

  /** Stops the job, unless it is committing or has ended: then {@link #await} is still due. */
  public JobStatus cancel() throws IOException {
    if (finalStatus == null) {
      finalStatus = job.cancel();
    }
    if (!completed && finalStatus.state() == JobState.CANCELLED) {
      complete(finalStatus);
    }
    return finalStatus;
  }

  /** {@code untilEnd} is what the client does while the job runs. */
  JobResult await(RetryPolicy.Call<JobStatus> untilEnd, @Nullable HistoryWriter history)
      throws IOException {
    return finish(detached ? untilEnd.call() : cancelIfStopped(untilEnd, history), history);
  }

  private JobStatus poll(RetryPolicy.Call<JobStatus> ask) throws IOException {
    if (finalStatus != null) {
      return finalStatus;
    }
    driver.poll();
    JobStatus status = ask.call();
    if (status.state().hasEnded()) {
      finalStatus = status;
    }
    return status;
  }

  private JobStatus follow(RetryPolicy.Call<JobStatus> ask, BooleanSupplier expired)
      throws IOException {
    JobStatus status = ask.call();
    try (ClientListener.ProgressTracker<JobStatus> progress = context.listener().trackJob(status)) {
      while (!status.state().hasEnded() && !expired.getAsBoolean()) {
        reportFailedItems(status);
        progress.show(status);
        context.checkInterrupted();
        status = ask.call();
      }
    }
    reportFailedItems(status);
    return status;
  }

  /** A new master may list them in another order. */
  private void reportFailedItems(JobStatus status) {
    status.failedItems().stream()
        .filter(item -> reportedItems.add(item.name()))
        .forEach(context.listener()::onFailedItem);
  }

  private JobStatus cancelIfStopped(
      RetryPolicy.Call<JobStatus> untilEnd, @Nullable HistoryWriter history) throws IOException {
    try {
      return untilEnd.call();
    } catch (ClientInterruptedException e) {
      context.listener().say("Cancelling " + id() + ".");
      return job.cancel();
    } catch (IOException | RuntimeException e) {
      try {
        JobStatus finalStatus = job.cancel();
        boolean cancelled = finalStatus.state() == JobState.CANCELLED;
        finish(
            cancelled ? finalStatus.endedAs(JobState.FAILED, Failure.of(e)) : finalStatus, history);
      } catch (JobExecutionException unfetched) {
        context.listener().warn(unfetched.failure().message());
      } catch (IOException | RuntimeException also) {
        e.addSuppressed(also);
      }
      Map<String, Object> details = new LinkedHashMap<>();
      details.put("applicationId", applicationId());
      details.put("jobId", id());
      throw new JobExecutionException(Failure.of(e), details);
    }
  }

  private JobResult finish(JobStatus finalStatus, @Nullable HistoryWriter history)
      throws IOException {
    if (history != null) {
      history.write(applicationId(), new JobDetails(finalStatus, history()));
    }
    finalStatus.warnings().forEach(context.listener()::warn);
    if (finalStatus.cleanUpWarning() != null) {
      context.listener().warn(finalStatus.cleanUpWarning());
    }
    try {
      complete(finalStatus);
    } catch (IOException | JobExecutionException e) {
      if (finalStatus.failure() == null) {
        throw e;
      }
      // The job's own failure came first, and is the one to end with.
      context.listener().warn(JobExecutionException.failureOf(e).message());
    }
    return new JobResult(applicationId(), finalStatus);
  }

  private void complete(JobStatus finalStatus) throws IOException {
    job.complete(finalStatus);
    driver.onEnded();
    this.finalStatus = finalStatus;
    completed = true;
  }

  private JobHistory history() {
    try {
      return job.history();
    } catch (IOException | BadInputException e) {
      context.listener().warn("The report will lack the job's history: " + Failure.causeOf(e));
      return JobHistory.lost();
    }
  }
}
