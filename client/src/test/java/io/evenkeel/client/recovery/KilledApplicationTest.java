package io.evenkeel.client.recovery;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.appmaster.journal.FileJournal;
import io.evenkeel.appmaster.journal.Journal;
import io.evenkeel.appmaster.journal.JournalEntry;
import io.evenkeel.appmaster.journal.MasterLock;
import io.evenkeel.appmaster.master.SameReleaseRecovery;
import io.evenkeel.appmaster.schedule.CompletedTask;
import io.evenkeel.appmaster.status.JobState;
import io.evenkeel.appmaster.status.JobStatus;
import io.evenkeel.common.files.OutputSpec;
import io.evenkeel.common.files.RetryPolicy;
import io.evenkeel.common.job.AcceptedResult;
import io.evenkeel.common.job.Job;
import io.evenkeel.common.job.JobRequest;
import io.evenkeel.common.job.JobSubmission;
import io.evenkeel.common.job.JobTypes;
import io.evenkeel.common.protocol.Failure;
import io.evenkeel.common.protocol.WorkerIdentity;
import io.evenkeel.common.staging.StagingDirectory;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.matrix.generate.GenerateRequest;
import io.evenkeel.matrix.testing.Driver;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a client makes of the journal of an application that was killed. */
class KilledApplicationTest {
  private static final String JOB = "job_0123456789ab";
  private static final Failure KILLED = Failure.fatal("The application was killed.");

  @TempDir Path directory;
  private Path output;
  private StagingDirectory staging;
  private Journal journal;
  private Job job;

  @BeforeEach
  void runEveryTask() throws IOException {
    output =
        Files.writeString(
            Files.createDirectory(directory.resolve("out")).resolve("c.npy"), "earlier");
    staging = new StagingDirectory(Driver.FILES, directory.resolve("staging").toUri());
    staging.fileSystem().mkdirs(staging.journal());
    RetryPolicy retry = Driver.FILES.retryPolicy();
    MasterLock lock = MasterLock.acquire(staging.fileSystem(), staging.journal(), 1, retry);
    journal = new FileJournal(lock, retry, 1 << 20, Runnable::run);
    JobRequest request =
        new GenerateRequest(10, 10, ElementType.FLOAT64, 1, new OutputSpec(output.toUri(), true));
    var submitted =
        new JournalEntry.Submitted(
            new JobSubmission(JOB, request, "entropy", 0.98, 0, 0, 1, null), Driver.SMALL, 2, 0);
    journal.append(submitted).join();
    job = JobTypes.plan(request, submitted.context(Driver.FILES));
    try (Driver driver = new Driver(Driver.fallbackKernel(), Driver.SMALL, directory)) {
      for (AcceptedResult accepted : driver.runTasks(job)) {
        CompletedTask completion =
            new CompletedTask(accepted, new WorkerIdentity("worker", "host", null, null), 1);
        journal.append(new JournalEntry.Completed(JOB, completion)).join();
      }
    }
  }

  @Test
  void aJobThatHadNotBegunToCommitFailsAndKeepsTheEarlierOutput() throws IOException {
    assertThat(settle().failure()).isEqualTo(KILLED);
    assertThat(output).hasContent("earlier");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aCommitThatHadBegunIsFinished(boolean renamedAlready) throws IOException {
    journal.append(new JournalEntry.Committing(JOB)).join();
    if (renamedAlready) {
      job.commit();
    }

    assertThat(settle().state()).isEqualTo(JobState.SUCCEEDED);
    assertThat(Driver.source(output).shape().entries()).isEqualTo(100);
  }

  private JobStatus settle() throws IOException {
    JobStatus ending =
        new SameReleaseRecovery(Driver.FILES, staging).endJob(JOB, KILLED).orElseThrow();
    assertThat(output.getParent().toFile().list()).containsExactly("c.npy");
    return ending;
  }
}
