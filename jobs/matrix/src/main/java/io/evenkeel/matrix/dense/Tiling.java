package io.evenkeel.matrix.dense;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.formats.matrix.ElementType;

/**
 * How an attempt goes through its rows of C = A·B. It holds a tile of C and a chunk of A, both as
 * tall as its rows, and two panels of B: one being multiplied and one being read.
 *
 * @param tileColumns the width of a tile
 * @param chunkDepth the columns of A in a chunk
 * @param panelDepth the rows of B in a panel, at most {@code chunkDepth}
 * @param panelColumns the width of a panel, at most {@code tileColumns}
 */
public record Tiling(
    @JsonProperty("tileColumns") int tileColumns,
    @JsonProperty("chunkDepth") int chunkDepth,
    @JsonProperty("panelDepth") int panelDepth,
    @JsonProperty("panelColumns") int panelColumns) {

  public Tiling {
    if (panelDepth < 1
        || panelDepth > chunkDepth
        || panelColumns < 1
        || panelColumns > tileColumns) {
      throw new IllegalArgumentException(
          "Panels of %s x %s do not fit blocks of %s x %s"
              .formatted(panelDepth, panelColumns, chunkDepth, tileColumns));
    }
  }

  public long tileBytes(long rows, ElementType type) {
    return rows * tileColumns * type.bytes();
  }

  public long chunkBytes(long rows, ElementType type) {
    return rows * chunkDepth * type.bytes();
  }

  public long panelBytes(ElementType type) {
    return (long) panelDepth * panelColumns * type.bytes();
  }

  /** All the off-heap memory of an attempt with this many rows. */
  public long bufferBytes(long rows, ElementType type) {
    return tileBytes(rows, type) + chunkBytes(rows, type) + 2 * panelBytes(type);
  }
}
