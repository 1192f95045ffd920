package io.evenkeel.client.report;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Rows of text in aligned columns. */
public final class Table {
  private static final int BAR_WIDTH = 20;
  private final List<List<String>> rows = new ArrayList<>();

  public Table(String... headings) {
    row((Object[]) headings);
  }

  public void row(Object... cells) {
    rows.add(Arrays.stream(cells).map(cell -> cell.toString().replace('\n', ' ')).toList());
  }

  public List<String> lines() {
    int[] widths = new int[rows.get(0).size()];
    for (List<String> row : rows) {
      Arrays.setAll(widths, column -> Math.max(widths[column], row.get(column).length()));
    }
    return rows.stream().map(row -> line(row, widths)).toList();
  }

  private static String line(List<String> row, int[] widths) {
    StringBuilder line = new StringBuilder();
    for (int column = 0; column < widths.length; column++) {
      line.append(row.get(column))
          .append(" ".repeat(widths[column] + 2 - row.get(column).length()));
    }
    return line.toString().stripTrailing();
  }

  /** A cell that shows a value beside the largest in its column. */
  public static String bar(double value, double largest) {
    return "#".repeat((int) Math.round(BAR_WIDTH * value / Math.max(largest, 1e-9)));
  }
}
