package io.evenkeel.appmaster.serve;

import static java.util.Objects.requireNonNull;

import io.evenkeel.appmaster.schedule.LeaseDesk;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.Task;
import io.evenkeel.common.lease.RangeBatch;
import io.evenkeel.common.protocol.WorkerIdentity;
import io.evenkeel.common.serve.Download;
import io.evenkeel.common.serve.Excerpt;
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
final class Placements {
  /** A redirected client comes within this time, or not at all. */
  private static final double RESERVATION_SECONDS = 3;

  private static final double SILENCE_SECONDS = 20;

  /** Later blocks say little about a choice that is made by the loads of this moment. */
  private static final int BLOCKS_CONSIDERED = 16;

  private record Reservation(String lease, String workerId, String path, double madeAt) {}

  /** {@code lease} is null until its worker has registered. */
  private record Held(@Nullable String lease, double heardAt) {}

  private final ServingJob job;
  private final DoubleSupplier clockSeconds;
  private final Consumer<String> onSilent;
  private final Deque<Reservation> reservations = new ArrayDeque<>();
  private final Map<String, Held> byDownload = new HashMap<>();

  /** {@code onSilent} gets the id of a download of which its worker has stopped telling. */
  Placements(ServingJob job, DoubleSupplier clockSeconds, Consumer<String> onSilent) {
    this.job = job;
    this.clockSeconds = clockSeconds;
    this.onSilent = onSilent;
  }

  /**
   * The workers, by their real load with this download. There are none if the certificate leaves
   * one out, because only the relay can then use them all.
   */
  List<WorkerIdentity> rank(Excerpt excerpt) {
    LeaseDesk desk = job.open();
    boolean decoded = ServingJob.isDecoded(excerpt.file());
    List<Task> request =
        excerpt.blocks().stream()
            .limit(BLOCKS_CONSIDERED)
            .flatMap(block -> job.price(decoded, List.of(block)).stream())
            .toList();
    List<WorkerIdentity> workers = desk.rank(request);
    return workers.stream().allMatch(worker -> worker.downloads() != null) ? workers : List.of();
  }

  /** Counts the download before its client comes, or a crowd would all be sent to one worker. */
  Optional<WorkerIdentity> reserve(Excerpt excerpt) {
    Optional<WorkerIdentity> best = rank(excerpt).stream().findFirst();
    best.ifPresent(
        worker ->
            hold(worker.id(), excerpt.length())
                .map(
                    lease ->
                        new Reservation(
                            lease,
                            worker.id(),
                            excerpt.file().path().getPath(),
                            clockSeconds.getAsDouble()))
                .ifPresent(reservations::add));
    return best;
  }

  /** Takes the latest state of a worker's download, which may have begun under another master. */
  void follow(Download download) {
    LeaseDesk desk = job.open();
    Held held = byDownload.remove(download.id());
    String lease = held == null ? null : held.lease();
    if (download.state() != Download.State.ACTIVE) {
      if (lease != null) {
        desk.release(lease, download.sentBytes());
      }
      return;
    }
    if (lease == null) {
      lease = claim(download).orElse(null);
    } else {
      desk.advance(lease, (double) download.sentBytes() / Math.max(1, download.length()));
    }
    byDownload.put(download.id(), new Held(lease, clockSeconds.getAsDouble()));
  }

  void step() {
    double now = clockSeconds.getAsDouble();
    reservations.removeIf(reservation -> now - reservation.madeAt() > RESERVATION_SECONDS);
    for (String id : List.copyOf(byDownload.keySet())) {
      if (now - requireNonNull(byDownload.get(id)).heardAt() > SILENCE_SECONDS) {
        byDownload.remove(id);
        onSilent.accept(id);
      }
    }
    job.desk().ifPresent(this::releaseStrays);
    job.endIfUnused();
  }

  /** Those just given up, and a lost worker's, which the scheduler has leased on another. */
  private void releaseStrays(LeaseDesk desk) {
    Set<@Nullable String> known = new HashSet<>();
    reservations.forEach(reservation -> known.add(reservation.lease()));
    byDownload.values().forEach(held -> known.add(held.lease()));
    desk.leases().stream()
        .filter(lease -> !known.contains(lease.id()))
        .forEach(lease -> desk.release(lease.id(), 0));
  }

  private Optional<String> claim(Download download) {
    String workerId = requireNonNull(download.worker());
    Optional<Reservation> reserved =
        reservations.stream()
            .filter(each -> each.workerId().equals(workerId) && each.path().equals(download.path()))
            .findFirst();
    reserved.ifPresent(reservations::remove);
    return reserved.map(Reservation::lease).or(() -> hold(workerId, download.length()));
  }

  private Optional<String> hold(String workerId, long bytes) {
    LeaseDesk desk = job.open();
    RangeBatch.Block whole = new RangeBatch.Block(new Range(0, Math.max(1, bytes)), List.of());
    return desk.hold(job.price(false, List.of(whole)).get(0), workerId);
  }
}
