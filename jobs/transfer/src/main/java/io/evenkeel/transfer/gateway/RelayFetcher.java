package io.evenkeel.transfer.gateway;

import static java.util.Objects.requireNonNull;

import io.evenkeel.common.job.Task;
import io.evenkeel.common.lease.ActiveLease;
import io.evenkeel.common.lease.LeaseResult;
import io.evenkeel.common.lease.LeaseSession;
import io.evenkeel.common.protocol.Failure;
import io.evenkeel.common.rpc.RpcClient;
import io.evenkeel.common.service.EventLoop;
import io.evenkeel.transfer.download.DownloadException;
import io.evenkeel.transfer.job.ExportJob;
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
 * Has the scheduler lease out the chunks that the master relays, and fetches each from its worker.
 * A lease ends when its bytes are in memory, so a slow client never holds one. Only the event loop
 * may use it.
 */
final class RelayFetcher {

  private static final int MAX_TRIES = 3;

  /** Time for a lost worker to be replaced. */
  private static final double MAX_WAIT_FOR_A_WORKER_SECONDS = 30;

  private static final class PendingChunk {
    final RelayChunk chunk;
    int tries;

    PendingChunk(RelayChunk chunk) {
      this.chunk = chunk;
    }
  }

  private record Fetch(PendingChunk pending, Future<?> thread) {}

  private final LeaseSession session;
  private final RpcClient workers;
  private final ExecutorService threads;
  private final EventLoop loop;
  private final Map<Task, PendingChunk> pending = new LinkedHashMap<>();
  private final Map<String, Fetch> byLease = new HashMap<>();
  private long tasks;
  private double leasedAt;

  RelayFetcher(LeaseSession session, RpcClient workers, ExecutorService threads, EventLoop loop) {
    this.session = session;
    this.workers = workers;
    this.threads = threads;
    this.loop = loop;
  }

  private static DownloadException noWorker() {
    return new DownloadException(
        DownloadException.Kind.BUSY, "The application has no worker now. Try again shortly.");
  }

  void add(RelayChunk chunk) {
    if (pending.isEmpty()) {
      leasedAt = loop.seconds();
    }
    Task task = ExportJob.downloadTask(tasks++, chunk.file(), chunk.block());
    pending.put(task, new PendingChunk(chunk));
    session.submit(task);
  }

  /** Follows the scheduler's step, which may have granted leases or taken them back. */
  void step() {
    pending.values().removeIf(each -> each.chunk.bytes().isDone());

    Set<String> held = new HashSet<>();
    session.leases().forEach(lease -> startFetch(lease, held));
    for (String lease : List.copyOf(byLease.keySet())) {
      if (!held.contains(lease)) {
        requireNonNull(byLease.remove(lease)).thread().cancel(true);
      }
    }
    if (!held.isEmpty()) {
      leasedAt = loop.seconds();
    } else if (loop.seconds() - leasedAt > MAX_WAIT_FOR_A_WORKER_SECONDS) {
      pending.values().forEach(each -> each.chunk.bytes().completeExceptionally(noWorker()));
    }
  }

  private void startFetch(ActiveLease lease, Set<String> held) {
    PendingChunk entry = pending.get(lease.task());
    if (entry == null) {
      session.release(lease.id(), 0);
      // Only another step fills the place that this leaves.
      loop.execute(() -> {});
      return;
    }
    held.add(lease.id());
    byLease.computeIfAbsent(
        lease.id(), id -> new Fetch(entry, threads.submit(() -> fetch(lease, entry))));
  }

  private void fetch(ActiveLease lease, PendingChunk entry) {
    try {
      ByteBuffer bytes = entry.chunk.fetch(workers, requireNonNull(lease.worker().data()));
      loop.execute(() -> succeed(lease.id(), bytes));
    } catch (IOException | RuntimeException e) {
      loop.execute(() -> fail(lease.id(), e));
    }
  }

  private void succeed(String lease, ByteBuffer bytes) {
    Fetch fetch = byLease.remove(lease);
    if (fetch != null) {
      session.acknowledge(new LeaseResult(lease, bytes.remaining(), null));
      fetch.pending().chunk.bytes().complete(bytes);
    }
  }

  private void fail(String lease, Exception cause) {
    Fetch fetch = byLease.remove(lease);
    if (fetch == null) {
      return;
    }
    if (cause instanceof DownloadException || ++fetch.pending().tries >= MAX_TRIES) {
      session.release(lease, 0);
      fetch.pending().chunk.bytes().completeExceptionally(cause);
    } else {
      var failure = new Failure(Failure.Kind.TRANSIENT, Failure.causeOf(cause), null, null);
      session.acknowledge(new LeaseResult(lease, 0, failure));
    }
  }
}
