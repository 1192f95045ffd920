package io.evenkeel.bench;

import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

/** The results as a Markdown table, with notes below it. */
public final class Report {
  private static final List<String> HEADINGS =
      List.of("Evenkeel", "Measured", "Against", "Measured", "Ratio", "Target", "Verdict");

  private final PrintStream progress;
  private final List<List<String>> rows = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();
  private final double loadAtStart =
      ManagementFactory.getOperatingSystemMXBean().getSystemLoadAverage();

  Report(PrintStream progress) {
    this.progress = progress;
  }

  public void progress(String message) {
    progress.println(message);
  }

  /** Adds a sample to a figure, and shows it at once. */
  public void record(Measurements figure, double sample) {
    figure.add(sample);
    progress(String.format(Locale.ROOT, "  %s: %.2f", figure.name(), sample));
  }

  public void compare(Measurements ours, Measurements peer, Target target) {
    List<String> row = new ArrayList<>(List.of(ours.name(), ours.text(), peer.name(), peer.text()));
    row.addAll(target.judge(ours.median(), peer.median()));
    rows.add(row);
  }

  public void note(String sentence) {
    notes.add(sentence);
  }

  String text() {
    if (rows.isEmpty() && notes.isEmpty()) {
      return "";
    }
    List<List<String>> table = new ArrayList<>(List.of(HEADINGS));
    table.add(Collections.nCopies(HEADINGS.size(), "---"));
    table.addAll(rows);
    StringBuilder text = new StringBuilder("\n");
    for (List<String> row : rows.isEmpty() ? rows : table) {
      for (int i = 0; i < row.size(); i++) {
        String cell = row.get(i);
        text.append("| ").append(cell).append(" ".repeat(width(table, i) - cell.length() + 1));
      }
      text.append("|\n");
    }
    text.append("\n");
    notes.forEach(note -> text.append(note).append("\n"));
    return text
        + String.format(
            Locale.ROOT,
            "%d processors, with a load average of %.2f at the start.\n",
            Runtime.getRuntime().availableProcessors(),
            loadAtStart);
  }

  private static int width(List<List<String>> table, int column) {
    return table.stream().mapToInt(row -> row.get(column).length()).max().orElseThrow();
  }
}
