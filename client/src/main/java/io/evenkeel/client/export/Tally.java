package io.evenkeel.client.export;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** An export's counts, and the faults that it has met. Any thread may use it. */
public final class Tally {
  private static final int MOST_FAULTS_KEPT = 100;

  /** What is counted. */
  public enum Figure {
    BYTES("bytes"),
    RESUMED_BYTES("resumedBytes"),
    FILES("files"),
    SKIPPED("skipped"),
    NOT_COMPARED("notCompared"),
    FAILED("failed"),
    DELETED("deleted"),
    CHANGED_DIRECTORIES("changedDirectories");

    private final String jsonName;

    Figure(String jsonName) {
      this.jsonName = jsonName;
    }
  }

  private final Consumer<String> warnings;
  private final Map<Figure, Long> counts = new EnumMap<>(Figure.class);
  private final List<String> faults = new ArrayList<>();
  private final Set<String> obstacles = new HashSet<>();
  private long wantedBytes;
  private long unsettled;

  public Tally(Consumer<String> warnings) {
    this.warnings = warnings;
  }

  public void warn(String message) {
    warnings.accept(message);
  }

  public synchronized void add(Figure figure, long count) {
    counts.merge(figure, count, Long::sum);
  }

  public synchronized long count(Figure figure) {
    return counts.getOrDefault(figure, 0L);
  }

  /** A file is on its way, and will be settled by {@link #delivered} or {@link #undelivered}. */
  public synchronized void expect(long lacking, long resumed) {
    unsettled++;
    wantedBytes += lacking;
    add(Figure.RESUMED_BYTES, resumed);
  }

  public synchronized void delivered(boolean compared) {
    add(Figure.FILES, 1);
    add(Figure.NOT_COMPARED, compared ? 0 : 1);
    settle();
  }

  public synchronized void undelivered(String file, String reason, long lacking) {
    wantedBytes -= lacking;
    failed(file, reason);
    settle();
  }

  public synchronized void failed(String file, String reason) {
    add(Figure.FAILED, 1);
    fault("Cannot export " + file + ": " + reason + ".");
  }

  public synchronized void changed(String directory) {
    add(Figure.CHANGED_DIRECTORIES, 1);
    fault(directory + " changed during the export. A snapshot of it would hold still.");
  }

  public synchronized void beingWritten(String message) {
    add(Figure.CHANGED_DIRECTORIES, 1);
    fault(message);
  }

  /** Says why a checksum could not be had, once for each of the first few reasons. */
  public synchronized void uncompared(String file, String obstacle) {
    if (obstacles.size() < MOST_FAULTS_KEPT && obstacles.add(obstacle)) {
      warn(file + " was not compared with its checksum: " + obstacle + ".");
    }
  }

  public synchronized void awaitSettled() throws InterruptedException {
    while (unsettled > 0) {
      wait();
    }
  }

  /** All that this run has found to send, whether it has come yet or not. */
  public synchronized long wantedBytes() {
    return wantedBytes;
  }

  /** The first hundred. */
  public synchronized List<String> faults() {
    return List.copyOf(faults);
  }

  /** By their names in JSON. */
  public synchronized Map<String, Long> figures() {
    Map<String, Long> figures = new LinkedHashMap<>();
    for (Figure figure : Figure.values()) {
      figures.put(figure.jsonName, count(figure));
    }
    return figures;
  }

  private void fault(String message) {
    warn(message);
    if (faults.size() < MOST_FAULTS_KEPT) {
      faults.add(message);
    }
  }

  private void settle() {
    if (--unsettled == 0) {
      notifyAll();
    }
  }
}
