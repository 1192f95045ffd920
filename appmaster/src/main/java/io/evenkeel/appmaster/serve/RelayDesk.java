package io.evenkeel.appmaster.serve;

import static java.util.Objects.requireNonNull;

import io.evenkeel.appmaster.master.EventLoop;
import io.evenkeel.appmaster.schedule.LeaseDesk;
import io.evenkeel.common.job.Task;
import io.evenkeel.common.lease.LeaseResult;
import io.evenkeel.common.protocol.Failure;
import io.evenkeel.common.wire.Refusal;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;

/**
 * Has the scheduler lease out the pieces that the master relays, and fetches each from its worker.
 * A lease ends when its bytes are in memory, so a slow client never holds one. Only the event loop
 * may use it.
 */
final class RelayDesk {
  /** Fewer than would fail the job, which every download shares. */
  private static final int MOST_TRIES = 3;

  /** Time for a lost worker to be replaced. */
  private static final double LONGEST_WAIT_FOR_A_WORKER_SECONDS = 30;

  private static final class Wanted {
    final Piece piece;
    int tries;

    Wanted(Piece piece) {
      this.piece = piece;
    }
  }

  private record Fetch(Wanted wanted, Future<?> thread) {}

  private final ServingJob job;
  private final Piece.Courier courier;
  private final ExecutorService threads;
  private final EventLoop loop;
  private final Map<Task, Wanted> wanted = new LinkedHashMap<>();
  private final Map<String, Fetch> byLease = new HashMap<>();
  private double leasedAt;

  RelayDesk(ServingJob job, Piece.Courier courier, ExecutorService threads, EventLoop loop) {
    this.job = job;
    this.courier = courier;
    this.threads = threads;
    this.loop = loop;
  }

  private static Refusal noWorker() {
    return new Refusal(Refusal.Kind.BUSY, "The application has no worker now. Try again shortly.");
  }

  void add(Piece piece) {
    if (wanted.isEmpty()) {
      leasedAt = loop.seconds();
    }
    LeaseDesk desk = open();
    Task task = job.price(ServingJob.isDecoded(piece.file()), List.of(piece.block())).get(0);
    wanted.put(task, new Wanted(piece));
    desk.add(List.of(task));
  }

  /** Follows the scheduler's step, which may have granted leases or taken them back. */
  void step() {
    wanted.values().removeIf(each -> each.piece.bytes().isDone());
    if (wanted.isEmpty()) {
      job.endIfUnused();
    } else {
      open();
    }
    Set<String> held = new HashSet<>();
    job.desk().ifPresent(desk -> desk.leases().forEach(lease -> act(desk, lease, held)));
    for (String lease : List.copyOf(byLease.keySet())) {
      if (!held.contains(lease)) {
        requireNonNull(byLease.remove(lease)).thread().cancel(true);
      }
    }
    if (!held.isEmpty()) {
      leasedAt = loop.seconds();
    } else if (loop.seconds() - leasedAt > LONGEST_WAIT_FOR_A_WORKER_SECONDS) {
      wanted.values().forEach(each -> each.piece.bytes().completeExceptionally(noWorker()));
    }
  }

  /** Workers that are lost with the same piece can fail the job. The next takes all its pieces. */
  private LeaseDesk open() {
    boolean ended = job.desk().isEmpty();
    LeaseDesk desk = job.open();
    if (ended) {
      desk.add(List.copyOf(wanted.keySet()));
    }
    return desk;
  }

  private void act(LeaseDesk desk, LeaseDesk.Granted lease, Set<String> held) {
    Wanted want = wanted.get(lease.task());
    if (want == null) {
      desk.release(lease.id(), 0);
      // Only another step fills the place that this leaves.
      loop.execute(() -> {});
      return;
    }
    held.add(lease.id());
    byLease.computeIfAbsent(
        lease.id(), id -> new Fetch(want, threads.submit(() -> fetch(lease, want))));
  }

  private void fetch(LeaseDesk.Granted lease, Wanted want) {
    try {
      ByteBuffer bytes = want.piece.fetch(courier, requireNonNull(lease.worker().data()));
      loop.execute(() -> succeed(lease.id(), bytes));
    } catch (IOException | RuntimeException e) {
      loop.execute(() -> fail(lease.id(), e));
    }
  }

  private void succeed(String lease, ByteBuffer bytes) {
    Fetch fetch = byLease.remove(lease);
    if (fetch != null) {
      job.desk().ifPresent(desk -> desk.settle(new LeaseResult(lease, bytes.remaining(), null)));
      fetch.wanted().piece.bytes().complete(bytes);
    }
  }

  private void fail(String lease, Exception cause) {
    Fetch fetch = byLease.remove(lease);
    if (fetch == null) {
      return;
    }
    if (cause instanceof Refusal || ++fetch.wanted().tries >= MOST_TRIES) {
      job.desk().ifPresent(desk -> desk.release(lease, 0));
      fetch.wanted().piece.bytes().completeExceptionally(cause);
    } else {
      var failure = new Failure(Failure.Kind.TRANSIENT, Failure.causeOf(cause), null, null);
      job.desk().ifPresent(desk -> desk.settle(new LeaseResult(lease, 0, failure)));
    }
  }
}
