package io.evenkeel.formats.matrix;

import com.fasterxml.jackson.annotation.JsonProperty;

/**
 * A factor of a product, after any transposition. Its file is a run of lines, which are its rows or
 * its columns.
 *
 * @param rowMajor whether the lines are its rows
 */
public record Operand(
    @JsonProperty("matrix") MatrixFile matrix,
    @JsonProperty("rows") long rows,
    @JsonProperty("columns") long columns,
    @JsonProperty("rowMajor") boolean rowMajor)
    implements Factor {
  /** The entries in one stored line. */
  public long lineLength() {
    return rowMajor ? columns : rows;
  }
}
