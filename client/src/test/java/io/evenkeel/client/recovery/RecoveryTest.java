package io.evenkeel.client.recovery;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.appmaster.balance.TransferWeights;
import io.evenkeel.appmaster.journal.FileJournal;
import io.evenkeel.appmaster.journal.Journal;
import io.evenkeel.appmaster.journal.JournalEntry;
import io.evenkeel.appmaster.journal.MasterLock;
import io.evenkeel.appmaster.master.JobManager;
import io.evenkeel.appmaster.schedule.CompletedTask;
import io.evenkeel.appmaster.schedule.Scheduler;
import io.evenkeel.appmaster.schedule.SchedulerBackend;
import io.evenkeel.appmaster.status.JobState;
import io.evenkeel.common.files.OutputSpec;
import io.evenkeel.common.files.RetryPolicy;
import io.evenkeel.common.job.AcceptedResult;
import io.evenkeel.common.job.JobContext;
import io.evenkeel.common.job.JobRequest;
import io.evenkeel.common.job.JobSubmission;
import io.evenkeel.common.job.JobTypes;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.TaskResult;
import io.evenkeel.common.protocol.Failure;
import io.evenkeel.common.protocol.WorkerIdentity;
import io.evenkeel.common.protocol.WorkerOrders;
import io.evenkeel.common.service.EventLoop;
import io.evenkeel.common.staging.StagingDirectory;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.matrix.generate.GenerateRequest;
import io.evenkeel.matrix.testing.Driver;
import io.evenkeel.shell.command.RunOptions;
import io.evenkeel.shell.job.RunRequest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A new master fails the jobs that it cannot resume, and no others. */
class RecoveryTest {
  private static final String UNPLANNABLE = "job_000000000001";
  private static final String UNREPLAYABLE = "job_000000000002";
  private static final String SOUND = "job_000000000003";

  @TempDir Path directory;
  private StagingDirectory staging;

  @Test
  void aJobThatCannotBePlannedOrReplayedFailsAloneAndIsCleanedUp() throws Exception {
    Path out = Files.createDirectory(directory.resolve("out"));
    staging = new StagingDirectory(Driver.FILES, directory.resolve("staging").toUri());
    staging.fileSystem().mkdirs(staging.journal());
    RunOptions options =
        new RunOptions(directory.resolve("results").toUri(), "run", 0, 0, List.of(), false);
    JobRequest corrupt = new RunRequest("tasks", "AAAA", "", false, options, "results", "", 0);
    JobRequest random =
        new GenerateRequest(
            9, 9, ElementType.FLOAT64, 1, new OutputSpec(out.resolve("d.npy").toUri(), false));
    FileJournal first = journal(1);

    submit(first, UNPLANNABLE, corrupt);
    submit(first, UNREPLAYABLE, random);
    JobTypes.plan(random, context(UNREPLAYABLE)).prepare();
    AcceptedResult stray =
        new AcceptedResult("stray", new Range(0, 1), "attempt_1_1", new TaskResult(0, 0));
    CompletedTask completion =
        new CompletedTask(stray, new WorkerIdentity("w", "host", null, null), 1);
    first.append(new JournalEntry.Completed(UNREPLAYABLE, completion)).join();
    // The journal is given an entry again after a failure, and must count it once.
    submit(
        first,
        SOUND,
        new GenerateRequest(
            9,
            9,
            ElementType.FLOAT64,
            1,
            new OutputSpec(directory.resolve("e.npy").toUri(), false)));
    var done =
        new JournalEntry.Completed(
            SOUND,
            new CompletedTask(
                new AcceptedResult(
                    "generate", new Range(0, 1), "attempt_1_2", new TaskResult(0, 8)),
                completion.worker(),
                1));
    first.append(done).join();
    first.append(done).join();
    assertThat(out.toFile().list()).hasSize(1);

    for (int attempt = 2; attempt <= 3; attempt++) {
      try (EventLoop loop = new EventLoop()) {
        FileJournal journal = journal(attempt);
        var setup =
            Scheduler.Setup.live(1, attempt, Duration.ofDays(1), TransferWeights.even(), loop);
        JobManager master =
            new JobManager(
                new Scheduler(new NoWorkers(), setup),
                loop,
                Driver.SMALL,
                journal,
                Driver.FILES,
                Runnable::run);
        loop.start(master::step);
        loop.await(master.recover(journal.recovered(), id -> Optional.empty()));

        assertThat(master.ending(UNPLANNABLE).get(20, TimeUnit.SECONDS).failure().message())
            .contains("could not be scheduled");
        assertThat(master.ending(UNREPLAYABLE).get(20, TimeUnit.SECONDS).failure().message())
            .contains("stray");
        assertThat(loop.await(master.watch(SOUND, 0)).state()).isEqualTo(JobState.WAITING);
      }
      assertThat(out).isEmptyDirectory();
      assertThat(FileJournal.read(staging.fileSystem(), staging.journal()).jobs())
          .extracting(job -> job.ending().isPresent())
          .containsExactly(true, true, false);
    }
  }

  @Test
  void aProductIsCleanedUpWithoutItsPlan() throws IOException {
    Path a = Files.writeString(directory.resolve("a.csv"), "1,2\n3,4\n");
    JobRequest product = Driver.request(a, a, directory.resolve("c.npy"));
    JobTypes.plan(product, context(SOUND)).prepare();
    assertThat(directory.toFile().list()).hasSize(2);

    JobTypes.of(product).cleanUp(product, context(SOUND));

    assertThat(directory.toFile().list()).containsExactly("a.csv");
  }

  private FileJournal journal(int attempt) throws IOException {
    RetryPolicy retry = Driver.FILES.retryPolicy();
    MasterLock lock = MasterLock.acquire(staging.fileSystem(), staging.journal(), attempt, retry);
    return new FileJournal(lock, retry, 1 << 20, Runnable::run);
  }

  private static void submit(Journal journal, String id, JobRequest request) throws IOException {
    var submission = new JobSubmission(id, request, "entropy", 0.98, 0, 0, 1, null);
    journal.append(new JournalEntry.Submitted(submission, Driver.SMALL, 2, 0)).join();
  }

  private static JobContext context(String jobId) {
    return new JobContext(jobId, Driver.SMALL, 2, Driver.FILES);
  }

  static final class NoWorkers implements SchedulerBackend {
    @Override
    public void send(String workerId, WorkerOrders orders) {}

    @Override
    public void release(String workerId) {}

    @Override
    public void discard(String workerId, Failure cause) {}
  }
}
