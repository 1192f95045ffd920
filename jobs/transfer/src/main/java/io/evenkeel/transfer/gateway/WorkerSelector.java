package io.evenkeel.transfer.gateway;

import static java.util.Objects.requireNonNull;

import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.Task;
import io.evenkeel.common.lease.LeaseSession;
import io.evenkeel.common.lease.RangeBatch;
import io.evenkeel.common.protocol.WorkerIdentity;
import io.evenkeel.common.service.EventLoop;
import io.evenkeel.transfer.download.Download;
import io.evenkeel.transfer.download.ResponseBody;
import io.evenkeel.transfer.job.ExportJob;
import java.net.URI;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the workers to which clients are redirected, and holds a lease on a worker for each
 * download that it is sending, so that the download counts in its load. Its state belongs to the
 * event loop, which calls {@link #step}. Other threads call the rest.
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
  private final EventLoop loop;
  private final Deque<Reservation> reservations = new ArrayDeque<>();
  private final Map<String, TrackedDownload> byDownload = new HashMap<>();
  private long nextBatchId;

  WorkerSelector(LeaseSession session, EventLoop loop) {
    this.session = session;
    this.loop = loop;
  }

  /** The workers' download ports, by their real load with this body. */
  List<URI> rank(ResponseBody body) {
    return loop.await(loop.ask(() -> rankWorkers(body))).stream()
        .map(worker -> requireNonNull(worker.publicAddress()))
        .toList();
  }

  /** The best port. The load is reserved at once, or a burst of clients would all be sent there. */
  Optional<URI> reserve(ResponseBody body) {
    return loop.await(loop.ask(() -> reserveBest(body))).map(WorkerIdentity::publicAddress);
  }

  /** Takes the latest states of downloads, which may have begun under another master. */
  void track(List<Download> downloads) {
    loop.execute(
        () -> downloads.stream().filter(each -> each.worker() != null).forEach(this::update));
  }

  /** Returns the ids of the downloads that their workers have stopped reporting. */
  List<String> step() {
    double now = loop.seconds();
    reservations.removeIf(reservation -> now - reservation.madeAt() > RESERVATION_SECONDS);
    List<String> silent =
        byDownload.keySet().stream()
            .filter(id -> now - requireNonNull(byDownload.get(id)).reportedAt() > SILENCE_SECONDS)
            .toList();
    silent.forEach(byDownload::remove);

    // Release those just given up, and a lost worker's, which the scheduler has leased on another.
    Set<@Nullable String> known = new HashSet<>();
    reservations.forEach(reservation -> known.add(reservation.lease()));
    byDownload.values().forEach(tracked -> known.add(tracked.lease()));
    session.leases().stream()
        .filter(lease -> !known.contains(lease.id()))
        .forEach(lease -> session.release(lease.id(), 0));
    return silent;
  }

  /** None if the certificate leaves one out, because only the relay can then use them all. */
  private List<WorkerIdentity> rankWorkers(ResponseBody body) {
    List<Task> request =
        body.blocks().stream()
            .limit(BLOCKS_CONSIDERED)
            .map(block -> ExportJob.downloadTask(0, body.file().decoded(), block))
            .toList();
    List<WorkerIdentity> workers = session.rank(request);
    return workers.stream().allMatch(worker -> worker.publicAddress() != null)
        ? workers
        : List.of();
  }

  private Optional<WorkerIdentity> reserveBest(ResponseBody body) {
    Optional<WorkerIdentity> best = rankWorkers(body).stream().findFirst();
    if (best.isPresent()) {
      String workerId = best.get().id();
      String path = body.file().path().getPath();
      lease(workerId, body.length())
          .ifPresent(id -> reservations.add(new Reservation(id, workerId, path, loop.seconds())));
    }
    return best;
  }

  private void update(Download download) {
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
    byDownload.put(download.id(), new TrackedDownload(lease, loop.seconds()));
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
    var anywhere = new RangeBatch.BlockRange(new Range(0, Math.max(1, bytes)), List.of());
    return session.leaseOn(workerId, ExportJob.downloadTask(nextBatchId++, false, anywhere));
  }
}
