package io.evenkeel.client.cli;

import io.evenkeel.client.job.ClientListener;
import io.evenkeel.common.MonotonicClock;
import io.evenkeel.common.Quantities;
import io.evenkeel.transfer.export.Exporter;
import io.evenkeel.transfer.export.fetch.ExportCounters;
import io.evenkeel.transfer.export.fetch.ExportCounters.Counter;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Locale;

/** An export's progress: a bar on a terminal, and plain lines anywhere else. */
final class ExportProgress implements ClientListener.Progress<Exporter> {
  private static final int BAR_WIDTH = 20;
  private static final double REDRAW_SECONDS = 0.2;
  private static final double MIN_GAP_SECONDS = 1;
  private static final double MAX_GAP_SECONDS = 60;

  /** The rate is that of about the last so many seconds. */
  private static final double RATE_SECONDS = 10;

  private record Sample(double seconds, long bytes) {}

  private final Console console;

  private final boolean terminal;
  private final Deque<Sample> samples = new ArrayDeque<>();
  private double shownAt = MonotonicClock.seconds();
  private int shownTenth = -1;

  ExportProgress(Console console) throws IOException {
    this.console = console;

    this.terminal = console.isTerminal();
  }

  @Override
  public void show(Exporter exporter) {
    ExportCounters counters = exporter.counters();
    boolean listed = exporter.isListed();
    Sample now = new Sample(MonotonicClock.seconds(), counters.count(Counter.BYTES));
    // The wait for the first worker is no part of the rate.
    while (!samples.isEmpty()
        && (now.bytes() == 0
            || (samples.size() > 1
                && now.seconds() - samples.getFirst().seconds() > RATE_SECONDS))) {
      samples.removeFirst();
    }
    samples.add(now);
    long total = Math.max(1, counters.totalBytes());
    double share = Math.min(1, (double) now.bytes() / total);
    int tenth = (int) (share * 10);
    double gap = now.seconds() - shownAt;
    if (terminal && gap >= REDRAW_SECONDS) {
      int filled = (int) (share * BAR_WIDTH);
      String bar = "[" + "=".repeat(filled) + " ".repeat(BAR_WIDTH - filled) + "] ";
      console.redraw(bar + text(now, share, total, listed));
      shownAt = now.seconds();
    } else if (!terminal && gap >= (tenth > shownTenth ? MIN_GAP_SECONDS : MAX_GAP_SECONDS)) {
      console.say(text(now, share, total, listed));
      shownAt = now.seconds();
      shownTenth = tenth;
    }
  }

  @Override
  public void close() {
    if (terminal) {
      console.redraw("");
    }
  }

  private String text(Sample now, double share, long total, boolean listed) {
    Sample first = samples.getFirst();
    double rate = (now.bytes() - first.bytes()) / Math.max(1e-3, now.seconds() - first.seconds());
    String outlook =
        rate == 0
            ? "waiting for workers"
            : Quantities.bytes((long) rate)
                + "/s, "
                + (listed
                    ? Quantities.seconds(Math.max(0, total - now.bytes()) / rate) + " left"
                    : "still listing");
    return String.format(
        Locale.ROOT, "%3d%% of %s, %s", (int) (share * 100), Quantities.bytes(total), outlook);
  }
}
