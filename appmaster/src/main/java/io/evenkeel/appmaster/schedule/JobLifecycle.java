package io.evenkeel.appmaster.schedule;

import io.evenkeel.appmaster.status.JobStatus;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** The slow steps of one job. They run off the scheduler's thread, in the order of the calls. */
public interface JobLifecycle {
  CompletableFuture<Void> prepare();

  /** Appends a result to the journal, without waiting for it. */
  void record(CompletedTask completion);

  /**
   * Completes when the results recorded so far, and the ending once {@link #close} has completed,
   * would survive the master's death. After a failure, another call tries again.
   */
  CompletableFuture<Void> flush();

  /** Follows each recorded result, once the job has taken note of it. */
  default void deleteObsoleteData() {}

  CompletableFuture<Void> commit();

  /** Cleans up after any ending. The job is reported as ended only afterwards. */
  CompletableFuture<Void> close(JobStatus ending);

  /** For a job that is only simulated, whose every step is over at once. */
  static JobLifecycle inMemory(Consumer<CompletedTask> journal) {
    return new JobLifecycle() {
      @Override
      public CompletableFuture<Void> prepare() {
        return CompletableFuture.completedFuture(null);
      }

      @Override
      public void record(CompletedTask completion) {
        journal.accept(completion);
      }

      @Override
      public CompletableFuture<Void> flush() {
        return prepare();
      }

      @Override
      public CompletableFuture<Void> commit() {
        return prepare();
      }

      @Override
      public CompletableFuture<Void> close(JobStatus ending) {
        return prepare();
      }
    };
  }
}
