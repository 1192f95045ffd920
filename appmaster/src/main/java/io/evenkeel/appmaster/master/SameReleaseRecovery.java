package io.evenkeel.appmaster.master;

import io.evenkeel.appmaster.history.HistoryStore;
import io.evenkeel.appmaster.history.JobDetails;
import io.evenkeel.appmaster.journal.FileJournal;
import io.evenkeel.appmaster.journal.JournalState;
import io.evenkeel.appmaster.journal.LargeRequestStore;
import io.evenkeel.appmaster.journal.MasterLock;
import io.evenkeel.appmaster.schedule.RecoveredState;
import io.evenkeel.appmaster.status.JobState;
import io.evenkeel.appmaster.status.JobStatus;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.files.RetryPolicy;
import io.evenkeel.common.job.Job;
import io.evenkeel.common.job.JobSubmission;
import io.evenkeel.common.job.JobTypes;
import io.evenkeel.common.protocol.Failure;
import io.evenkeel.common.staging.StagingDirectory;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Recovery for an application of this release, whose jobs can be planned again and committed. */
public final class SameReleaseRecovery implements OfflineRecovery {
  private final FileSystems fileSystems;
  private final JournalState journal;
  private final HistoryStore histories;

  public SameReleaseRecovery(FileSystems fileSystems, StagingDirectory staging) throws IOException {
    this.fileSystems = fileSystems;
    this.histories = new HistoryStore(staging);
    RetryPolicy retry = fileSystems.retryPolicy();
    retry.run(() -> MasterLock.revoke(staging.fileSystem(), staging.journal()));
    this.journal = retry.call(() -> FileJournal.read(staging.fileSystem(), staging.journal()));
  }

  @Override
  public List<String> jobIds() {
    return journal.jobs().stream().map(job -> job.submitted().job().id()).toList();
  }

  /**
   * Ends one job and removes its hidden files. A job that was committing may have replaced its
   * output already, so its commit is finished instead of being called a failure.
   */
  @Override
  public Optional<JobStatus> endJob(String jobId, Failure cause) throws IOException {
    for (JournalState.RecordedJob recorded : journal.jobs()) {
      if (recorded.submitted().job().id().equals(jobId)) {
        Optional<Job> planned = plan(recorded);
        if (planned.isEmpty()) {
          return recorded.ending();
        }
        Job job = planned.get();
        if (recorded.ending().isPresent()) {
          recorded.replayForCleanUp(job);
        }
        JobStatus ending = recorded.ending().orElseGet(() -> end(recorded, job, cause));
        try {
          fileSystems.retryPolicy().run(job::cleanUp);
          return Optional.of(ending);
        } catch (IOException e) {
          return Optional.of(ending.withCleanUpWarning(Failure.causeOf(e)));
        }
      }
    }
    return Optional.empty();
  }

  @Override
  public void discardAll() throws IOException {
    for (JournalState.RecordedJob recorded : journal.jobs()) {
      Optional<Job> job = plan(recorded);
      if (job.isPresent()) {
        recorded.replayForCleanUp(job.get());
        job.get().cleanUp();
      }
    }
  }

  private JobStatus end(JournalState.RecordedJob recorded, Job job, Failure cause) {
    RecoveredState state = recorded.recoveredState(System.currentTimeMillis());
    Failure failure = cause;
    try {
      // Also with no commit to finish, since the job's clean-up may publish results.
      recorded.replayInto(job);
      if (state.committing()) {
        fileSystems.retryPolicy().run(job::commit);
        failure = null;
      }
    } catch (IOException | RuntimeException e) {
      failure = state.committing() ? Failure.of(e) : cause;
    }
    JobSubmission submission = recorded.submitted().job();
    // The journal has the results. All else is known only as of the last checkpoint.
    JobStatus stored =
        histories
            .read(submission.id())
            .map(JobDetails::status)
            .orElse(JobStatus.neverStarted(submission.id(), cause));
    Map<String, Long> statistics = new HashMap<>(stored.statistics());
    statistics.putAll(job.statistics());
    return new JobStatus(
        submission.id(),
        submission.request().describe(),
        submission.policy(),
        failure == null ? JobState.SUCCEEDED : JobState.FAILED,
        failure == null ? 1 : JobState.FAILED.limitProgress(stored.progress()),
        recorded.submitted().epochMillis(),
        state.seconds(),
        null,
        stored.migrations(),
        stored.retries(),
        statistics,
        stored.workers(),
        failure,
        null,
        job.warnings(),
        job.failedItems().isEmpty() ? stored.failedItems() : job.failedItems());
  }

  /** Empty if nothing of the job is left to clean up. */
  private Optional<Job> plan(JournalState.RecordedJob recorded) throws IOException {
    return recorded
        .loadRequest(new LargeRequestStore(fileSystems))
        .map(request -> JobTypes.plan(request, recorded.submitted().context(fileSystems)));
  }
}
