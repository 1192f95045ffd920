package io.evenkeel.appmaster.simulate;

import io.evenkeel.appmaster.FakeTransferJob;
import io.evenkeel.appmaster.schedule.TransferExecution;
import io.evenkeel.common.job.Job;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.Task;
import io.evenkeel.common.lease.ActiveLease;
import io.evenkeel.common.lease.LeaseResult;
import io.evenkeel.common.protocol.Failure;
import io.evenkeel.common.protocol.WorkerIdentity;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** An export's client. It submits its missing ranges to each master, and fetches what is leased. */
final class SimulatedExport {
  private static final double POLL_SECONDS = 1;

  /** Decides whether a worker refuses a transfer. */
  interface Transfers {
    Optional<Failure> refusal(WorkerIdentity worker);
  }

  private final String jobId;
  private final SimulatedCluster cluster;
  private final List<Task> files;
  private final TrueCost cost;
  private final Transfers transfers;
  private final List<Task> received = new ArrayList<>();
  private final Set<String> requested = new HashSet<>();
  private final Map<String, LeaseResult> results = new HashMap<>();
  private boolean fed;

  SimulatedExport(
      String jobId,
      SimulatedCluster cluster,
      List<Task> files,
      TrueCost cost,
      Transfers transfers) {
    this.jobId = jobId;
    this.cluster = cluster;
    this.files = files;
    this.cost = cost;
    this.transfers = transfers;
    cluster.after(0, this::poll);
  }

  /** The job for a master that knows nothing of the export yet. */
  Job newJob() {
    fed = false;
    return new FakeTransferJob();
  }

  boolean isFed() {
    return fed;
  }

  Map<String, List<Range>> received() {
    Map<String, List<Range>> ranges = new HashMap<>();
    for (Task task : received) {
      ranges.computeIfAbsent(task.stage().name(), stage -> new ArrayList<>()).add(task.range());
    }
    return ranges;
  }

  private void poll() {
    cluster.callMaster(() -> cluster.scheduler().transfer(jobId).ifPresent(this::exchange));
    cluster.after(POLL_SECONDS, this::poll);
  }

  private void exchange(TransferExecution leases) {
    if (!fed) {
      fed = true;
      leases.submit(missing());
    }
    for (ActiveLease lease : leases.leases()) {
      LeaseResult result = results.remove(lease.id());
      if (result != null) {
        if (result.failure() == null) {
          received.add(lease.task());
        }
        leases.acknowledge(result);
      } else if (requested.add(lease.id())) {
        fetch(lease);
      }
    }
    if (missing().isEmpty()) {
      leases.finish();
    }
  }

  /** A transfer from a worker that has died stalls, until its lease lapses. */
  private void fetch(ActiveLease lease) {
    Task task = lease.task();
    Failure refusal = transfers.refusal(lease.worker()).orElse(null);
    cluster.after(
        refusal == null ? cost.of(task.stage().name(), task.range()) : 0,
        () -> {
          if (cluster.livingWorkers().contains(lease.worker().id())) {
            long bytes = refusal == null ? task.range().length() : 0;
            results.put(lease.id(), new LeaseResult(lease.id(), bytes, refusal));
          }
        });
  }

  private List<Task> missing() {
    Map<String, List<Range>> have = received();
    List<Task> missing = new ArrayList<>();
    for (Task file : files) {
      List<Range> parts = have.getOrDefault(file.stage().name(), new ArrayList<>());
      parts.sort(Comparator.comparingLong(Range::from));
      long next = 0;
      for (Range part : parts) {
        if (part.from() > next) {
          missing.add(file.slice(next, part.from()));
        }
        next = part.to();
      }
      if (next < file.range().to()) {
        missing.add(file.slice(next, file.range().to()));
      }
    }
    return missing;
  }
}
