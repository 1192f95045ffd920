package io.evenkeel.matrix.search.filter;

import java.nio.ByteBuffer;
import java.nio.IntBuffer;

/**
 * The entries of a sparse panel's regular rows, by column and then by row. Columns share buckets,
 * so that its size does not depend on how many there could be.
 */
final class InvertedIndex {
  /** A column, a row and a value. */
  static final int POSTING_BYTES = 2 * Integer.BYTES + Double.BYTES;

  /** Where there is room, most buckets are empty, so that an absent column costs no comparison. */
  private static final int MAX_BUCKETS_PER_ENTRY = 8;

  /** How many columns are asked of memory at once. */
  private static final int PREFETCHED = 32;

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

  /** Indexes these rows, which rise. */
  void build(SparsePanel panel, int[] rows) {
    long wanted = Math.min(columns, (long) MAX_BUCKETS_PER_ENTRY * panel.entries());
    buckets = (int) Math.max(1, Math.min(wanted, ends.capacity() - 2));
    for (int bucket = 0; bucket < buckets + 2; bucket++) {
      ends.put(bucket, 0);
    }
    // A counting sort. Counts are stored two places on, so that filling turns them into starts.
    for (int row : rows) {
      for (int entry = panel.start(row); entry < panel.end(row); entry++) {
        increment(bucket(panel.column(entry)) + 2);
      }
    }
    for (int bucket = 2; bucket < buckets + 2; bucket++) {
      ends.put(bucket, ends.get(bucket) + ends.get(bucket - 1));
    }
    for (int row : rows) {
      post(panel, row);
    }
  }

  private void post(SparsePanel panel, int row) {
    for (int entry = panel.start(row); entry < panel.end(row); entry++) {
      int column = panel.column(entry);
      int at = increment(bucket(column) + 1) * POSTING_BYTES;
      postings
          .putInt(at, column)
          .putInt(at + Integer.BYTES, row)
          .putDouble(at + 2 * Integer.BYTES, panel.value(row, entry));
    }
  }

  /** Adds a row's products with the indexed rows, from {@code firstRow} on, to their sums. */
  void addProducts(SparsePanel panel, int row, int firstRow, Dots sums) {
    for (int from = panel.start(row), end = panel.end(row); from < end; from += PREFETCHED) {
      int to = Math.min(end, from + PREFETCHED);
      sums.prefetched += prefetch(panel, from, to);
      for (int entry = from; entry < to; entry++) {
        addColumn(panel.column(entry), panel.value(row, entry), firstRow, sums);
      }
    }
  }

  /** Asks memory for the columns' postings in a tight loop, so that the delays overlap. */
  private int prefetch(SparsePanel panel, int from, int to) {
    int sum = 0;
    for (int entry = from; entry < to; entry++) {
      int bucket = bucket(panel.column(entry));
      int first = ends.get(bucket);
      int last = ends.get(bucket + 1) - 1;
      if (first <= last) {
        sum +=
            postings.getInt(first * POSTING_BYTES)
                + postings.getInt((first + last) / 2 * POSTING_BYTES)
                + postings.getInt(last * POSTING_BYTES);
      }
    }
    return sum;
  }

  private void addColumn(int column, double factor, int firstRow, Dots sums) {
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
  static final class Dots {
    private final double[] sums;
    private final byte[] used;
    private final int[] rows;
    private int count;

    /** Keeps the compiler from dropping the loads of {@link #prefetch}. */
    @SuppressWarnings("UnusedVariable")
    private int prefetched;

    Dots(int maxRows) {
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
