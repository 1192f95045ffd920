package io.evenkeel.appmaster.master;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.appmaster.FakeJobType;
import io.evenkeel.appmaster.journal.Journal;
import io.evenkeel.appmaster.journal.JournalEntry;
import io.evenkeel.appmaster.status.JobStatus;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.job.Job;
import io.evenkeel.common.job.JobContext;
import io.evenkeel.common.job.JobSubmission;
import io.evenkeel.common.job.JobTypes;
import io.evenkeel.common.protocol.Failure;
import io.evenkeel.common.settings.WorkerShape;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;

class JournalledLifecycleTest {
  private static final JobSubmission SUBMISSION =
      new JobSubmission(
          "job_000000000001", new FakeJobType.Request(1), "entropy", 1, 0, 0, 1, null);

  @Test
  void resultsArePlannedInOrderOnTheIoThreadsAndBeforeCleaningUp() {
    Deque<Runnable> io = new ArrayDeque<>();
    JournalledLifecycle lifecycle = lifecycle(Journal.none(), io::add);
    List<String> steps = new ArrayList<>();
    for (String result : List.of("first", "second")) {
      var unused =
          lifecycle.plan(
              () -> {
                steps.add(result);
                return List.of();
              });
    }
    var unused =
        lifecycle
            .close(JobStatus.neverStarted("", Failure.fatal("Refused.")))
            .thenRun(() -> steps.add("closed"));
    assertThat(steps).isEmpty();

    // The latest first, so that only the lifecycle can keep the order.
    while (!io.isEmpty()) {
      io.removeLast().run();
    }

    assertThat(steps).containsExactly("first", "second", "closed");
  }

  @Test
  void aFlushRepeatsTheLatestEntryUntilItIsDurableAndNoLonger() {
    List<JournalEntry> appended = new ArrayList<>();
    Journal journal =
        entry -> {
          appended.add(entry);
          return appended.size() < 3
              ? CompletableFuture.failedFuture(new IOException("quota exceeded"))
              : CompletableFuture.completedFuture(null);
        };
    JournalledLifecycle lifecycle = lifecycle(journal, Runnable::run);

    assertThat(lifecycle.commit()).isCompletedExceptionally();
    assertThat(lifecycle.flush()).isCompletedExceptionally();
    assertThat(lifecycle.flush()).isCompleted();
    assertThat(lifecycle.flush()).isCompleted();

    JournalEntry entry = new JournalEntry.Committing(SUBMISSION.id());
    assertThat(appended).containsExactly(entry, entry, entry);
  }

  private static JournalledLifecycle lifecycle(Journal journal, Executor io) {
    FileSystems files = new FileSystems(new Configuration(false));
    JobContext context = new JobContext(SUBMISSION.id(), new WorkerShape(1, 1L << 30), 1, files);
    Job job = JobTypes.plan(SUBMISSION.request(), context);
    return new JournalledLifecycle(
        SUBMISSION, job, CompletableFuture.completedFuture(null), journal, files, io);
  }
}
