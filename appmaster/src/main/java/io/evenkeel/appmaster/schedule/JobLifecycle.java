package io.evenkeel.appmaster.schedule;

import io.evenkeel.common.control.JobStatus;
import java.util.concurrent.CompletableFuture;

/** The slow steps of one job. They run off the scheduler's thread, in the order of the calls. */
public interface JobLifecycle {
  CompletableFuture<Void> prepare();

  void record(Completion completion);

  CompletableFuture<Void> commit();

  /** Cleans up after any ending. The job is reported as ended only afterwards. */
  CompletableFuture<Void> close(JobStatus ending);
}
