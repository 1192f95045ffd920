package io.evenkeel.client.export.transfer;

import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** Holds a whole job to a rate, by making each lease wait for the time that its bytes are worth. */
public final class Throttle {
  private static final long SMALLEST_LEASE_BYTES = 16 << 10;
  private static final int LEASES_PER_SECOND = 8;

  private final double bytesPerSecond;
  private long paidUntilNanos = System.nanoTime();

  public Throttle(Optional<Long> bytesPerSecond) {
    this.bytesPerSecond = bytesPerSecond.map(Long::doubleValue).orElse(Double.POSITIVE_INFINITY);
  }

  /** A lease moves at full speed, so it must be small for the rate to be even. */
  long largestLease() {
    return Math.max(SMALLEST_LEASE_BYTES, (long) (bytesPerSecond / LEASES_PER_SECOND));
  }

  void await(long bytes) throws InterruptedException {
    TimeUnit.NANOSECONDS.sleep(reserve(bytes));
  }

  private synchronized long reserve(long bytes) {
    long now = System.nanoTime();
    long wait = Math.max(0, paidUntilNanos - now) + (long) (bytes * 1e9 / bytesPerSecond);
    paidUntilNanos = now + wait;
    return wait;
  }
}
