package io.evenkeel.client.export.transfer;

import io.evenkeel.common.Threads;
import io.evenkeel.common.lease.Lease;
import io.evenkeel.common.lease.LeaseResult;
import io.evenkeel.common.protocol.Failure;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Fetches each lease that the client holds on a thread of its own. One thread drives the pool. */
final class FetchPool implements AutoCloseable {
  private static final int MAX_CONCURRENT_FETCHES = 128;
  private static final int CHECKSUM_THREADS = 8;
  private static final long CLOSE_TIMEOUT_SECONDS = 10;

  private final DataClient client;
  private final BandwidthLimiter limiter;
  private final ExportCounters counters;
  private final ExecutorService threads = Threads.pool("fetch", MAX_CONCURRENT_FETCHES);
  private final ExecutorService checksums = Threads.pool("checksum", CHECKSUM_THREADS);
  private final Semaphore wakeUp;

  /** By lease id. A cancelled fetch stays until its thread has stopped. */
  private final Map<String, Fetch> fetches = new LinkedHashMap<>();

  /** {@code wakeUp} is released whenever a fetch ends. */
  FetchPool(
      DataClient client, BandwidthLimiter limiter, ExportCounters counters, Semaphore wakeUp) {
    this.client = client;
    this.limiter = limiter;
    this.counters = counters;
    this.wakeUp = wakeUp;
  }

  /** Starts the leases that are new, and cancels those that are no longer listed. */
  void update(List<Lease> leases, Map<Long, FileBatch> batches) {
    Set<String> listed = leases.stream().map(Lease::id).collect(Collectors.toSet());
    fetches.values().stream()
        .filter(each -> !listed.contains(each.lease.id()))
        .forEach(Fetch::cancel);
    for (Lease lease : leases) {
      if (!fetches.containsKey(lease.id())) {
        Fetch fetch = new Fetch(lease, batches.get(lease.batchId()));
        List<CompletableFuture<?>> earlier =
            fetches.values().stream()
                .filter(other -> other.overlaps(fetch))
                .<CompletableFuture<?>>map(other -> other.result)
                .toList();
        fetches.put(lease.id(), fetch);
        // A cancelled fetch of the same bytes may still be writing them.
        var unused =
            CompletableFuture.allOf(earlier.toArray(CompletableFuture<?>[]::new))
                .whenCompleteAsync((nothing, thrown) -> fetch.run(), threads);
      }
    }
  }

  /** Returns the results of the fetches that have ended, and reports each one's batch id. */
  List<LeaseResult> collect(LongConsumer onBatchProgress) {
    List<LeaseResult> results = new ArrayList<>();
    for (Iterator<Fetch> each = fetches.values().iterator(); each.hasNext(); ) {
      Fetch fetch = each.next();
      if (fetch.result.isDone()) {
        each.remove();
        results.add(fetch.result.join());
        onBatchProgress.accept(fetch.lease.batchId());
      }
    }
    return results;
  }

  boolean isEmpty() {
    return fetches.isEmpty();
  }

  /** Cancels every fetch, and waits until nothing more is being written. */
  @Override
  public void close() {
    fetches.values().forEach(Fetch::cancel);

    CompletableFuture.allOf(
            fetches.values().stream().map(each -> each.result).toArray(CompletableFuture<?>[]::new))
        .exceptionally(thrown -> null)
        .completeOnTimeout(null, CLOSE_TIMEOUT_SECONDS, TimeUnit.SECONDS)
        .join();
    threads.shutdown();
    checksums.shutdownNow();
  }

  private final class Fetch {
    private final Lease lease;

    /** Null if the batch is already done. */
    private final @Nullable FileBatch batch;

    private final CompletableFuture<LeaseResult> result = new CompletableFuture<>();
    private @Nullable Thread thread;
    private boolean cancelled;

    Fetch(Lease lease, @Nullable FileBatch batch) {
      this.lease = lease;
      this.batch = batch;
    }

    boolean overlaps(Fetch other) {
      return batch != null
          && batch.equals(other.batch)
          && lease.range().overlaps(other.lease.range());
    }

    void run() {
      try {
        result.complete(fetch());
      } catch (InterruptedException e) {
        result.complete(new LeaseResult(lease.id(), 0, Failure.of(e)));
      } catch (RuntimeException | Error e) {
        result.completeExceptionally(e);
      } finally {
        detachThread();
        wakeUp.release();
      }
    }

    synchronized void cancel() {
      if (!cancelled && thread != null) {
        thread.interrupt();
      }
      cancelled = true;
    }

    private LeaseResult fetch() throws InterruptedException {
      attachThread();
      List<FileBatch.Item> missing = batch == null ? List.of() : batch.missing(lease.range());
      if (!missing.isEmpty()) {
        limiter.acquire(FileBatch.length(missing));
      }
      return new RangeFetcher(lease, client, checksums, counters).run(missing);
    }

    private synchronized void attachThread() throws InterruptedException {
      if (cancelled) {
        throw new InterruptedException("The lease was cancelled");
      }
      thread = Thread.currentThread();
    }

    private synchronized void detachThread() {
      thread = null;
    }
  }
}
