package io.evenkeel.matrix.sparse;

import io.evenkeel.formats.matrix.SparseReader;
import java.io.IOException;
import java.util.Arrays;
import java.util.function.DoubleUnaryOperator;

/** One row of a sparse product, by Gustavson's method: dense sums and a list of those in use. */
final class RowAccumulator {
  private final double[] sums;
  private final long[] used;
  private final int[] columns;
  private int count;

  RowAccumulator(int width) {
    this.sums = new double[width];
    this.used = new long[(width + Long.SIZE - 1) / Long.SIZE];
    this.columns = new int[width];
  }

  /** Starts afresh, with the reader's row times the block. */
  void multiply(SparseReader row, DoubleUnaryOperator scaling, ColumnBlock block)
      throws IOException {
    for (int i = 0; i < count; i++) {
      sums[columns[i]] = 0;
      used[columns[i] / Long.SIZE] = 0;
    }
    count = 0;
    while (row.nextEntry()) {
      double factor = scaling.applyAsDouble(row.value());
      int end = block.start(row.column() + 1);
      for (int entry = block.start(row.column()); entry < end; entry++) {
        int column = block.column(entry);
        if (!isUsed(column)) {
          used[column >>> 6] |= 1L << column;
          columns[count++] = column;
        }
        sums[column] += factor * block.value(entry);
      }
    }
  }

  /** How many columns have had a term. */
  int count() {
    return count;
  }

  int column(int index) {
    return columns[index];
  }

  private boolean isUsed(int column) {
    return (used[column >>> 6] & (1L << column)) != 0;
  }

  double sum(int column) {
    return sums[column];
  }

  void sortColumns() {
    // A comparison sort spends on each column about what it takes to pass over 32 words.
    if (count < used.length / 32) {
      Arrays.sort(columns, 0, count);
      return;
    }
    int next = 0;
    for (int word = 0; next < count; word++) {
      for (long bits = used[word]; bits != 0; bits &= bits - 1) {
        columns[next++] = word * Long.SIZE + Long.numberOfTrailingZeros(bits);
      }
    }
  }
}
