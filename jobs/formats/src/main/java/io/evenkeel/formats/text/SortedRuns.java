package io.evenkeel.formats.text;

/**
 * The entries of a sparse matrix, sorted as many at a time as fit in memory. A part is a series of
 * runs, all full but the last. A run has the 32-bit row of the first entry of each block, and then
 * its entries: a 64-bit key, with the row above the column, and a float64. All is little-endian.
 */
public final class SortedRuns {
  public static final int RUN_ENTRIES = 1 << 19;
  public static final int BLOCK_ENTRIES = 1 << 9;
  public static final int ENTRY_BYTES = Long.BYTES + Double.BYTES;

  /** A parser reports the row of one entry in so many, from which the master draws even bands. */
  public static final int SAMPLED_ENTRIES = 1 << 15;

  private SortedRuns() {}

  public static long key(long row, int column) {
    return row << Integer.SIZE | column;
  }

  public static int row(long key) {
    return (int) (key >>> Integer.SIZE);
  }

  public static int column(long key) {
    return (int) key;
  }

  public static int blocks(int entries) {
    return (entries + BLOCK_ENTRIES - 1) / BLOCK_ENTRIES;
  }
}
