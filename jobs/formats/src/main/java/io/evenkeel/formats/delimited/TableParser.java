package io.evenkeel.formats.delimited;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.evenkeel.common.Quantities;
import io.evenkeel.formats.spi.BatchBuilder;
import io.evenkeel.formats.text.LineException;
import io.evenkeel.formats.text.LineParser;
import io.evenkeel.formats.text.NumberScanner;
import java.io.IOException;
import java.util.regex.Pattern;

/** Reads the rows of a CSV or TSV file. */
final class TableParser implements LineParser {
  private static final String TYPOGRAPHIC_MINUS = "\u2212";
  private static final Pattern ONE_MARK = Pattern.compile("[-+]?\\d*[.,]\\d+([eE][-+]?\\d+)?");
  private static final Pattern GROUPED =
      Pattern.compile("[-+]?\\d{1,3}([.,' \\u00a0\\u202f]\\d{3}){1,9}([.,]\\d*)?");
  private static final Pattern COMPLEX = Pattern.compile("\\(?[-+\\d.eE]*\\d\\.?[ij]\\)?");

  private final TableLayout layout;
  private final BatchBuilder batch;
  private final long[] headerLines;
  private final NumberScanner numbers;
  private final CellScanner cells;
  private long rows;
  private long emptyRows;

  TableParser(TableLayout layout, BatchBuilder batch) {
    this.layout = layout;
    this.batch = batch;
    this.headerLines = layout.headerLines().stream().mapToLong(Long::longValue).toArray();
    this.numbers = new NumberScanner(layout.decimalMark(), false);
    this.cells = new CellScanner(layout.delimiter());
  }

  @Override
  public void parse(byte[] bytes, int from, int to, long offset) throws IOException, LineException {
    if (isBlank(bytes, from, to) || repeatsHeader(bytes, from, to, offset)) {
      return;
    }
    int width = layout.cells();
    int indexCells = layout.indexCells();
    int idCell = layout.idCell();
    char delimiter = layout.delimiter();
    // Where the comma is both, only quotes tell where a number ends.
    boolean bare = delimiter != layout.decimalMark();
    int at = from;
    for (int cell = 0; cell < width; cell++) {
      boolean data = cell >= indexCells && cell != idCell;
      int stop = data && bare ? numbers.scan(bytes, at, to) : NumberScanner.NO_NUMBER;
      if (stop == to || (stop != NumberScanner.NO_NUMBER && bytes[stop] == delimiter)) {
        batch.value(numbers.value());
        at = stop + 1;
      } else {
        at = parseCell(bytes, at, to, cell, data);
      }
    }
    if (at <= to) {
      checkRest(bytes, at, to);
    }
    rows++;
  }

  @Override
  public long records() {
    return rows;
  }

  @Override
  public long emptyRows() {
    return emptyRows;
  }

  /** Reads a cell that is not a bare number, and returns where the next begins. */
  private int parseCell(byte[] bytes, int at, int to, int cell, boolean data)
      throws IOException, LineException {
    if (!cells.reset(bytes, at, to).next() || (layout.delimiter() == ' ' && isPastLast(to))) {
      throw ragged(cell, cell + 1);
    }
    if (cells.isUnclosed()) {
      throw new LineException(
          cell + 1, "a quote is not closed on this line. A cell of data cannot span lines.");
    }
    if (data) {
      batch.value(number(bytes, cell + 1));
    } else if (cell == layout.idCell()) {
      batch.id(id(cell + 1));
    }
    return cells.position();
  }

  private boolean isPastLast(int to) {
    return cells.isEmpty() && cells.from() == to;
  }

  private double number(byte[] bytes, int column) throws LineException {
    if (cells.trim().isEmpty()) {
      throw new LineException(
          column, "the cell is empty. Fill it in, with nan if the value is missing.");
    }
    if (numbers.scan(bytes, cells.from(), cells.to()) == cells.to()) {
      return numbers.value();
    }
    String text = cells.text();
    byte[] plain = text.replace(TYPOGRAPHIC_MINUS, "-").getBytes(UTF_8);
    if (numbers.scan(plain, 0, plain.length) == plain.length) {
      return numbers.value();
    }
    throw new LineException(
        column,
        LineException.quote(bytes, cells.from(), cells.to()) + " " + diagnose(text, column));
  }

  private String diagnose(String text, int column) {
    if (ONE_MARK.matcher(text).matches()) {
      boolean comma = layout.decimalMark() == ',';
      return "has a %s, but this file is read with decimal %ss. Use one mark throughout, with no thousands separators, and name it with --decimal."
          .formatted(comma ? "point" : "comma", comma ? "comma" : "point");
    }
    if (GROUPED.matcher(text).matches()) {
      return "has a thousands separator. Save the numbers without one.";
    }
    if (text.length() < 100 && COMPLEX.matcher(text).matches()) {
      return "is a complex number. Save the real and imaginary parts as two matrices.";
    }
    if (RowProfile.meansMissing(text)) {
      return "is not a number. Write nan for a missing value.";
    }
    return "is not a number. Correct it or remove the column."
        + (layout.hasIds() ? "" : " If the column names the rows, add --id-column " + column + ".");
  }

  private byte[] id(int column) throws LineException {
    if (cells.isEmpty()) {
      throw new LineException(column, "the row's id is empty. Fill it in.");
    }
    if (cells.to() - cells.from() > TableLayout.MAX_ID_BYTES) {
      throw new LineException(
          column,
          "the row's id is longer than the limit of %s. Shorten it."
              .formatted(Quantities.count(TableLayout.MAX_ID_BYTES, "byte")));
    }
    return cells.content();
  }

  /** Spreadsheets pad rows with empty cells. */
  private void checkRest(byte[] bytes, int at, int to) throws LineException {
    int filled = 0;
    cells.reset(bytes, at, to);
    for (int count = 1; cells.next(); count++) {
      filled = cells.isEmpty() ? filled : count;
    }
    if (filled > 0) {
      throw ragged(layout.cells() + filled, layout.cells() + 1);
    }
  }

  private LineException ragged(int found, int column) {
    return new LineException(
        column,
        "this row has %s, but the table has %s. Give every row the same number."
            .formatted(
                Quantities.count(found, "cell"), Quantities.count(layout.cells(), "column")));
  }

  private boolean isBlank(byte[] bytes, int from, int to) {
    if (from < to && (NumberScanner.isDigit(bytes[from]) || bytes[from] == '-')) {
      return false;
    }
    int count = 0;
    for (cells.reset(bytes, from, to); cells.next(); count++) {
      if (!cells.isEmpty()) {
        return false;
      }
    }
    emptyRows += count > 1 ? 1 : 0;
    // A lone "" is how pandas writes a missing value in a single column.
    return count > 1 || !cells.isQuoted();
  }

  /** A header of numbers could also be a row, so it counts only at the top of a part. */
  private boolean repeatsHeader(byte[] bytes, int from, int to, long offset) {
    for (long line : headerLines) {
      if (line >>> Integer.SIZE == to - from && line == TableLayout.fingerprint(bytes, from, to)) {
        cells.reset(bytes, from, to).next();
        return offset < layout.headerBytes()
            || numbers.scan(bytes, cells.from(), cells.to()) != cells.to();
      }
    }
    return false;
  }
}
