package io.evenkeel.matrix.work;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.formats.matrix.ElementType;
import java.net.URI;

/** Some of a product's entries, as a {@link SparseMatrix} in the making. */
public record SelectedResult(
    @JsonProperty("directory") URI directory,
    @JsonProperty("type") ElementType type,
    @JsonProperty("columns") long columns,
    @JsonProperty("selection") Selection selection)
    implements ProductResult {

  /** A column and a float64. */
  public static final int SLOT_BYTES = Integer.BYTES + Double.BYTES;

  /** Without a top k, a row's entries go to the local disk so many at a time. */
  private static final int BATCH = 128;

  /** How many of a row's entries are held in memory. */
  public int slots() {
    return (int) Math.max(1, Math.min(columns, selection.topK() > 0 ? selection.topK() : BATCH));
  }

  @Override
  public long heldRowBytes() {
    return (long) slots() * SLOT_BYTES;
  }
}
