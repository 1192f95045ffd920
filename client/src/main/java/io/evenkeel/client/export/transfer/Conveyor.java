package io.evenkeel.client.export.transfer;

import io.evenkeel.client.export.Tally;
import io.evenkeel.client.job.DataClient;
import io.evenkeel.client.job.RunningJob;
import io.evenkeel.common.lease.LeaseRequest;
import io.evenkeel.common.lease.LeaseResponse;
import io.evenkeel.common.lease.LeaseResult;
import io.evenkeel.common.lease.RangeBatch;
import io.evenkeel.common.protocol.Failure;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** The client's side of a running export job: parcels and receipts go in, and leases come out. */
public final class Conveyor {
  /** Short enough that a slow worker's last lease is soon over, and little is lost with one. */
  private static final long LARGEST_LEASE_BYTES = 16 << 20;

  /** Small enough that many workers can fill the buffer of an ordered output at once. */
  private static final long LARGEST_ORDERED_LEASE_BYTES = 2 << 20;

  private static final long BUSY_POLL_MILLIS = 100;
  private static final long IDLE_POLL_MILLIS = 20;

  private final Window window;
  private final Throttle throttle;
  private final Tally tally;
  private final Semaphore news;
  private long epoch;

  /** {@code news} is released by whoever makes room in the intake. */
  public Conveyor(Backlog backlog, Intake intake, Throttle throttle, Tally tally, Semaphore news) {
    long largest = intake.ordered() ? LARGEST_ORDERED_LEASE_BYTES : LARGEST_LEASE_BYTES;
    this.window = new Window(backlog, intake, Math.min(largest, throttle.largestLease()));
    this.throttle = throttle;
    this.tally = tally;
    this.news = news;
  }

  /**
   * Carries bytes until the export has its verdict, and ends the job with that. Returns early if
   * the job ends by itself.
   *
   * @param verdict the export's failure, if it has one
   * @param turn is run between exchanges, and may throw to stop the transfer
   */
  public void run(RunningJob job, CompletableFuture<Optional<Failure>> verdict, Runnable turn)
      throws IOException {
    // The courier needs a master to be up, and this call waits for one.
    LeaseResponse leases = job.exchange(exchange(job, List.of(), List.of()));
    if (!leases.open()) {
      return;
    }
    epoch = leases.epoch();
    Optional<Failure> failure;
    List<LeaseResult> last = List.of();
    try (DataClient courier = job.openDataClient();
        Fetches fetches = new Fetches(courier, throttle, tally, news)) {
      try {
        if (!carry(job, fetches, verdict, turn)) {
          return;
        }
        failure = verdict.join();
        fetches.close();
        last = fetches.collect(window).stream().filter(each -> each.failure() == null).toList();
      } catch (CompletionException e) {
        failure = Optional.of(Failure.of(e));
      }
    }
    job.exchange(
        new LeaseRequest(
            job.id(),
            epoch,
            List.of(),
            last,
            tally.wantedBytes(),
            tally.figures(),
            true,
            failure.orElse(null)));
  }

  /** False if the job ended first. */
  private boolean carry(
      RunningJob job, Fetches fetches, CompletableFuture<?> verdict, Runnable turn)
      throws IOException {
    var unused = verdict.whenComplete((result, thrown) -> news.release());
    while (!verdict.isDone()) {
      turn.run();
      news.drainPermits();
      List<LeaseResult> receipts = fetches.collect(window);
      LeaseResponse leases = job.exchange(exchange(job, window.advance(), receipts));
      while (leases.open() && leases.epoch() != epoch) {
        epoch = leases.epoch();
        fetches.hold(List.of(), window);
        leases = job.exchange(exchange(job, window.again(), List.of()));
      }
      if (!leases.open()) {
        return false;
      }
      fetches.hold(leases.leases(), window);
      awaitNews(fetches.isEmpty() ? IDLE_POLL_MILLIS : BUSY_POLL_MILLIS);
    }
    return true;
  }

  private LeaseRequest exchange(
      RunningJob job, List<RangeBatch> parcels, List<LeaseResult> receipts) {
    return new LeaseRequest(
        job.id(), epoch, parcels, receipts, tally.wantedBytes(), tally.figures(), false, null);
  }

  private void awaitNews(long millis) throws InterruptedIOException {
    try {
      var unused = news.tryAcquire(millis, TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted while exporting");
    }
  }
}
