package io.evenkeel.formats.matrix;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.formats.io.LogicalFile;

/**
 * A dense matrix in binary. A vector is one column.
 *
 * @param slabColumns for {@link Order#SLABS}, the columns of each but the last
 */
public record StoredArray(
    @JsonProperty("file") LogicalFile file,
    @JsonProperty("dataOffset") long dataOffset,
    @JsonProperty("type") StoredType type,
    @JsonProperty("bigEndian") boolean bigEndian,
    @JsonProperty("rows") long rows,
    @JsonProperty("columns") long columns,
    @JsonProperty("order") Order order,
    @JsonProperty("slabColumns") int slabColumns) {

  /** How the entries follow one another. */
  public enum Order {
    @JsonProperty("ROWS")
    ROWS,
    @JsonProperty("COLUMNS")
    COLUMNS,
    /** Groups of columns, each stored row by row: halfway from columns to rows. */
    @JsonProperty("SLABS")
    SLABS,
    /** Column by column, from the diagonal down. */
    @JsonProperty("SYMMETRIC")
    SYMMETRIC,
    /** Column by column, below the diagonal. */
    @JsonProperty("SKEW")
    SKEW;

    public boolean isTriangle() {
      return this == SYMMETRIC || this == SKEW;
    }
  }

  public StoredArray {
    if (order == Order.COLUMNS && (rows <= 1 || columns <= 1)) {
      order = Order.ROWS;
    }
  }

  /** A working file, which has no header. */
  public static StoredArray bare(LogicalFile file, ElementType type, Shape shape, Order order) {
    return new StoredArray(
        file, 0, StoredType.of(type), false, shape.rows(), shape.columns(), order, 1);
  }

  public long entries() {
    return rows * columns;
  }

  /** Whether a product can read it as it is. */
  public boolean suitsKernels() {
    return type.suitsKernels() && (order == Order.ROWS || order == Order.COLUMNS);
  }

  /** The same bytes as the transpose, for an array that is stored by rows or by columns. */
  public StoredArray transposed() {
    Order other =
        switch (order) {
          case ROWS -> Order.COLUMNS;
          case COLUMNS -> Order.ROWS;
          default -> throw new IllegalStateException("Cannot transpose " + order);
        };
    return new StoredArray(
        file, dataOffset, type, bigEndian, /* rows= */ columns, /* columns= */ rows, other, 1);
  }
}
