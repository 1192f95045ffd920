package io.evenkeel.transfer.export.fetch;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** An export's counters, warnings and faults. Any fault prevents the commit. Thread-safe. */
public final class ExportCounters {
  private static final int MAX_FAULTS_KEPT = 100;

  /** What is counted. */
  public enum Counter {
    BYTES("bytes"),
    RESUMED_BYTES("resumedBytes"),
    FILES("files"),
    SKIPPED("skipped"),
    NOT_COMPARED("notCompared"),
    FAILED("failed"),
    DELETED("deleted"),
    CHANGED_DIRECTORIES("changedDirectories");

    private final String jsonName;

    Counter(String jsonName) {
      this.jsonName = jsonName;
    }
  }

  private final Consumer<String> warnings;
  private final Map<Counter, Long> counts = new EnumMap<>(Counter.class);
  private final List<String> faults = new ArrayList<>();
  private final Set<String> checksumErrors = new HashSet<>();
  private long totalBytes;
  private long pendingFiles;

  public ExportCounters(Consumer<String> warnings) {
    this.warnings = warnings;
  }

  public void warn(String message) {
    warnings.accept(message);
  }

  public synchronized void add(Counter counter, long count) {
    counts.merge(counter, count, Long::sum);
  }

  public synchronized long count(Counter counter) {
    return counts.getOrDefault(counter, 0L);
  }

  /** The file is pending until {@link #transferSucceeded} or {@link #transferFailed}. */
  public synchronized void transferStarted(long missing, long resumed) {
    pendingFiles++;
    totalBytes += missing;
    add(Counter.RESUMED_BYTES, resumed);
  }

  public synchronized void transferSucceeded(boolean compared) {
    add(Counter.FILES, 1);
    add(Counter.NOT_COMPARED, compared ? 0 : 1);
    transferEnded();
  }

  public synchronized void transferFailed(String file, String reason, long missing) {
    totalBytes -= missing;
    failed(file, reason);
    transferEnded();
  }

  public synchronized void failed(String file, String reason) {
    add(Counter.FAILED, 1);
    fault("Cannot export " + file + ": " + reason + ".");
  }

  public synchronized void directoryChanged(String message) {
    add(Counter.CHANGED_DIRECTORIES, 1);
    fault(message);
  }

  /** Says why a checksum is unavailable, once for each of the first few reasons. */
  public synchronized void warnNotCompared(String file, String error) {
    if (checksumErrors.size() < MAX_FAULTS_KEPT && checksumErrors.add(error)) {
      warn(file + " was not compared with its checksum: " + error + ".");
    }
  }

  public synchronized void awaitPendingFiles() throws InterruptedException {
    while (pendingFiles > 0) {
      wait();
    }
  }

  /** All the bytes that this run has found to send, whether they have arrived or not. */
  public synchronized long totalBytes() {
    return totalBytes;
  }

  public synchronized boolean hasFaults() {
    return !faults.isEmpty();
  }

  /** The first hundred messages. */
  public synchronized List<String> faults() {
    return List.copyOf(faults);
  }

  /** By their names in JSON. */
  public synchronized Map<String, Long> statistics() {
    Map<String, Long> statistics = new LinkedHashMap<>();
    for (Counter counter : Counter.values()) {
      statistics.put(counter.jsonName, count(counter));
    }
    return statistics;
  }

  private void fault(String message) {
    warn(message);
    if (faults.size() < MAX_FAULTS_KEPT) {
      faults.add(message);
    }
  }

  private void transferEnded() {
    if (--pendingFiles == 0) {
      notifyAll();
    }
  }
}
