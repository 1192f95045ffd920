package io.evenkeel.client.export.transfer;

import java.io.InterruptedIOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.jspecify.annotations.Nullable;

/** The files that are waiting to be fed to the job. It holds the listing back when it is full. */
public final class Backlog {
  private static final int CAPACITY = 32_768;
  private static final int MOST_HOSTS = 32;

  private final BlockingQueue<Delivery> waiting = new LinkedBlockingQueue<>(CAPACITY);
  private volatile boolean complete;

  public void add(Delivery delivery) throws InterruptedIOException {
    try {
      if (delivery.begin()) {
        waiting.put(delivery);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted while listing");
    }
  }

  /** No more files will be added. */
  public void complete() {
    complete = true;
  }

  public boolean isComplete() {
    return complete;
  }

  public boolean isEmpty() {
    return waiting.isEmpty();
  }

  /** Where the waiting files are stored, the host with the most bytes first. */
  public List<String> hosts() {
    Map<String, Long> bytes = new TreeMap<>();
    waiting.forEach(delivery -> Shipment.countByHost(delivery.entry(), bytes));
    return Shipment.largestFirst(bytes, MOST_HOSTS);
  }

  @Nullable Delivery poll() {
    return waiting.poll();
  }
}
