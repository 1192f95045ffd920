package io.evenkeel.appmaster.master;

import io.evenkeel.appmaster.export.ExportJob;
import io.evenkeel.appmaster.schedule.LeaseDesk;
import io.evenkeel.appmaster.schedule.Scheduler;
import io.evenkeel.common.control.JobState;
import io.evenkeel.common.lease.Exchange;
import io.evenkeel.common.lease.Lease;
import io.evenkeel.common.lease.Leases;
import io.evenkeel.common.protocol.Failure;
import io.evenkeel.common.protocol.LiveClock;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Carries exchanges between exporting clients and the scheduler. Only the event loop calls it. */
final class Exports {
  /** A client calls every second, so one that is silent for this long has gone. */
  private static final Duration SILENCE = Duration.ofSeconds(60);

  private static final class Client {
    final ExportJob job;
    double heardAt = LiveClock.seconds();

    Client(ExportJob job) {
      this.job = job;
    }
  }

  private final Scheduler scheduler;
  private final Map<String, Client> clients = new HashMap<>();

  Exports(Scheduler scheduler) {
    this.scheduler = scheduler;
  }

  void add(String jobId, ExportJob job) {
    clients.put(jobId, new Client(job));
  }

  void receive(Exchange exchange) {
    Client client = clients.get(exchange.jobId());
    Optional<LeaseDesk> desk = scheduler.leaseDesk(exchange.jobId());
    if (client == null || desk.isEmpty()) {
      return;
    }
    client.heardAt = LiveClock.seconds();
    if (exchange.epoch() == 0
        || exchange.epoch() == scheduler.masterAttempt()
        || exchange.finished()) {
      desk.get().add(client.job.feed(exchange));
      exchange.receipts().forEach(desk.get()::settle);
    }
    Failure failure = exchange.failure();
    if (exchange.finished() && failure != null) {
      scheduler.abort(exchange.jobId(), JobState.FAILED, failure);
    } else if (exchange.finished()) {
      desk.get().finish();
    }
  }

  Leases leases(String jobId) {
    Optional<LeaseDesk> desk = scheduler.leaseDesk(jobId);
    List<Lease> leases =
        desk.map(LeaseDesk::leases).orElse(List.of()).stream().map(ExportJob::lease).toList();
    return new Leases(scheduler.masterAttempt(), leases, desk.isPresent());
  }

  void dropVanishedClients() {
    clients.keySet().removeIf(id -> scheduler.leaseDesk(id).isEmpty());
    clients.forEach(
        (id, client) -> {
          if (LiveClock.seconds() - client.heardAt > SILENCE.toSeconds()) {
            scheduler.abort(
                id,
                JobState.FAILED,
                Failure.fatal(
                    "The export's client was silent for "
                        + SILENCE.toSeconds()
                        + " s. Run the same command to continue."));
          }
        });
  }
}
