package io.evenkeel.appmaster.master;

import io.evenkeel.appmaster.journal.Journal;
import io.evenkeel.appmaster.journal.JournalEntry;
import io.evenkeel.appmaster.journal.LargeRequestStore;
import io.evenkeel.appmaster.schedule.CompletedTask;
import io.evenkeel.appmaster.schedule.JobLifecycle;
import io.evenkeel.appmaster.status.JobStatus;
import io.evenkeel.common.files.CleanUpException;
import io.evenkeel.common.files.Directory;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.files.RetryPolicy;
import io.evenkeel.common.job.Job;
import io.evenkeel.common.job.JobSubmission;
import io.evenkeel.common.job.Task;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Prepares, commits and cleans up a job, each only after the journal has recorded the intent. */
final class JournalledLifecycle implements JobLifecycle {
  private static final Logger LOG = LoggerFactory.getLogger(JournalledLifecycle.class);

  private final JobSubmission submission;
  private final Job job;
  private final Journal journal;
  private final FileSystems fileSystems;
  private final Executor io;

  /** Results go to the journal together, so that the first does not cause a write of its own. */
  private final List<CompletedTask> unflushed = new ArrayList<>();

  private CompletableFuture<Void> last;
  private CompletableFuture<Void> deletions = CompletableFuture.completedFuture(null);
  private CompletableFuture<List<Task>> planning = CompletableFuture.completedFuture(List.of());
  private @Nullable JournalEntry latest;
  private CompletableFuture<Void> durable = CompletableFuture.completedFuture(null);
  private volatile boolean closing;

  /** {@code recorded} completes when the job's submission is in the journal. */
  JournalledLifecycle(
      JobSubmission submission,
      Job job,
      CompletableFuture<Void> recorded,
      Journal journal,
      FileSystems fileSystems,
      Executor io) {
    this.submission = submission;
    this.job = job;
    this.last = recorded;
    this.journal = journal;
    this.fileSystems = fileSystems;
    this.io = io;
  }

  @Override
  public CompletableFuture<Void> prepare() {
    return next(last, job::prepare);
  }

  @Override
  public void record(CompletedTask completion) {
    unflushed.add(completion);
  }

  /**
   * An entry is durable only with all before it, so after a failure only the latest is repeated.
   */
  @Override
  public CompletableFuture<Void> flush() {
    appendResults();
    return latest != null && durable.isCompletedExceptionally() ? append(latest) : durable;
  }

  /** After a call has failed, the job is given no more. */
  @Override
  public CompletableFuture<List<Task>> plan(Supplier<List<Task>> call) {
    if (!job.plansFromResults()) {
      return JobLifecycle.super.plan(call);
    }
    planning = planning.thenApplyAsync(earlier -> call.get(), io);
    return planning;
  }

  @Override
  public void deleteObsoleteData() {
    List<URI> files = job.takeObsoleteFiles();
    if (!files.isEmpty()) {
      // After any failure the files stay until the job is cleaned up.
      deletions =
          CompletableFuture.allOf(deletions, flush())
              .thenRunAsync(() -> delete(files), io)
              .exceptionally(failure -> null);
    }
  }

  @Override
  public CompletableFuture<Void> commit() {
    return next(append(new JournalEntry.Committing(submission.id())), job::commit);
  }

  @Override
  public CompletableFuture<Void> close(JobStatus ending) {
    closing = true;
    CompletableFuture<Void> recorded = append(new JournalEntry.Ended(ending));
    return next(
        CompletableFuture.allOf(last, planning, deletions, recorded).exceptionally(failure -> null),
        () -> {
          cleanUp();
          // Unless the journal has the ending, a new master must plan the job again.
          if (!recorded.isCompletedExceptionally()) {
            forgetJob();
          }
        });
  }

  /** For a job whose last master may have died before it had cleaned up. */
  CompletableFuture<Void> cleanUpAgain() {
    return next(next(last, this::cleanUp), this::forgetJob);
  }

  private void appendResults() {
    for (CompletedTask completion : unflushed) {
      latest = new JournalEntry.Completed(submission.id(), completion);
      durable = journal.append(latest);
    }
    unflushed.clear();
  }

  private CompletableFuture<Void> append(JournalEntry entry) {
    appendResults();
    latest = entry;
    durable = journal.append(entry);
    return durable;
  }

  /** It stops when the job ends, since cleaning up removes the rest in one call. */
  private void delete(List<URI> files) {
    try {
      for (int i = 0; i < files.size() && !closing; i++) {
        URI file = files.get(i);
        Directory.parentOf(fileSystems, file).delete(FileSystems.name(file));
      }
    } catch (IOException e) {
      LOG.warn("Working files of {} stay until it ends", submission.id(), e);
    }
  }

  /** This comes last, since cleaning up needs the request and the results. */
  private void forgetJob() {
    journal.forgetResults(submission.id());
    try {
      new LargeRequestStore(fileSystems).delete(submission.request());
    } catch (IOException e) {
      LOG.warn("The request of {} stays until the application ends", submission.id(), e);
    }
  }

  private void cleanUp() throws IOException {
    try (Closeable uploads = this::deleteUploads) {
      job.cleanUp();
    }
  }

  private void deleteUploads() throws IOException {
    URI uploads = submission.uploads();
    if (uploads != null) {
      try {
        fileSystems.of(uploads).delete(new Path(uploads), true);
      } catch (IOException e) {
        throw new CleanUpException(uploads, e);
      }
    }
  }

  /** A job's steps are safe to repeat, since a new master repeats them too. */
  private CompletableFuture<Void> next(CompletableFuture<Void> ready, RetryPolicy.Step step) {
    last =
        ready.thenRunAsync(
            () -> {
              try {
                fileSystems.retryPolicy().run(step);
              } catch (IOException e) {
                throw new UncheckedIOException(e);
              }
            },
            io);
    return last;
  }
}
