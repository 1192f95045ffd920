package io.evenkeel.appmaster.master;

import io.evenkeel.appmaster.schedule.Scheduler;
import io.evenkeel.appmaster.schedule.TransferExecution;
import io.evenkeel.appmaster.status.JobState;
import io.evenkeel.common.lease.Lease;
import io.evenkeel.common.lease.LeaseRequest;
import io.evenkeel.common.lease.LeaseResponse;
import io.evenkeel.common.lease.TransferJob;
import io.evenkeel.common.protocol.Failure;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Carries exchanges between transfer jobs' clients and the scheduler. Only the event loop calls it.
 */
final class LeaseExchange {

  private final Scheduler scheduler;
  private final Map<String, TransferJob> jobs = new HashMap<>();

  LeaseExchange(Scheduler scheduler) {
    this.scheduler = scheduler;
  }

  void add(String jobId, TransferJob job) {
    jobs.put(jobId, job);
  }

  void forget(String jobId) {
    jobs.remove(jobId);
  }

  void receive(LeaseRequest exchange) {
    TransferJob job = jobs.get(exchange.jobId());
    Optional<TransferExecution> leases = scheduler.transfer(exchange.jobId());
    if (job == null || leases.isEmpty()) {
      return;
    }

    if (exchange.epoch() == 0
        || exchange.epoch() == scheduler.masterAttempt()
        || exchange.finished()) {
      leases.get().submit(job.feed(exchange));
      exchange.results().forEach(leases.get()::acknowledge);
    }
    Failure failure = exchange.failure();
    if (exchange.finished() && failure != null) {
      scheduler.abort(exchange.jobId(), JobState.FAILED, failure);
    } else if (exchange.finished()) {
      leases.get().finish();
    }
  }

  LeaseResponse leases(String jobId) {
    TransferJob job = jobs.get(jobId);
    Optional<TransferExecution> leases = scheduler.transfer(jobId);
    if (job == null || leases.isEmpty()) {
      return new LeaseResponse(scheduler.masterAttempt(), List.of(), false);
    }
    List<Lease> granted =
        leases.get().leases().stream()
            .map(
                lease ->
                    new Lease(
                        lease.id(),
                        job.batchId(lease.task()),
                        lease.task().range(),
                        lease.worker().id(),
                        lease.worker().data()))
            .toList();
    return new LeaseResponse(scheduler.masterAttempt(), granted, true);
  }
}
