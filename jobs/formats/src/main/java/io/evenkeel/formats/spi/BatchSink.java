package io.evenkeel.formats.spi;

import java.io.IOException;

/** Takes a matrix in batches, from a format or for one. The caller reuses the arrays. */
public interface BatchSink {
  /** The next values of a dense matrix. A batch may begin and end within a row. */
  default void values(double[] values, int count) throws IOException {
    throw new UnsupportedOperationException("dense values");
  }

  /**
   * Entries of a sparse matrix, counting from 0. A source whose rows are not known counts them from
   * the start of the range that is read.
   */
  default void entries(long[] rows, int[] columns, double[] values, int count) throws IOException {
    throw new UnsupportedOperationException("sparse entries");
  }

  /** The id of the next row, which is not empty and holds no line feed. */
  default void id(byte[] id) throws IOException {
    throw new UnsupportedOperationException("ids");
  }
}
