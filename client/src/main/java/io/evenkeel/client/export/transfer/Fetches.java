package io.evenkeel.client.export.transfer;

import io.evenkeel.client.export.Tally;
import io.evenkeel.client.job.DataClient;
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
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The leases that the client holds, each fetched on a thread of its own. One thread drives it. */
final class Fetches implements AutoCloseable {
  private static final int MOST_AT_ONCE = 128;
  private static final int CHECKSUM_THREADS = 8;
  private static final long CLOSING_SECONDS = 10;

  private final DataClient courier;
  private final Throttle throttle;
  private final Tally tally;
  private final ExecutorService threads = Threads.pool("fetch", MOST_AT_ONCE);
  private final ExecutorService checksums = Threads.pool("checksum", CHECKSUM_THREADS);
  private final Semaphore news;

  /** Until its thread has let go of it, even if the lease has lapsed. */
  private final Map<String, Held> held = new LinkedHashMap<>();

  /** {@code news} is released whenever a fetch ends. */
  Fetches(DataClient courier, Throttle throttle, Tally tally, Semaphore news) {
    this.courier = courier;
    this.throttle = throttle;
    this.tally = tally;
    this.news = news;
  }

  /** Starts on the leases that are new, and gives up those that are no longer listed. */
  void hold(List<Lease> leases, Window window) {
    Set<String> listed = leases.stream().map(Lease::id).collect(Collectors.toSet());
    held.values().stream().filter(each -> !listed.contains(each.lease.id())).forEach(Held::giveUp);
    for (Lease lease : leases) {
      if (!held.containsKey(lease.id())) {
        Shipment shipment = window.shipment(lease.batchId()).orElse(null);
        Held fetch = new Held(lease, shipment);
        List<CompletableFuture<?>> earlier =
            held.values().stream()
                .filter(other -> other.overlaps(fetch))
                .<CompletableFuture<?>>map(other -> other.receipt)
                .toList();
        held.put(lease.id(), fetch);
        // A lapsed lease on the same bytes may not have stopped writing them yet.
        var unused =
            CompletableFuture.allOf(earlier.toArray(CompletableFuture<?>[]::new))
                .whenCompleteAsync((nothing, thrown) -> fetch.run(), threads);
      }
    }
  }

  /** The receipts of the fetches that have ended. Throws what one of them threw. */
  List<LeaseResult> collect(Window window) {
    List<LeaseResult> receipts = new ArrayList<>();
    for (Iterator<Held> each = held.values().iterator(); each.hasNext(); ) {
      Held fetch = each.next();
      if (fetch.receipt.isDone()) {
        each.remove();
        receipts.add(fetch.receipt.join());
        window.review(fetch.lease.batchId());
      }
    }
    return receipts;
  }

  boolean isEmpty() {
    return held.isEmpty();
  }

  /** Gives everything up, and waits until nothing more is being written. */
  @Override
  public void close() {
    held.values().forEach(Held::giveUp);

    CompletableFuture.allOf(
            held.values().stream().map(each -> each.receipt).toArray(CompletableFuture<?>[]::new))
        .exceptionally(thrown -> null)
        .completeOnTimeout(null, CLOSING_SECONDS, TimeUnit.SECONDS)
        .join();
    threads.shutdown();
    checksums.shutdownNow();
  }

  private final class Held {
    private final Lease lease;

    /** Null if nothing of it is wanted any more. */
    private final @Nullable Shipment shipment;

    private final CompletableFuture<LeaseResult> receipt = new CompletableFuture<>();
    private @Nullable Thread thread;
    private boolean givenUp;

    Held(Lease lease, @Nullable Shipment shipment) {
      this.lease = lease;
      this.shipment = shipment;
    }

    boolean overlaps(Held other) {
      return shipment != null
          && shipment.equals(other.shipment)
          && lease.range().overlaps(other.lease.range());
    }

    void run() {
      try {
        receipt.complete(fetch());
      } catch (InterruptedException e) {
        receipt.complete(new LeaseResult(lease.id(), 0, Failure.of(e)));
      } catch (RuntimeException | Error e) {
        receipt.completeExceptionally(e);
      } finally {
        leave();
        news.release();
      }
    }

    synchronized void giveUp() {
      if (!givenUp && thread != null) {
        thread.interrupt();
      }
      givenUp = true;
    }

    private LeaseResult fetch() throws InterruptedException {
      enter();
      List<Shipment.Item> wanted = shipment == null ? List.of() : shipment.wanted(lease.range());
      if (!wanted.isEmpty()) {
        throttle.await(wanted.stream().mapToLong(item -> item.range().length()).sum());
      }
      return new Fetch(lease, courier, checksums, tally).run(wanted);
    }

    private synchronized void enter() throws InterruptedException {
      if (givenUp) {
        throw new InterruptedException("The lease was given up");
      }
      thread = Thread.currentThread();
    }

    private synchronized void leave() {
      thread = null;
    }
  }
}
