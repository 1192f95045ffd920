package io.evenkeel.formats.delimited;

import io.evenkeel.common.Quantities;
import io.evenkeel.formats.delimited.RowReader.Outcome;
import io.evenkeel.formats.spi.TableOptions.Quote;
import io.evenkeel.formats.text.LineException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Decides what the quotes in a record mean. The first lines of a file may hold none, so each record
 * is judged by itself, and is refused if it has two meanings.
 */
final class RecordReader {
  /** A quote that stays open for longer is taken for a stray one. */
  static final int MAX_LINES = 10_000;

  static final int MAX_OPEN_BYTES = 8 << 20;

  private final Dialect dialect;
  private final RowReader preferred;
  private final RowReader other;
  private final RowReader unquoted;

  /** Of a record that is open: how much has been seen, and how many of its lines could be rows. */
  private int openBytes;

  private int openLines;
  private int rowLikeLines;
  private int openColumn;

  /** {@code order} is as {@link RowReader} takes it. */
  RecordReader(TableLayout layout, List<Integer> order) {
    this.dialect = layout.dialect();
    Quote quote = dialect.quote();
    this.preferred = new RowReader(layout, quote, order);
    this.other =
        new RowReader(layout, quote == Quote.DOUBLE ? Quote.BACKSLASH : Quote.DOUBLE, order);
    this.unquoted = new RowReader(layout, Quote.NONE, order);
  }

  /**
   * Reads a line or, if the record is open, the same bytes again with one more line.
   *
   * @return null if the record is open
   */
  @Nullable RowReader read(byte[] bytes, int from, int to) throws LineException {
    if (isOpen()) {
      int lineBreak = from + openBytes;
      boolean crlf = bytes[lineBreak] == '\r' && lineBreak + 1 < to && bytes[lineBreak + 1] == '\n';
      addLine(bytes, lineBreak + (crlf ? 2 : 1), from, to);
      if (!hasQuote(bytes, lineBreak, to)) {
        return null;
      }
    }
    RowReader row = best(bytes, from, to);
    if (row.outcome() == Outcome.OPEN) {
      if (!isOpen()) {
        rowLikeLines = 0;
        openColumn = row.openColumn();
        addLine(bytes, from, from, to);
      }
      return null;
    }
    // After a stray quote, the cell runs on to the next one, and that is the fault to name.
    if (isOpen() && row.outcome() != Outcome.ROW && rowLikeLines > 0) {
      throw unclosed();
    }
    if (row.outcome() == Outcome.ROW && isAmbiguous()) {
      throw new LineException(
          0,
          "an id has two backslashes within quotes, which Spark writes for one. Add --quote"
              + " backslash if they stand for one, or else --quote double.");
    }
    openLines = 0;
    return row;
  }

  boolean isOpen() {
    return openLines > 0;
  }

  /** Whether a line is by itself a row, as a writer that quotes would write it. */
  boolean isWholeRow(byte[] bytes, int from, int to) {
    return best(bytes, from, to).outcome() == Outcome.ROW;
  }

  LineException unclosed() {
    return new LineException(
        openColumn,
        rowLikeLines > 0
            ? "a quote is not closed. If quotes are plain text in this file, add --quote none."
            : "a quote is not closed. Close it or remove it.");
  }

  private RowReader best(byte[] bytes, int from, int to) {
    Outcome first = preferred.read(bytes, from, to);
    boolean otherIsBetter = triesOther() && other.read(bytes, from, to).compareTo(first) < 0;
    return otherIsBetter ? other : preferred;
  }

  private boolean triesOther() {
    return preferred.sawQuotedBackslash() && dialect.quoteBasis() != Dialect.Basis.GIVEN;
  }

  private boolean isAmbiguous() {
    return triesOther()
        && dialect.quoteBasis() == Dialect.Basis.ASSUMED
        && preferred.outcome() == other.outcome()
        && !preferred.hasSameIds(other);
  }

  /** Two stray quotes would otherwise make one cell of all the rows between them. */
  private void addLine(byte[] bytes, int lineStart, int from, int to) throws LineException {
    openBytes = to - from;
    openLines++;
    rowLikeLines += lineStart < to && unquoted.read(bytes, lineStart, to).isRow() ? 1 : 0;
    if (rowLikeLines > 1 && dialect.quoteBasis() != Dialect.Basis.GIVEN) {
      throw new LineException(
          openColumn,
          "a quote is not closed on this line, and the lines that it would enclose look like"
              + " rows. If quotes are plain text in this file, add --quote none. If the cell does"
              + " hold line breaks, add --quote "
              + (dialect.quote() == Quote.BACKSLASH ? "backslash." : "double."));
    }
    if (openLines > MAX_LINES || openBytes > MAX_OPEN_BYTES) {
      throw new LineException(
          openColumn,
          "a quote is not closed within the limit of %s or %s. Close it or remove it."
              .formatted(Quantities.count(MAX_LINES, "line"), Quantities.bytes(MAX_OPEN_BYTES)));
    }
  }

  private static boolean hasQuote(byte[] bytes, int from, int to) {
    for (int at = from; at < to; at++) {
      if (bytes[at] == '"') {
        return true;
      }
    }
    return false;
  }
}
