package io.evenkeel.formats.delimited;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.evenkeel.common.Quantities;
import io.evenkeel.formats.matrix.IdType;
import io.evenkeel.formats.spi.TableOptions.Missing;
import io.evenkeel.formats.spi.TableOptions.Quote;
import io.evenkeel.formats.text.LineException;
import io.evenkeel.formats.text.NumberScanner;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a row in one way of quoting, and holds it until the next. */
final class RowReader {
  /** From the best sign that this way of quoting is the file's to the worst. */
  enum Outcome {
    ROW,
    /** A quoted cell goes on in the next line. */
    OPEN,
    ROW_WITH_STRAY_QUOTE,
    FAULT;

    boolean isRow() {
      return this == ROW || this == ROW_WITH_STRAY_QUOTE;
    }
  }

  private static final int IGNORED = -1;
  private static final int ROW_ID = -2;
  private static final int COLUMN_ID = -3;
  private static final int VECTOR = -4;
  private static final String TYPOGRAPHIC_MINUS = "\u2212";
  private static final String NO_BREAK_SPACE = "\u00a0";

  private final Dialect dialect;
  private final CellScanner cells;
  private final NumberScanner numbers;
  private final VectorScanner vectors = new VectorScanner();
  private final double standIn;

  /** For each cell, its place among the values or another role. */
  private final int[] roles;

  /** For each cell of data, how many from there on fill neighbouring values. */
  private final int[] runs;

  private final double[] values;
  private byte[] rowId = new byte[0];
  private byte[] columnId = new byte[0];
  private Outcome outcome = Outcome.FAULT;
  private @Nullable LineException fault;
  private int rowStart;
  private int rowEnd;
  private int column;
  private int missingColumn;
  private int missingIdColumn;
  private boolean paddedId;

  /** {@code order} has this file's cell for each of the layout's, or is empty if they agree. */
  RowReader(TableLayout layout, Quote quote, List<Integer> order) {
    this.dialect = layout.dialect();
    this.cells = new CellScanner(dialect, quote);
    this.numbers = new NumberScanner(dialect.decimalMark(), false);
    this.standIn = layout.missing() == Missing.ZERO ? 0 : Double.NaN;
    this.values = new double[layout.cells().values()];
    int[] declared = roles(layout.cells());
    this.roles = declared.clone();
    for (int cell = 0; cell < order.size(); cell++) {
      roles[order.get(cell)] = declared[cell];
    }
    this.runs = new int[roles.length];
    for (int cell = roles.length - 1; cell >= 0; cell--) {
      runs[cell] =
          cell + 1 < roles.length && roles[cell + 1] == roles[cell] + 1 ? runs[cell + 1] + 1 : 1;
    }
  }

  Outcome read(byte[] bytes, int from, int to) {
    cells.reset(bytes, from, to);
    rowStart = from;
    rowEnd = to;
    fault = null;
    missingColumn = 0;
    missingIdColumn = 0;
    paddedId = false;
    try {
      outcome = readCells(bytes, from, to);
    } catch (LineException e) {
      fault = e;
      outcome = Outcome.FAULT;
    }
    return outcome;
  }

  Outcome outcome() {
    return outcome;
  }

  double[] values() {
    return values;
  }

  byte[] rowId() {
    return rowId;
  }

  byte[] columnId() {
    return columnId;
  }

  @Nullable LineException fault() {
    return fault;
  }

  /** The cell that is open, counting from 1. */
  int openColumn() {
    return column;
  }

  /** The first cell of data with a missing value, counting from 1, or 0. */
  int missingColumn() {
    return missingColumn;
  }

  /** The same for an id. */
  int missingIdColumn() {
    return missingIdColumn;
  }

  boolean hasPaddedId() {
    return paddedId;
  }

  boolean sawQuotedBackslash() {
    return cells.sawQuotedBackslash();
  }

  boolean hasSameIds(RowReader other) {
    return Arrays.equals(rowId, other.rowId) && Arrays.equals(columnId, other.columnId);
  }

  private Outcome readCells(byte[] bytes, int from, int to) throws LineException {
    char delimiter = dialect.delimiter();
    // Where the comma is both, only quotes tell where a number ends.
    boolean bare = delimiter != dialect.decimalMark();
    int at = from;
    for (int cell = 0; cell < roles.length; ) {
      int role = roles[cell];
      int count =
          role >= 0 && bare
              ? numbers.scanRun(bytes, at, to, delimiter, values, role, role + runs[cell]) - role
              : 0;
      if (count > 0) {
        cell += count;
        at = numbers.end() + 1;
      } else if (readCell(bytes, at, to, cell++)) {
        at = cells.position();
      } else {
        return Outcome.OPEN;
      }
    }
    if (at <= to) {
      checkRest(at);
    }
    return cells.sawStrayQuote() ? Outcome.ROW_WITH_STRAY_QUOTE : Outcome.ROW;
  }

  /** Reads a cell that is not a bare number, unless its quote is still open. */
  private boolean readCell(byte[] bytes, int at, int to, int cell) throws LineException {
    int role = roles[cell];
    column = cell + 1;
    boolean found = cells.next(at, role == ROW_ID || role == COLUMN_ID);
    if (!found || (dialect.delimiter() == ' ' && cell > 0 && cells.from() == to)) {
      throw ragged(cell, column);
    }
    if (cells.isUnclosed()) {
      return false;
    }
    switch (role) {
      case IGNORED -> {}
      case ROW_ID -> rowId = id(bytes);
      case COLUMN_ID -> columnId = id(bytes);
      case VECTOR -> readVector(bytes);
      default -> values[role] = number(bytes);
    }
    return true;
  }

  private double number(byte[] bytes) throws LineException {
    if (numbers.scan(bytes, cells.trim().from(), cells.to()) == cells.to()) {
      return numbers.value();
    }
    String text = cells.text();
    if (CellKind.isBoolean(text)) {
      return Boolean.parseBoolean(text) ? 1 : 0;
    }
    if (CellKind.isMissing(text)) {
      noteMissing();
      return standIn;
    }
    byte[] plain =
        text.replace(TYPOGRAPHIC_MINUS, "-").replace(NO_BREAK_SPACE, " ").strip().getBytes(UTF_8);
    if (numbers.scan(plain, 0, plain.length) == plain.length) {
      return numbers.value();
    }
    List<String> row =
        new CellScanner(dialect, dialect.quote()).reset(bytes, rowStart, rowEnd).texts();
    throw faultyCell(bytes, CellFaults.ofNumber(text, dialect, row));
  }

  private void readVector(byte[] bytes) throws LineException {
    int length = vectors.scan(bytes, cells.trim().from(), cells.to(), standIn);
    if (length == values.length) {
      System.arraycopy(vectors.values(), 0, values, 0, length);
      if (vectors.lacksElement()) {
        noteMissing();
      }
    } else if (CellKind.isMissing(cells.text())) {
      Arrays.fill(values, standIn);
      noteMissing();
    } else {
      throw faultyCell(bytes, CellFaults.ofVector(cells.text(), length, values.length));
    }
  }

  /**
   * NA and NULL stay text here, since they can name a country or a word. So does anything in
   * quotes.
   */
  private byte[] id(byte[] bytes) throws LineException {
    int from = cells.from();
    boolean hiveNull = cells.to() - from == 2 && bytes[from] == '\\' && bytes[from + 1] == 'N';
    if (missingIdColumn == 0 && !cells.isQuoted() && (cells.isEmpty() || hiveNull)) {
      missingIdColumn = column;
    }
    paddedId |= cells.isPadded() && !cells.isQuoted();
    byte[] id = cells.content();
    if (id.length > IdType.MAX_BYTES) {
      throw new LineException(
          column,
          "the row's id is longer than the limit of %s. Shorten it."
              .formatted(Quantities.count(IdType.MAX_BYTES, "byte")));
    }
    return id;
  }

  private void noteMissing() {
    missingColumn = missingColumn == 0 ? column : missingColumn;
  }

  /** Spreadsheets pad rows with empty cells. */
  private void checkRest(int start) throws LineException {
    int filled = 0;
    for (int count = 1, at = start; cells.next(at, false); count++, at = cells.position()) {
      filled = cells.isEmpty() ? filled : count;
    }
    if (filled > 0) {
      throw ragged(roles.length + filled, roles.length + 1);
    }
  }

  private LineException faultyCell(byte[] bytes, String reason) {
    return new LineException(
        column, LineException.quote(bytes, cells.from(), cells.to()) + " " + reason);
  }

  private LineException ragged(int found, int faultyColumn) {
    return new LineException(
        faultyColumn,
        "this row has %s, but the table has %s. Give every row the same number."
            .formatted(Quantities.count(found, "cell"), Quantities.count(roles.length, "column")));
  }

  private static int[] roles(TableLayout.Cells cells) {
    int[] roles = new int[cells.count()];
    Arrays.fill(roles, IGNORED);
    int[] data = cells.data().toArray();
    for (int place = 0; place < data.length; place++) {
      roles[data[place]] = cells.vectorLength() > 0 ? VECTOR : place;
    }
    if (cells.hasIds()) {
      roles[cells.rowId()] = ROW_ID;
    }
    if (cells.areEntries()) {
      roles[cells.columnId()] = COLUMN_ID;
    }
    return roles;
  }
}
