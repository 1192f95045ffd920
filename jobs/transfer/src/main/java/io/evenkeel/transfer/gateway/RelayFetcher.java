package io.evenkeel.transfer.gateway;

import static java.util.Objects.requireNonNull;

import io.evenkeel.common.Threads;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.lease.Lease;
import io.evenkeel.common.lease.LeaseResult;
import io.evenkeel.common.lease.LeaseSession;
import io.evenkeel.common.lease.RangeBatch;
import io.evenkeel.common.protocol.Failure;
import io.evenkeel.common.rpc.RpcClient;
import io.evenkeel.common.service.EventLoop;
import io.evenkeel.transfer.download.DownloadException;
import io.evenkeel.transfer.job.ExportJob;
import io.evenkeel.transfer.protocol.DataRoutes;
import io.evenkeel.transfer.protocol.FileRange;
import io.evenkeel.transfer.protocol.SendReport;
import io.evenkeel.transfer.protocol.SendRequest;
import io.evenkeel.transfer.protocol.SendResponseReader;
import io.evenkeel.transfer.source.SourceFile;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;

/**
 * Has the scheduler lease out the chunks that the master relays, and fetches each from its worker
 * as an export does. A lease ends when its bytes are in memory, so a slow client never holds one.
 * Except for {@link #fetch}, only the event loop may use it.
 */
final class RelayFetcher {
  private static final int THREADS = 32;
  private static final int MAX_TRIES = 3;

  /** Time for a lost worker to be replaced. */
  private static final double MAX_WAIT_FOR_A_WORKER_SECONDS = 30;

  private static final class PendingChunk {
    final FileRange range;
    final CompletableFuture<ByteBuffer> bytes = new CompletableFuture<>();
    int tries;

    PendingChunk(FileRange range) {
      this.range = range;
    }
  }

  private final LeaseSession session;
  private final RpcClient workers;
  private final EventLoop loop;
  private final ExecutorService threads = Threads.pool("relay-fetch", THREADS);
  private final Map<Long, PendingChunk> chunksByBatch = new HashMap<>();
  private final Map<String, Future<?>> fetchesByLease = new HashMap<>();
  private long nextBatchId;
  private double leasedAt;

  RelayFetcher(LeaseSession session, RpcClient workers, EventLoop loop) {
    this.session = session;
    this.workers = workers;
    this.loop = loop;
  }

  /** Completes with the bytes once they are checked. Cancelling it drops the chunk. */
  CompletableFuture<ByteBuffer> fetch(SourceFile file, RangeBatch.BlockRange block) {
    Range range = block.range();
    PendingChunk chunk =
        new PendingChunk(new FileRange(file, range.from(), range.length(), false, null));
    loop.execute(
        () -> {
          leasedAt = chunksByBatch.isEmpty() ? loop.seconds() : leasedAt;
          chunksByBatch.put(nextBatchId, chunk);
          session.submit(ExportJob.downloadTask(nextBatchId++, file.decoded(), block));
        });
    return chunk.bytes;
  }

  /** Follows the scheduler's step, which may have granted leases or taken them back. */
  void step() {
    chunksByBatch.values().removeIf(chunk -> chunk.bytes.isDone());
    Set<String> held = new HashSet<>();
    for (Lease lease : session.leases()) {
      PendingChunk chunk = chunksByBatch.get(lease.batchId());
      if (chunk == null) {
        session.release(lease.id(), 0);
        // Only another step fills the slot that this frees.
        loop.execute(() -> {});
      } else {
        held.add(lease.id());
        fetchesByLease.computeIfAbsent(lease.id(), id -> threads.submit(() -> run(lease, chunk)));
      }
    }
    for (String lease : List.copyOf(fetchesByLease.keySet())) {
      if (!held.contains(lease)) {
        requireNonNull(fetchesByLease.remove(lease)).cancel(true);
      }
    }
    if (!held.isEmpty()) {
      leasedAt = loop.seconds();
    } else if (loop.seconds() - leasedAt > MAX_WAIT_FOR_A_WORKER_SECONDS) {
      for (PendingChunk chunk : chunksByBatch.values()) {
        chunk.bytes.completeExceptionally(
            DownloadException.busy("The application has no worker now."));
      }
    }
  }

  private void run(Lease lease, PendingChunk chunk) {
    try {
      ByteBuffer bytes = read(requireNonNull(lease.address()), chunk.range);
      loop.execute(() -> succeed(lease.id(), chunk, bytes));
    } catch (IOException | RuntimeException e) {
      loop.execute(() -> fail(lease.id(), chunk, e));
    }
  }

  /** Throws a {@link DownloadException} if no other worker would do better. */
  private ByteBuffer read(URI worker, FileRange range) throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(Math.toIntExact(range.length()));
    SendRequest request = new SendRequest(List.of(range));
    SendResponseReader response = new SendResponseReader(request, index -> bytes::put);
    workers.call(worker, DataRoutes.SEND, request, response);
    SendReport.Fault fault = response.results().get(0).fault();
    if (fault != null) {
      throw fault.kind() == SendReport.FaultKind.TRANSIENT
          ? new IOException(fault.reason())
          : DownloadException.of(fault);
    }
    return bytes.flip();
  }

  private void succeed(String lease, PendingChunk chunk, ByteBuffer bytes) {
    if (fetchesByLease.remove(lease) != null) {
      session.acknowledge(new LeaseResult(lease, bytes.remaining(), null));
      chunk.bytes.complete(bytes);
    }
  }

  private void fail(String lease, PendingChunk chunk, Exception cause) {
    if (fetchesByLease.remove(lease) == null) {
      return;
    }
    if (cause instanceof DownloadException || ++chunk.tries >= MAX_TRIES) {
      session.release(lease, 0);
      chunk.bytes.completeExceptionally(cause);
    } else {
      var failure = new Failure(Failure.Kind.TRANSIENT, Failure.causeOf(cause), null, null);
      session.acknowledge(new LeaseResult(lease, 0, failure));
    }
  }
}
