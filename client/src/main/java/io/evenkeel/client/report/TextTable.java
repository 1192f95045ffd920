package io.evenkeel.client.report;

import io.evenkeel.common.Quantities;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** Text in aligned columns, with a row for each item. */
public final class TextTable<T> {
  private static final int BAR_WIDTH = 20;

  private final List<T> items;
  private final List<StringBuilder> lines;

  public TextTable(List<T> items) {
    this.items = items;
    this.lines = Stream.generate(StringBuilder::new).limit(items.size() + 1L).toList();
  }

  public TextTable<T> column(String heading, Function<T, Object> value) {
    List<String> cells = new ArrayList<>(List.of(heading));
    items.forEach(item -> cells.add(value.apply(item).toString().replace('\n', ' ')));
    int width = cells.stream().mapToInt(String::length).max().orElse(0) + 2;
    for (int row = 0; row < cells.size(); row++) {
      lines.get(row).append(cells.get(row)).append(" ".repeat(width - cells.get(row).length()));
    }
    return this;
  }

  /** A column of times, and beside it a bar that compares each with the longest. */
  TextTable<T> bars(String heading, ToDoubleFunction<T> seconds) {
    double longest = items.stream().mapToDouble(seconds).reduce(1e-9, Math::max);
    return column(heading, item -> Quantities.seconds(seconds.applyAsDouble(item)))
        .column(
            "",
            item ->
                "#".repeat((int) Math.round(BAR_WIDTH * seconds.applyAsDouble(item) / longest)));
  }

  public List<String> lines() {
    return lines.stream().map(line -> line.toString().stripTrailing()).toList();
  }
}
