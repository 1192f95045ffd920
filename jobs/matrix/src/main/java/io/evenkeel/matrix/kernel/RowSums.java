package io.evenkeel.matrix.kernel;

import java.nio.ByteBuffer;

/**
 * Sums over batches of float32 rows, in float64. Term i goes to partial sum i mod 4, and those are
 * then added in pairs. Many threads may call it at once.
 */
public interface RowSums {
  int MAX_BATCH = 64;

  enum Terms {
    PRODUCTS,
    SQUARED_DIFFERENCES,
    /** Of the rows alone. */
    SQUARES
  }

  /**
   * Pairs one row of a table with each of the first {@code count} of these rows of another.
   *
   * @param table a direct buffer of rows, as {@code others} is
   */
  void sum(
      Terms terms,
      int dimension,
      ByteBuffer table,
      int row,
      ByteBuffer others,
      int[] otherRows,
      int count,
      double[] sums);
}
