package io.evenkeel.matrix.sparse;

import io.evenkeel.formats.matrix.SparseMatrix;
import io.evenkeel.formats.matrix.SparseReader;
import io.evenkeel.matrix.factor.Divisors;
import io.evenkeel.matrix.factor.SquareSums;
import io.evenkeel.matrix.kernel.BufferPool;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.IntBuffer;

/**
 * As many consecutive columns of a sparse matrix as fit in memory, compressed by rows. Where rows
 * far outnumber entries, the index has a start for each bucket of rows and the row of each entry,
 * so that its size follows the entries too.
 */
final class ColumnBlock {
  static final int ENTRY_BYTES = Integer.BYTES + Double.BYTES;

  /** Aiming below a full block makes it rare to find that the columns do not fit. */
  static final double FILL = 0.8;

  private static final int ROWS_BETWEEN_REPORTS = 1 << 14;
  private static final int STAGED_ENTRIES = 1 << 10;

  private final SparseMatrix matrix;

  /** A bucket has 2 to this power of rows. */
  private final int shift;

  private final IntBuffer starts;
  private final IntBuffer rowsOfEntries;
  private final IntBuffer columns;
  private final DoubleBuffer values;
  private final int capacity;
  private final int widest;
  // The latest entries that were loaded, which go to the buffers in bulk.
  private final int[] stagedColumns = new int[STAGED_ENTRIES];
  private final double[] stagedValues = new double[STAGED_ENTRIES];
  private int staged;

  private int first;
  private int width;
  private int size;
  private double nextWidth;

  /**
   * A block before the first, with no columns.
   *
   * @param index has {@link #indexBytes}
   * @param capacity how many entries fit, which is enough for any one column
   */
  ColumnBlock(SparseMatrix matrix, ByteBuffer index, ByteBuffer entries, int capacity, int widest) {
    this.matrix = matrix;
    this.shift = shift(matrix.rows(), capacity);
    int startCount = (int) startCount(matrix.rows(), shift);
    this.starts = index.asIntBuffer().slice(0, startCount);
    this.rowsOfEntries = index.asIntBuffer().slice(startCount, shift == 0 ? 0 : capacity);
    this.values = entries.asDoubleBuffer().slice(0, capacity);
    this.columns = entries.asIntBuffer().slice(2 * capacity, capacity);
    this.capacity = capacity;
    this.widest = widest;
    this.nextWidth =
        matrix.entries() <= capacity
            ? widest
            : FILL * capacity / (double) matrix.entries() * (double) matrix.columns();
  }

  /** What a block of so many entries needs besides those: at most 8 bytes each, or 4 a row. */
  static long indexBytes(long rows, long capacity) {
    int shift = shift(rows, capacity);
    return (startCount(rows, shift) + (shift == 0 ? 0 : capacity)) * Integer.BYTES;
  }

  /** The most entries that fit, with their index, in so many bytes. */
  static long capacityWithin(long rows, long bytes) {
    long bucketed = (bytes - 2 * Integer.BYTES) / (ENTRY_BYTES + 2 * Integer.BYTES);
    long direct = (bytes - startCount(rows, 0) * Integer.BYTES) / ENTRY_BYTES;
    return Math.min(Math.max(direct, bucketed), BufferPool.MAX_BUFFER_BYTES / ENTRY_BYTES);
  }

  /** Moves on to the following columns, if there are any. */
  boolean next(SparseReader reader, Runnable whileReading) throws IOException {
    first += width;
    if (first == matrix.columns()) {
      return false;
    }
    width =
        (int) Math.max(1, Math.min(nextWidth, (double) Math.min(widest, matrix.columns() - first)));
    while (!load(reader, whileReading)) {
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

  /** Scales the columns to length 1. They are whole, so this reads nothing. */
  void normalise() throws IOException {
    ColumnWindow.Entries entries =
        visitor -> {
          for (int entry = 0; entry < size; entry++) {
            visitor.visit(column(entry), value(entry));
          }
        };
    int maxSlots = Math.min(size, SquareSums.MAX_VECTORS);
    for (int from = 0; from < width && size > 0; ) {
      ColumnWindow window =
          width > size
              ? ColumnWindow.ofFilled(from, width, maxSlots, entries)
              : ColumnWindow.ofAll(from, width, maxSlots);
      Divisors norms = window.norms(entries);
      for (int entry = 0; entry < size; entry++) {
        int slot = window.slot(column(entry));
        if (slot != ColumnWindow.OUTSIDE) {
          values.put(entry, norms.divide(value(entry), slot));
        }
      }
      from = window.end();
    }
  }

  int firstColumn() {
    return first;
  }

  int width() {
    return width;
  }

  int size() {
    return size;
  }

  /** The number of a row's first entry, and so the end of the row before. */
  int start(int row) {
    if (shift == 0) {
      return starts.get(row);
    }
    int low = starts.get(row >>> shift);
    int high = starts.get((row >>> shift) + 1);
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (rowsOfEntries.get(middle) < row) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /** Counted from the block's first. */
  int column(int entry) {
    return columns.get(entry);
  }

  double value(int entry) {
    return values.get(entry);
  }

  /** Copies so many entries, from this one on, to this place in two arrays. */
  void copy(int entry, int count, int[] intoColumns, double[] intoValues, int at) {
    columns.get(entry, intoColumns, at, count);
    values.get(entry, intoValues, at, count);
  }

  private boolean load(SparseReader reader, Runnable whileReading) throws IOException {
    reader.seek(0, matrix.rows());
    size = 0;
    staged = 0;
    int bucket = 0;
    for (int done = 0; reader.nextFilledRow(); done++) {
      bucket = startBuckets(bucket, (int) (reader.row() >>> shift) + 1);
      if (!loadRow(reader)) {
        return false;
      }
      if (done % ROWS_BETWEEN_REPORTS == 0) {
        whileReading.run();
      }
    }
    storeStaged();
    startBuckets(bucket, starts.capacity());
    return true;
  }

  private boolean loadRow(SparseReader reader) throws IOException {
    while (reader.nextEntry() && reader.column() - first < width) {
      int column = reader.column() - first;
      if (column < 0) {
        continue;
      }
      if (size == capacity) {
        return false;
      }
      if (shift > 0) {
        rowsOfEntries.put(size, (int) reader.row());
      }
      stagedColumns[staged] = column;
      stagedValues[staged++] = reader.value();
      size++;
      if (staged == STAGED_ENTRIES) {
        storeStaged();
      }
    }
    return true;
  }

  private void storeStaged() {
    columns.put(size - staged, stagedColumns, 0, staged);
    values.put(size - staged, stagedValues, 0, staged);
    staged = 0;
  }

  private int startBuckets(int from, int to) {
    for (int bucket = from; bucket < to; bucket++) {
      starts.put(bucket, size);
    }
    return to;
  }

  private static int shift(long rows, long capacity) {
    return rows <= 2 * capacity ? 0 : Long.SIZE - Long.numberOfLeadingZeros(rows / capacity);
  }

  /** The row past the last has a bucket too, and that has an end. */
  private static long startCount(long rows, int shift) {
    return (rows >>> shift) + 2;
  }
}
