package io.evenkeel.formats.delimited;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.evenkeel.formats.spi.TableOptions.Quote;
import io.evenkeel.formats.text.LineException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Watches the rows that are read for what their owner may not have meant. */
final class RowWarnings {
  private enum Kind {
    TOTAL,
    HEADER_AS_ROW,
    PADDED_ID,
    QUOTED_ID
  }

  private final Dialect dialect;
  private final boolean hasIds;
  private final boolean watchesTotals;
  private final CellScanner cells;

  /** The first of each kind. */
  private final Map<Kind, String> warnings = new EnumMap<>(Kind.class);

  private String file = "";
  private byte[] lastId = new byte[0];
  private String lastLabel = "";
  private boolean paddingIsJudged;

  RowWarnings(TableLayout layout) {
    this.dialect = layout.dialect();
    this.hasIds = layout.cells().hasIds();
    this.cells = new CellScanner(dialect, dialect.quote());
    this.watchesTotals = layout.cells().values() > 0;
  }

  void beginFile(String name) {
    file = name;
    lastId = new byte[0];
    lastLabel = "";
  }

  void row(RowReader row, byte[] bytes, int from, int to) {
    lastLabel =
        mayBeginWithTotal(bytes, from, to) && cells.reset(bytes, from, to).next()
            ? cells.text()
            : "";
    if (!hasIds) {
      return;
    }
    lastId = row.rowId();
    if (row.hasPaddedId() && !paddingIsJudged) {
      paddingIsJudged = true;
      judgePadding(bytes, from, to);
    }
    boolean keptQuotes = lastId.length > 2 && lastId[0] == '"' && lastId[lastId.length - 1] == '"';
    if (keptQuotes
        && dialect.quote() == Quote.NONE
        && dialect.quoteBasis() != Dialect.Basis.GIVEN) {
      warnings.computeIfAbsent(
          Kind.QUOTED_ID,
          kind ->
              "The id %s in %s keeps its quotes. If they only enclose it, add --quote double, or --quote backslash for Spark's."
                  .formatted(quotedId(), file));
    }
  }

  void headerAsRow(byte[] bytes, int from, int to) {
    warnings.computeIfAbsent(
        Kind.HEADER_AS_ROW,
        kind ->
            "The line %s recurs within %s, where it is read as data. If it is a header there too, remove it."
                .formatted(LineException.quote(bytes, from, to), file));
  }

  void endFile() {
    String label = CellFaults.isTotal(lastLabel) ? lastLabel : new String(lastId, UTF_8);
    if (watchesTotals && CellFaults.isTotal(label)) {
      warnings.putIfAbsent(
          Kind.TOTAL,
          "The last row of %s is named '%s', but is read as data. If it sums the others, remove that line."
              .formatted(file, label));
    }
  }

  List<String> list() {
    return List.copyOf(warnings.values());
  }

  /** Where other cells are padded too, the spaces only align the table. */
  private void judgePadding(byte[] bytes, int from, int to) {
    int padded = 0;
    for (cells.reset(bytes, from, to); cells.next(); ) {
      padded += cells.isPadded() ? 1 : 0;
    }
    if (padded == 1) {
      warnings.put(
          Kind.PADDED_ID,
          "The id %s in %s is read without the spaces around it. To keep such spaces, save the ids in quotes."
              .formatted(quotedId(), file));
    }
  }

  private String quotedId() {
    return LineException.quote(lastId, 0, lastId.length);
  }

  /** Spares most rows the making of a string. */
  private static boolean mayBeginWithTotal(byte[] bytes, int from, int to) {
    int first = from < to && bytes[from] == '"' ? from + 1 : from;
    int letter = first < to ? bytes[first] | 0x20 : 0;
    return letter == 't' || letter == 's' || letter == 'g';
  }
}
