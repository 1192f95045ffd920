package io.evenkeel.transfer.export.fetch;

import io.evenkeel.common.Threads;
import io.evenkeel.common.lease.Lease;
import io.evenkeel.common.lease.LeaseResult;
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
  private final Map<String, RangeFetcher> fetches = new LinkedHashMap<>();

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
        .filter(each -> !listed.contains(each.lease().id()))
        .forEach(RangeFetcher::cancel);
    for (Lease lease : leases) {
      if (!fetches.containsKey(lease.id())) {
        RangeFetcher fetch =
            new RangeFetcher(lease, batches.get(lease.batchId()), client, checksums, counters);
        var unused = fetch.result().whenComplete((result, thrown) -> wakeUp.release());
        List<CompletableFuture<?>> earlier =
            fetches.values().stream()
                .filter(other -> other.overlaps(fetch))
                .<CompletableFuture<?>>map(other -> other.result())
                .toList();
        fetches.put(lease.id(), fetch);
        // A cancelled fetch of the same bytes may still be writing them.
        var unusedStart =
            CompletableFuture.allOf(earlier.toArray(CompletableFuture<?>[]::new))
                .whenCompleteAsync((nothing, thrown) -> fetch.run(limiter), threads);
      }
    }
  }

  /** Returns the results of the fetches that have ended, and reports each one's batch id. */
  List<LeaseResult> collect(LongConsumer onBatchProgress) {
    List<LeaseResult> results = new ArrayList<>();
    for (Iterator<RangeFetcher> each = fetches.values().iterator(); each.hasNext(); ) {
      RangeFetcher fetch = each.next();
      if (fetch.result().isDone()) {
        each.remove();
        results.add(fetch.result().join());
        onBatchProgress.accept(fetch.lease().batchId());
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
    fetches.values().forEach(RangeFetcher::cancel);

    CompletableFuture.allOf(
            fetches.values().stream()
                .map(each -> each.result())
                .toArray(CompletableFuture<?>[]::new))
        .exceptionally(thrown -> null)
        .completeOnTimeout(null, CLOSE_TIMEOUT_SECONDS, TimeUnit.SECONDS)
        .join();
    threads.shutdown();
    checksums.shutdownNow();
  }
}
