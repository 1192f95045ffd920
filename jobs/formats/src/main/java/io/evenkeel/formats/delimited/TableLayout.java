package io.evenkeel.formats.delimited;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.formats.matrix.IdColumn;
import io.evenkeel.formats.spi.BatchBuilder;
import io.evenkeel.formats.spi.Source;
import io.evenkeel.formats.text.LineParser;
import io.evenkeel.formats.text.LineSyntax;
import java.util.List;
import java.util.zip.CRC32C;

/**
 * The rows of a CSV or TSV file.
 *
 * @param cells in each row, not counting empty ones at its end
 * @param indexCells how many of the first are an index, and not data
 * @param idCell which of them names the row, counting from 0, or {@link #NO_ID}
 * @param headerLines fingerprints of the lines above the data, which every part may repeat
 * @param headerBytes where the data begins in a part that does repeat them
 */
public record TableLayout(
    @JsonProperty("delimiter") char delimiter,
    @JsonProperty("decimalMark") char decimalMark,
    @JsonProperty("cells") int cells,
    @JsonProperty("indexCells") int indexCells,
    @JsonProperty("idCell") int idCell,
    @JsonProperty("headerLines") List<Long> headerLines,
    @JsonProperty("headerBytes") long headerBytes)
    implements LineSyntax {
  public static final int NO_ID = -1;

  /** The longest name of a row. */
  public static final int MAX_ID_BYTES = 1024;

  public TableLayout {
    headerLines = List.copyOf(headerLines);
  }

  /** The columns of the matrix. */
  public int columns() {
    return cells - indexCells - (idCell >= indexCells ? 1 : 0);
  }

  public boolean hasIds() {
    return idCell != NO_ID;
  }

  @Override
  public LineParser parser(BatchBuilder batch) {
    return new TableParser(this, batch);
  }

  @Override
  public Source.Contents contents() {
    return Source.Contents.dense(hasIds() ? IdColumn.ofText("") : null, List.of());
  }

  /** A line's length in the high half, and its checksum in the low one. */
  static long fingerprint(byte[] bytes, int from, int to) {
    CRC32C checksum = new CRC32C();
    checksum.update(bytes, from, to - from);
    return (long) (to - from) << Integer.SIZE | checksum.getValue();
  }
}
