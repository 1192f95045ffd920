package io.evenkeel.appmaster.schedule;

import io.evenkeel.common.job.Task;
import io.evenkeel.common.lease.ActiveLease;
import io.evenkeel.common.lease.LeaseResult;
import io.evenkeel.common.protocol.Failure;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.DoubleSupplier;

/**
 * A job whose client submits the tasks and ends it. Only the client knows what has arrived, and it
 * submits the rest to a new master, so no result is journalled.
 */
public final class TransferExecution extends JobExecution {
  private final TransferSlotPool pool;
  private final DoubleSupplier clockSeconds;
  private boolean finished;

  TransferExecution(
      JobDescriptor descriptor,
      RecoveredState history,
      TransferSlotPool pool,
      Scheduler.Setup setup,
      BiConsumer<JobExecution, Failure> failJob,
      DoubleSupplier clockSeconds) {
    super(descriptor, history, pool, setup, failJob, clockSeconds.getAsDouble());
    this.pool = pool;
    this.clockSeconds = clockSeconds;
  }

  public void submit(List<Task> added) {
    added.forEach(tasks()::unplace);
  }

  public List<ActiveLease> leases() {
    return pool.leases(tasks());
  }

  /** A result for a lease that has lapsed is ignored. */
  public void acknowledge(LeaseResult result) {
    double now = clockSeconds.getAsDouble();
    pool.find(tasks(), result.lease()).ifPresent(lease -> pool.acknowledge(lease, result, now));
  }

  /** The job commits at the next step, whatever is still queued. */
  public void finish() {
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
