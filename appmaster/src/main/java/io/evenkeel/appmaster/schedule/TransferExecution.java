package io.evenkeel.appmaster.schedule;

import io.evenkeel.common.protocol.Failure;
import java.util.function.BiConsumer;

/**
 * A job whose client submits the tasks and ends it. Only the client knows what has arrived, and it
 * submits the rest to a new master, so no result is journalled.
 */
final class TransferExecution extends JobExecution {
  private boolean finished;

  TransferExecution(
      JobDescriptor descriptor,
      RecoveredState history,
      TransferPool pool,
      Scheduler.Setup setup,
      BiConsumer<JobExecution, Failure> failJob,
      double now) {
    super(descriptor, history, pool, setup, failJob, now);
  }

  void finish() {
    finished = true;
  }

  @Override
  boolean isComplete() {
    return finished;
  }

  @Override
  void record(Attempt attempt, CompletedTask completion) {}

  /** The total grows as the client lists, so progress may fall. */
  @Override
  double nextProgress(double shown, double shareDone) {
    return shareDone;
  }
}
