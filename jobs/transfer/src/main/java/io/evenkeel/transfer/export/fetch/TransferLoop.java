package io.evenkeel.transfer.export.fetch;

import io.evenkeel.common.lease.LeaseRequest;
import io.evenkeel.common.lease.LeaseResponse;
import io.evenkeel.common.lease.LeaseResult;
import io.evenkeel.common.lease.RangeBatch;
import io.evenkeel.common.protocol.Failure;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.LongPredicate;

/**
 * The client's heartbeat loop. Each round submits new batches and the results of finished leases to
 * the master, and starts to fetch the leases that come back.
 */
public final class TransferLoop {
  /** In files or blocks: enough for the balancer to see far ahead. */
  private static final int MAX_SUBMITTED_WEIGHT = 8192;

  private static final long BUSY_POLL_MILLIS = 100;
  private static final long IDLE_POLL_MILLIS = 20;

  private final LeaseClient job;
  private final BatchQueue queue;
  private final LongPredicate outputHasRoom;
  private final BandwidthLimiter limiter;
  private final ExportCounters counters;
  private final Semaphore wakeUp;

  /** The batches that the master has and that still miss bytes, by id. */
  private final NavigableMap<Long, FileBatch> submitted = new TreeMap<>();

  private int submittedWeight;
  private long submittedBytes;
  private long nextBatchId;
  private long epoch;

  /**
   * Creates a loop that has yet to run.
   *
   * @param outputHasRoom whether another batch may follow so many bytes of batches
   * @param wakeUp is released to start the next round early
   */
  public TransferLoop(
      LeaseClient job,
      BatchQueue queue,
      LongPredicate outputHasRoom,
      BandwidthLimiter limiter,
      ExportCounters counters,
      Semaphore wakeUp) {
    this.job = job;
    this.queue = queue;
    this.outputHasRoom = outputHasRoom;
    this.limiter = limiter;
    this.counters = counters;
    this.wakeUp = wakeUp;
  }

  /**
   * Runs until the export has an outcome, and ends the job with it. Returns early if the job ends
   * by itself.
   *
   * @param outcome the export's failure, if it has one
   * @param onRound runs before each round, and may throw to stop the transfer
   */
  public void run(CompletableFuture<Optional<Failure>> outcome, Runnable onRound)
      throws IOException {
    // The data client needs a master to be up, and this call waits for one.
    LeaseResponse first = heartbeat(List.of(), List.of());
    if (!first.open()) {
      return;
    }
    epoch = first.epoch();
    Optional<Failure> failure;
    List<LeaseResult> lastResults = List.of();
    try (DataClient client = job.openDataClient();
        FetchPool fetches = new FetchPool(client, limiter, counters, wakeUp)) {
      try {
        var unused = outcome.whenComplete((result, thrown) -> wakeUp.release());
        while (!outcome.isDone()) {
          onRound.run();
          if (!runRound(fetches)) {
            return;
          }
        }
        failure = outcome.join();
        fetches.close();
        lastResults =
            fetches.collect(this::removeIfDone).stream()
                .filter(each -> each.failure() == null)
                .toList();
      } catch (CompletionException e) {
        failure = Optional.of(Failure.of(e));
      }
    }
    job.exchange(
        new LeaseRequest(
            job.id(),
            epoch,
            List.of(),
            lastResults,
            counters.totalBytes(),
            counters.statistics(),
            true,
            failure.orElse(null)));
  }

  /** False if the job has ended. */
  private boolean runRound(FetchPool fetches) throws IOException {
    wakeUp.drainPermits();
    List<LeaseResult> results = fetches.collect(this::removeIfDone);
    LeaseResponse response = heartbeat(takeNewBatches(), results);
    while (response.open() && response.epoch() != epoch) {
      epoch = response.epoch();
      fetches.update(List.of(), submitted);
      response = heartbeat(resubmitAll(), List.of());
    }
    if (!response.open()) {
      return false;
    }
    fetches.update(response.leases(), submitted);
    try {
      long millis = fetches.isEmpty() ? IDLE_POLL_MILLIS : BUSY_POLL_MILLIS;
      var unused = wakeUp.tryAcquire(millis, TimeUnit.MILLISECONDS);
      return true;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted while exporting");
    }
  }

  private LeaseResponse heartbeat(List<RangeBatch> batches, List<LeaseResult> results)
      throws IOException {
    return job.exchange(
        new LeaseRequest(
            job.id(),
            epoch,
            batches,
            results,
            counters.totalBytes(),
            counters.statistics(),
            false,
            null));
  }

  private List<RangeBatch> takeNewBatches() {
    List<RangeBatch> batches = new ArrayList<>();
    while (submittedWeight < MAX_SUBMITTED_WEIGHT && outputHasRoom.test(submittedBytes)) {
      Optional<FileBatch> next = queue.poll(submitted.isEmpty());
      if (next.isEmpty()) {
        break;
      }
      submittedBytes += next.get().length();
      submit(next.get(), batches);
    }
    return batches;
  }

  /** A new master knows none of the batches. */
  private List<RangeBatch> resubmitAll() {
    List<FileBatch> unfinished = List.copyOf(submitted.values());
    submitted.clear();
    submittedWeight = 0;
    List<RangeBatch> batches = new ArrayList<>();
    unfinished.forEach(batch -> submit(batch, batches));
    return batches;
  }

  private void submit(FileBatch batch, List<RangeBatch> batches) {
    if (!batch.isDone()) {
      submitted.put(nextBatchId, batch);
      submittedWeight += batch.weight();
      batches.add(batch.toRangeBatch(nextBatchId++));
    }
  }

  private void removeIfDone(long batchId) {
    FileBatch batch = submitted.get(batchId);
    if (batch != null && batch.isDone()) {
      submitted.remove(batchId);
      submittedWeight -= batch.weight();
    }
  }
}
