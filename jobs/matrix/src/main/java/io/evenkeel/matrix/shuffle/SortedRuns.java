package io.evenkeel.matrix.shuffle;

/**
 * The entries of a sparse matrix, sorted as many at a time as fit in memory. A part is a series of
 * runs, all full but the last. A run has the 32-bit row of the first entry of each block, and then
 * its entries: a 64-bit key, with the row above the column, and a float64. All is little-endian.
 */
final class SortedRuns {
  static final int RUN_ENTRIES = 1 << 19;
  static final int BLOCK_ENTRIES = 1 << 9;
  static final int ENTRY_BYTES = Long.BYTES + Double.BYTES;

  /** A sorter reports the row of one entry in so many, from which the master draws even bands. */
  static final int SAMPLED_ENTRIES = 1 << 15;

  private SortedRuns() {}

  static long key(long row, int column) {
    return row << Integer.SIZE | column;
  }

  static int row(long key) {
    return (int) (key >>> Integer.SIZE);
  }

  static int column(long key) {
    return (int) key;
  }

  static int blocks(int entries) {
    return (entries + BLOCK_ENTRIES - 1) / BLOCK_ENTRIES;
  }
}
