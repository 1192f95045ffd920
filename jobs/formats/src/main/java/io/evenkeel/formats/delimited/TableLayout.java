package io.evenkeel.formats.delimited;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.job.Range;
import io.evenkeel.formats.matrix.IdColumnSpec;
import io.evenkeel.formats.spi.BatchBuilder;
import io.evenkeel.formats.spi.Source;
import io.evenkeel.formats.spi.TableOptions.Missing;
import io.evenkeel.formats.text.LineParser;
import io.evenkeel.formats.text.LineSyntax;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;

/**
 * The rows of a table in text.
 *
 * @param estimatedRows what planning expects of a table of entries
 */
public record TableLayout(
    @JsonProperty("dialect") Dialect dialect,
    @JsonProperty("header") Header header,
    @JsonProperty("cells") Cells cells,
    @JsonProperty("missing") Missing missing,
    @JsonProperty("estimatedRows") long estimatedRows)
    implements LineSyntax {

  /**
   * What stands above the data, and may be repeated by every part.
   *
   * @param names one for each cell, or none
   * @param lines their {@link #fingerprint}s
   * @param bytes where the data begins in a part that repeats them
   */
  public record Header(
      @JsonProperty("names") List<String> names,
      @JsonProperty("lines") List<Long> lines,
      @JsonProperty("bytes") long bytes) {
    /** A line's length in the high half, and its checksum in the low one. */
    static long fingerprint(byte[] bytes, int from, int to) {
      CRC32C checksum = new CRC32C();
      checksum.update(bytes, from, to - from);
      return (long) (to - from) << Integer.SIZE | checksum.getValue();
    }

    /** Whether two lists of names differ at most in letter case. */
    static boolean sameOrder(List<String> names, List<String> others) {
      return names.size() == others.size()
          && IntStream.range(0, names.size())
              .allMatch(i -> names.get(i).equalsIgnoreCase(others.get(i)));
    }

    /** Numbers, which a row could hold as well, do not tell one order from another. */
    boolean hasWords() {
      return names.stream().anyMatch(name -> CellKind.of(name) == CellKind.NAME);
    }
  }

  /**
   * What the cells of a row are for. They count from 0.
   *
   * @param count not counting empty ones at the row's end
   * @param rowId the cell that names the row, or {@link #NONE}
   * @param columnId the same for the column, in a table of entries
   * @param dataRuns the cells of data in the matrix's order, in runs because a table can be wide
   * @param vectorLength that of the vectors in the only cell of data, or 0 if the cells are numbers
   */
  public record Cells(
      @JsonProperty("count") int count,
      @JsonProperty("rowId") int rowId,
      @JsonProperty("columnId") int columnId,
      @JsonProperty("dataRuns") List<Range> dataRuns,
      @JsonProperty("vectorLength") int vectorLength) {
    static final int NONE = -1;

    static List<Range> runsOf(List<Integer> cells) {
      List<Range> runs = new ArrayList<>();
      for (int cell : cells) {
        boolean adjoins = !runs.isEmpty() && runs.get(runs.size() - 1).to() == cell;
        runs.add(new Range(adjoins ? runs.remove(runs.size() - 1).from() : cell, cell + 1L));
      }
      return runs;
    }

    IntStream data() {
      return dataRuns.stream()
          .flatMapToInt(run -> IntStream.range((int) run.from(), (int) run.to()));
    }

    /** The numbers in each row. */
    int values() {
      return vectorLength > 0
          ? vectorLength
          : (int) dataRuns.stream().mapToLong(Range::length).sum();
    }

    boolean hasIds() {
      return rowId != NONE;
    }

    boolean areEntries() {
      return columnId != NONE;
    }
  }

  @Override
  public LineParser parser(BatchBuilder batch) {
    return new TableParser(this, batch);
  }

  @Override
  public Source.Contents contents() {
    if (cells.areEntries()) {
      return Source.Contents.entries(
          idColumn(cells.rowId()), idColumn(cells.columnId()), estimatedRows);
    }
    boolean named = !header.names().isEmpty() && cells.vectorLength() == 0;
    return Source.Contents.dense(
        cells.hasIds() ? idColumn(cells.rowId()) : null,
        named ? cells.data().mapToObj(header.names()::get).toList() : List.of());
  }

  /** Whether a row of empty cells is one of the matrix's. With no id, it can be nobody's. */
  boolean keepsEmptyRows() {
    return (missing == Missing.NAN || missing == Missing.ZERO) && !cells.hasIds();
  }

  TableLayout withEstimate(long rows) {
    return new TableLayout(dialect, header, cells, missing, rows);
  }

  private IdColumnSpec idColumn(int cell) {
    return IdColumnSpec.ofText(header.names().isEmpty() ? "" : header.names().get(cell));
  }
}
