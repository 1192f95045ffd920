package io.evenkeel.appmaster.master;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.appmaster.FakeJobType;
import io.evenkeel.appmaster.journal.Journal;
import io.evenkeel.appmaster.journal.JournalEntry;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.job.JobContext;
import io.evenkeel.common.job.JobSubmission;
import io.evenkeel.common.job.JobTypes;
import io.evenkeel.common.settings.WorkerShape;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;

class JournalledLifecycleTest {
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
    JobSubmission job =
        new JobSubmission(
            "job_000000000001", new FakeJobType.Request(1), "entropy", 1, 0, 0, 1, null);
    FileSystems files = new FileSystems(new Configuration(false));
    JobContext context = new JobContext(job.id(), new WorkerShape(1, 1L << 30), 1, files);
    var lifecycle =
        new JournalledLifecycle(
            job,
            JobTypes.plan(job.request(), context),
            CompletableFuture.completedFuture(null),
            journal,
            files,
            Runnable::run);

    assertThat(lifecycle.commit()).isCompletedExceptionally();
    assertThat(lifecycle.flush()).isCompletedExceptionally();
    assertThat(lifecycle.flush()).isCompleted();
    assertThat(lifecycle.flush()).isCompleted();

    JournalEntry entry = new JournalEntry.Committing(job.id());
    assertThat(appended).containsExactly(entry, entry, entry);
  }
}
