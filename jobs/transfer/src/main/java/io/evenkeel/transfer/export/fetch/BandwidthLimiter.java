package io.evenkeel.transfer.export.fetch;

import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** Limits the rate of a whole job, by delaying each lease in proportion to its bytes. */
public final class BandwidthLimiter {
  private static final long MIN_LEASE_BYTES = 16 << 10;
  private static final int LEASES_PER_SECOND = 8;

  private final double bytesPerSecond;
  private long nextFreeNanos = System.nanoTime();

  public BandwidthLimiter(Optional<Long> bytesPerSecond) {
    this.bytesPerSecond = bytesPerSecond.map(Long::doubleValue).orElse(Double.POSITIVE_INFINITY);
  }

  /** A lease moves at full speed, so it must be small for the rate to be even. */
  long maxLeaseBytes() {
    return Math.max(MIN_LEASE_BYTES, (long) (bytesPerSecond / LEASES_PER_SECOND));
  }

  void acquire(long bytes) throws InterruptedException {
    TimeUnit.NANOSECONDS.sleep(reserve(bytes));
  }

  private synchronized long reserve(long bytes) {
    long now = System.nanoTime();
    long wait = Math.max(0, nextFreeNanos - now) + (long) (bytes * 1e9 / bytesPerSecond);
    nextFreeNanos = now + wait;
    return wait;
  }
}
