package io.evenkeel.transfer.gateway;

import static java.util.Objects.requireNonNull;

import io.evenkeel.common.job.Task;
import io.evenkeel.common.lease.LeaseSession;
import io.evenkeel.common.protocol.WorkerIdentity;
import io.evenkeel.transfer.download.Download;
import io.evenkeel.transfer.download.ResponseBody;
import io.evenkeel.transfer.job.ExportJob;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.DoubleSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the workers to which clients are sent, and holds a lease on a worker for each download
 * that it is sending, so that the download counts in its load. Only the event loop may use it.
 */
final class WorkerSelector {
  /** A redirected client comes within this time, or not at all. */
  private static final double RESERVATION_SECONDS = 3;

  private static final double SILENCE_SECONDS = 20;

  /** Later blocks say little about a choice that is made by the loads of this moment. */
  private static final int BLOCKS_CONSIDERED = 16;

  private record Reservation(String lease, String workerId, String path, double madeAt) {}

  /** {@code lease} is null until its worker has registered. */
  private record TrackedDownload(@Nullable String lease, double reportedAt) {}

  private final LeaseSession session;
  private final DoubleSupplier clockSeconds;
  private final Consumer<String> onSilent;
  private final Deque<Reservation> reservations = new ArrayDeque<>();
  private final Map<String, TrackedDownload> byDownload = new HashMap<>();
  private long tasks;

  /** {@code onSilent} gets the id of a download of which its worker has stopped telling. */
  WorkerSelector(LeaseSession session, DoubleSupplier clockSeconds, Consumer<String> onSilent) {
    this.session = session;
    this.clockSeconds = clockSeconds;
    this.onSilent = onSilent;
  }

  /**
   * The workers, by their real load with this download. There are none if the certificate leaves
   * one out, because only the relay can then use them all.
   */
  List<WorkerIdentity> rank(ResponseBody body) {

    List<Task> request =
        body.blocks().stream()
            .limit(BLOCKS_CONSIDERED)
            .map(block -> ExportJob.downloadTask(0, body.file(), block))
            .toList();
    List<WorkerIdentity> workers = session.rank(request);
    return workers.stream().allMatch(worker -> worker.publicAddress() != null)
        ? workers
        : List.of();
  }

  /** Counts the download before its client comes, or a crowd would all be sent to one worker. */
  Optional<WorkerIdentity> reserve(ResponseBody body) {
    Optional<WorkerIdentity> best = rank(body).stream().findFirst();
    best.ifPresent(
        worker ->
            lease(worker.id(), body.length())
                .map(
                    lease ->
                        new Reservation(
                            lease,
                            worker.id(),
                            body.file().path().getPath(),
                            clockSeconds.getAsDouble()))
                .ifPresent(reservations::add));
    return best;
  }

  /** Takes the latest state of a worker's download, which may have begun under another master. */
  void track(Download download) {
    TrackedDownload tracked = byDownload.remove(download.id());
    String lease = tracked == null ? null : tracked.lease();
    if (download.state() != Download.State.ACTIVE) {
      if (lease != null) {
        session.release(lease, download.sentBytes());
      }
      return;
    }
    if (lease == null) {
      lease = claim(download).orElse(null);
    } else {
      session.reportProgress(lease, (double) download.sentBytes() / Math.max(1, download.length()));
    }
    byDownload.put(download.id(), new TrackedDownload(lease, clockSeconds.getAsDouble()));
  }

  void step() {
    double now = clockSeconds.getAsDouble();
    reservations.removeIf(reservation -> now - reservation.madeAt() > RESERVATION_SECONDS);
    for (String id : List.copyOf(byDownload.keySet())) {
      if (now - requireNonNull(byDownload.get(id)).reportedAt() > SILENCE_SECONDS) {
        byDownload.remove(id);
        onSilent.accept(id);
      }
    }
    releaseUnknownLeases();
  }

  /** Those just given up, and a lost worker's, which the scheduler has leased on another. */
  private void releaseUnknownLeases() {
    Set<@Nullable String> known = new HashSet<>();
    reservations.forEach(reservation -> known.add(reservation.lease()));
    byDownload.values().forEach(tracked -> known.add(tracked.lease()));
    session.leases().stream()
        .filter(lease -> !known.contains(lease.id()))
        .forEach(lease -> session.release(lease.id(), 0));
  }

  private Optional<String> claim(Download download) {
    String workerId = requireNonNull(download.worker());
    Optional<Reservation> reserved =
        reservations.stream()
            .filter(each -> each.workerId().equals(workerId) && each.path().equals(download.path()))
            .findFirst();
    reserved.ifPresent(reservations::remove);
    return reserved.map(Reservation::lease).or(() -> lease(workerId, download.length()));
  }

  private Optional<String> lease(String workerId, long bytes) {
    return session.leaseOn(workerId, ExportJob.downloadTask(tasks++, bytes));
  }
}
