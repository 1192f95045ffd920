package io.evenkeel.appmaster.schedule;

import io.evenkeel.common.lease.Lease;
import io.evenkeel.common.lease.LeaseRequest;
import io.evenkeel.common.lease.TransferJob;
import io.evenkeel.common.protocol.Failure;
import java.util.List;
import java.util.function.BiConsumer;

/**
 * A job whose client submits the tasks and ends it, through its heartbeats. Only the client knows
 * what has arrived, and it submits the rest to a new master, so no result is journalled.
 */
final class TransferJobExecution extends JobExecution {
  private final TransferJob job;
  private final TransferSlotPool pool;
  private final long epoch;
  private boolean finished;

  TransferJobExecution(
      JobDescriptor descriptor,
      RecoveredState recovered,
      TransferSlotPool pool,
      Scheduler.Setup setup,
      BiConsumer<JobExecution, Failure> failJob,
      double now) {
    super(descriptor, recovered, pool, setup, failJob, now);
    this.job = (TransferJob) descriptor.job();
    this.pool = pool;
    this.epoch = setup.masterAttempt();
  }

  /** A finished job commits at the next step, whatever is still queued. */
  void onHeartbeat(LeaseRequest request, double now) {
    if (request.epoch() == 0 || request.epoch() == epoch || request.finished()) {
      job.onHeartbeat(request).forEach(tasks()::unassign);
      request.results().forEach(result -> pool.acknowledge(tasks(), result, now));
    }
    Failure failure = request.failure();
    if (request.finished() && failure != null) {
      fail(failure);
    } else if (request.finished()) {
      finished = true;
    }
  }

  List<Lease> leases() {
    return pool.leases(tasks());
  }

  @Override
  boolean isComplete() {
    return finished;
  }

  @Override
  void record(Attempt attempt, CompletedTask completion) {}
}
