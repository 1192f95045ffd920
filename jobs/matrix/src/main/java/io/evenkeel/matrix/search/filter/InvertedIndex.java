package io.evenkeel.matrix.search.filter;

import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * The entries of a sparse panel's regular rows, by column and then by row. Columns share buckets,
 * so that its size does not depend on how many there could be.
 */
final class InvertedIndex {
  /** A column, a row and a value. */
  static final int POSTING_BYTES = 2 * Integer.BYTES + Double.BYTES;

  private final IntBuffer ends;
  private final ByteBuffer postings;
  private final int columns;
  private int buckets;

  /** For panels of so many entries, there are that many postings and two more ints of buckets. */
  InvertedIndex(int columns, ByteBuffer buckets, ByteBuffer postings) {
    this.columns = columns;
    this.ends = buckets.asIntBuffer();
    this.postings = postings;
  }

  void build(SparsePanel panel, IntPredicate ignored) {
    int[] rows =
        IntStream.range(0, panel.size())
            .filter(row -> panel.isRegular(row) && !ignored.test(row))
            .toArray();
    buckets = Math.max(1, Math.min(columns, panel.start(panel.size())));
    for (int bucket = 0; bucket < buckets + 2; bucket++) {
      ends.put(bucket, 0);
    }
    // A counting sort. Counts go two places on, so that filling leaves each bucket's start at its
    // own.
    for (int row : rows) {
      for (int entry = panel.start(row); entry < panel.start(row + 1); entry++) {
        increment(bucket(panel.column(entry)) + 2);
      }
    }
    for (int bucket = 2; bucket < buckets + 2; bucket++) {
      ends.put(bucket, ends.get(bucket) + ends.get(bucket - 1));
    }
    for (int row : rows) {
      for (int entry = panel.start(row); entry < panel.start(row + 1); entry++) {
        int at = increment(bucket(panel.column(entry)) + 1) * POSTING_BYTES;
        postings
            .putInt(at, panel.column(entry))
            .putInt(at + Integer.BYTES, row)
            .putDouble(at + 2 * Integer.BYTES, panel.value(entry));
      }
    }
  }

  /** Adds a multiple of a column's entries, from this row on, to their rows' sums. */
  void addColumn(int column, double factor, int firstRow, RowSums sums) {
    int bucket = bucket(column);
    int start = ends.get(bucket);
    for (int posting = ends.get(bucket + 1) - 1; posting >= start; posting--) {
      int at = posting * POSTING_BYTES;
      int row = postings.getInt(at + Integer.BYTES);
      if (row < firstRow) {
        return;
      }
      if (postings.getInt(at) == column) {
        sums.add(row, factor * postings.getDouble(at + 2 * Integer.BYTES));
      }
    }
  }

  /** Where there is room, each column has its own, and neighbours share a cache line. */
  private int bucket(int column) {
    if (buckets == columns) {
      return column;
    }
    return (int) ((Integer.toUnsignedLong(column * 0x9E3779B9) * buckets) >>> Integer.SIZE);
  }

  private int increment(int index) {
    int old = ends.get(index);
    ends.put(index, old + 1);
    return old;
  }

  /** One query's dot products, by Gustavson's method: dense sums and a list of those in use. */
  static final class RowSums {
    private final double[] sums;
    private final byte[] used;
    private final int[] rows;
    private int count;

    RowSums(int maxRows) {
      this.sums = new double[maxRows];
      this.used = new byte[maxRows];
      this.rows = new int[maxRows + 1];
    }

    boolean isEmpty() {
      return count == 0;
    }

    /** A row that has had a term. */
    int peekRow() {
      return rows[count - 1];
    }

    /** Forgets that row, and returns its sum. */
    double take() {
      int row = rows[--count];
      double sum = sums[row];
      sums[row] = 0;
      used[row] = 0;
      return sum;
    }

    private void add(int row, double term) {
      // Without a branch, since about half of the terms are a row's first.
      rows[count] = row;
      count += 1 - used[row];
      used[row] = 1;
      sums[row] += term;
    }
  }
}
