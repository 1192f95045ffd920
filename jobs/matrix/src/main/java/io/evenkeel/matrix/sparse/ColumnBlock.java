package io.evenkeel.matrix.sparse;

import io.evenkeel.formats.matrix.SparseMatrix;
import io.evenkeel.formats.matrix.SparseReader;
import io.evenkeel.matrix.factor.NormReader;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;

/** As many consecutive columns of a sparse matrix as fit in memory, compressed by rows. */
final class ColumnBlock {
  static final int ENTRY_BYTES = Integer.BYTES + Double.BYTES;

  /** Aiming below a full block makes it rare to find that the columns do not fit. */
  private static final double FILL = 0.8;

  private static final int ROWS_BETWEEN_REPORTS = 1 << 14;

  private final SparseMatrix matrix;
  private final IntBuffer starts;
  private final ByteBuffer entries;
  private final int capacity;
  private final int widest;
  private int first;
  private int width;
  private double nextWidth;

  /**
   * A block before the first, with no columns.
   *
   * @param starts has room for one more number than there are rows
   * @param capacity how many entries fit, which is enough for any one column
   */
  ColumnBlock(SparseMatrix matrix, IntBuffer starts, ByteBuffer entries, int capacity, int widest) {
    this.matrix = matrix;
    this.starts = starts;
    this.entries = entries;
    this.capacity = capacity;
    this.widest = widest;
    this.nextWidth =
        matrix.entries() <= capacity
            ? widest
            : FILL * capacity / (double) matrix.entries() * (double) matrix.columns();
  }

  /** Moves on to the following columns, if there are any. */
  boolean next(SparseReader reader, NormReader norms, Runnable whileReading) throws IOException {
    first += width;
    if (first == matrix.columns()) {
      return false;
    }
    width =
        (int) Math.max(1, Math.min(nextWidth, (double) Math.min(widest, matrix.columns() - first)));
    while (!load(reader, norms.read(first, width), whileReading)) {
      if (width == 1) {
        throw new IllegalStateException(
            "Column " + first + " has more than " + capacity + " entries");
      }
      width /= 2;
    }
    if (matrix.entries() > capacity) {
      nextWidth = FILL * capacity / Math.max(1, size()) * width;
    }
    return true;
  }

  int firstColumn() {
    return first;
  }

  int width() {
    return width;
  }

  int size() {
    return start((int) matrix.rows());
  }

  /** The number of a row's first entry, and so the end of the row before. */
  int start(int row) {
    return starts.get(row);
  }

  /** Counted from the block's first. */
  int column(int entry) {
    return entries.getInt(entry * ENTRY_BYTES);
  }

  double value(int entry) {
    return entries.getDouble(entry * ENTRY_BYTES + Integer.BYTES);
  }

  private boolean load(SparseReader reader, NormReader.Divisors norms, Runnable whileReading)
      throws IOException {
    reader.seek(0, matrix.rows());
    starts.put(0, 0);
    int size = 0;
    for (int row = 0; reader.nextRow(); row++) {
      while (reader.nextEntry() && reader.column() - first < width) {
        int column = reader.column() - first;
        if (column < 0) {
          continue;
        }
        if (size == capacity) {
          return false;
        }
        double value = norms.divide(reader.value(), column);
        entries
            .putInt(size * ENTRY_BYTES, column)
            .putDouble(size * ENTRY_BYTES + Integer.BYTES, value);
        size++;
      }
      starts.put(row + 1, size);
      if (row % ROWS_BETWEEN_REPORTS == 0) {
        whileReading.run();
      }
    }
    return true;
  }
}
