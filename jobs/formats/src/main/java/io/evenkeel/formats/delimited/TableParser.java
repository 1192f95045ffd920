package io.evenkeel.formats.delimited;

import io.evenkeel.formats.spi.BatchBuilder;
import io.evenkeel.formats.spi.ColumnNames;
import io.evenkeel.formats.spi.TableOptions.Missing;
import io.evenkeel.formats.spi.TableOptions.Quote;
import io.evenkeel.formats.text.LineException;
import io.evenkeel.formats.text.LineParser;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Passes a table's rows on, and passes over its blank lines and repeated headers. */
final class TableParser implements LineParser {
  private final TableLayout layout;
  private final Dialect dialect;
  private final BatchBuilder batch;
  private final long[] headerLines;
  private final boolean namesAreWords;
  private final CellScanner cells;
  private final RowWarnings warnings;
  private RecordReader records;

  /** The columns' names in the present file's order. */
  private List<String> names;

  private boolean atTop;
  private boolean readsWholeFile;
  private long rows;
  private long emptyRows;
  private long droppedRows;

  TableParser(TableLayout layout, BatchBuilder batch) {
    this.layout = layout;
    this.dialect = layout.dialect();
    this.batch = batch;
    this.headerLines = layout.header().lines().stream().mapToLong(Long::longValue).toArray();
    this.namesAreWords = layout.header().hasWords();
    this.cells = new CellScanner(dialect, dialect.quote());
    this.warnings = new RowWarnings(layout);
    this.records = new RecordReader(layout, List.of());
    this.names = layout.header().names();
  }

  @Override
  public void beginFile(String name, boolean whole) {
    warnings.beginFile(name);
    readsWholeFile = whole;
    atTop = true;
    if (isReordered()) {
      records = new RecordReader(layout, List.of());
      names = layout.header().names();
    }
  }

  @Override
  public void parse(byte[] bytes, int from, int to, long offset) throws IOException, LineException {
    boolean likeHeader = !isOpen() && isHeaderLine(bytes, from, to);
    if (!isOpen() && isBlank(bytes, from, to)) {
      if (likeHeader || !isEmptyRow(bytes, from, to)) {
        return;
      }
    } else if (likeHeader) {
      // Below the top of a part, a line such as 0,1,2 is as likely a row.
      if (offset < layout.header().bytes() || !records.isWholeRow(bytes, from, to)) {
        return;
      }
      warnings.headerAsRow(bytes, from, to);
    } else if (atTop && !isOpen() && takesHeader(bytes, from, to)) {
      return;
    }
    RowReader row = records.read(bytes, from, to);
    if (row == null) {
      return;
    }
    LineException fault = row.fault();
    if (fault == null) {
      accept(row, bytes, from, to);
      atTop = false;
    } else if (!takesHeader(bytes, from, to)) {
      throw fault;
    }
  }

  @Override
  public boolean isOpen() {
    return records.isOpen();
  }

  @Override
  public boolean beginsRecord(byte[] bytes, int from, int to) {
    return !isBlank(bytes, from, to)
        && (dialect.quote() == Quote.NONE || records.isWholeRow(bytes, from, to));
  }

  @Override
  public void endFile() throws LineException {
    if (isOpen()) {
      throw records.unclosed();
    }
    warnings.endFile();
  }

  @Override
  public long records() {
    return rows;
  }

  @Override
  public long emptyRows() {
    return emptyRows;
  }

  @Override
  public long droppedRows() {
    return droppedRows;
  }

  @Override
  public List<String> warnings() {
    return warnings.list();
  }

  private void accept(RowReader row, byte[] bytes, int from, int to)
      throws IOException, LineException {
    if (row.missingIdColumn() > 0 || row.missingColumn() > 0) {
      if (layout.missing() == Missing.DROP) {
        droppedRows++;
        return;
      }
      refuseIfMissing(row, bytes, from, to);
    }
    double[] values = row.values();
    if (layout.cells().areEntries()) {
      batch.entry(row.rowId(), row.columnId(), values.length == 0 ? 1 : values[0]);
    } else {
      batch.values(values);
      if (layout.cells().hasIds()) {
        batch.id(row.rowId());
      }
    }
    warnings.row(row, bytes, from, to);
    rows++;
  }

  private void refuseIfMissing(RowReader row, byte[] bytes, int from, int to) throws LineException {
    if (row.missingIdColumn() > 0) {
      throw new LineException(
          row.missingIdColumn(),
          "the row's id is empty. Fill it in, or add --missing drop to leave such rows out.");
    }
    if (layout.missing() == Missing.REFUSE) {
      List<String> texts = cells.reset(bytes, from, to).texts();
      String text = texts.get(Math.min(row.missingColumn(), texts.size()) - 1);
      String what =
          text.isEmpty()
              ? "the cell is empty"
              : CellKind.isMissing(text)
                  ? "'" + text + "' is not a number"
                  : "the vector holds a null";
      throw new LineException(
          row.missingColumn(),
          what
              + ". If values may be missing, add --missing nan, --missing zero or --missing drop.");
    }
  }

  /** Whether a line has the header's names. At the top of a part, they may be in another order. */
  private boolean takesHeader(byte[] bytes, int from, int to) throws LineException {
    if (!namesAreWords) {
      return false;
    }
    List<String> found = cells.reset(bytes, from, to).texts();
    ColumnNames line = new ColumnNames("", found);
    Optional<List<Integer>> order = line.orderOf(layout.header().names());
    if (order.isPresent() && !TableLayout.Header.sameOrder(names, found)) {
      if (!atTop || !readsWholeFile) {
        throw new LineException(
            0,
            "the header recurs with its columns in another order. Begin a new part file with"
                + " this line, in a directory with the rest.");
      }
      records = new RecordReader(layout, order.get());
      names = found;
    }
    if (order.isEmpty() && atTop && isOtherHeader(line, bytes, from, to)) {
      throw new LineException(
          0,
          "the header %s has other columns than the first part's. Give every part the same."
              .formatted(LineException.quote(bytes, from, to)));
    }
    return order.isPresent();
  }

  private boolean isOtherHeader(ColumnNames line, byte[] bytes, int from, int to) {
    return line.sharesAnyOf(names)
        && line.names().stream().noneMatch(name -> CellKind.of(name).hasNumbers())
        && !records.isWholeRow(bytes, from, to);
  }

  private boolean isReordered() {
    return !names.equals(layout.header().names());
  }

  private boolean isHeaderLine(byte[] bytes, int from, int to) {
    for (long line : headerLines) {
      if (line >>> Integer.SIZE == to - from
          && line == TableLayout.Header.fingerprint(bytes, from, to)) {
        return !isReordered();
      }
    }
    return false;
  }

  private boolean isBlank(byte[] bytes, int from, int to) {
    if (from < to && bytes[from] > ',' && bytes[from] != dialect.delimiter()) {
      return false;
    }
    for (cells.reset(bytes, from, to); cells.next(); ) {
      if (!cells.isEmpty()) {
        return false;
      }
    }
    return true;
  }

  /** Whether a blank line is to be read as a row. Otherwise it is counted, if it could be one. */
  private boolean isEmptyRow(byte[] bytes, int from, int to) {
    int count = cells.reset(bytes, from, to).texts().size();
    // In a single column, pandas writes a missing value as "", and others as an empty line.
    if (count == 1 && cells.isQuoted()) {
      return true;
    }
    boolean fits =
        count > 1
            ? count >= layout.cells().count()
            : layout.cells().count() == 1 && !layout.cells().hasIds();
    if (fits && layout.keepsEmptyRows()) {
      return true;
    }
    emptyRows += fits || count > 1 ? 1 : 0;
    return false;
  }
}
