package io.evenkeel.common.service;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;

/** Counts one worker's transfers, for its load reports. Any thread may use it. */
public final class TrafficCounter {
  private final AtomicInteger connections = new AtomicInteger();
  private final LongAdder bytes = new LongAdder();

  public void opened() {
    connections.incrementAndGet();
  }

  public void closed() {
    connections.decrementAndGet();
  }

  public void sent(long count) {
    bytes.add(count);
  }

  public int connections() {
    return connections.get();
  }

  public long bytes() {
    return bytes.sum();
  }
}
