package io.evenkeel.matrix.search.filter;

import io.evenkeel.matrix.kernel.HitLimits;
import io.evenkeel.matrix.kernel.Hits;
import java.nio.IntBuffer;
import java.util.Arrays;

/**
 * Finds the few entries of a stored product that may exceed their limits, for one thread. It goes
 * by chunks of a few rows, which it copies to an array: Java vectorises only simple loops over
 * arrays. The rows of two chunks are held to the lowest of their limits.
 */
final class ProductScanner {
  private static final int CHUNK_ENTRIES = 1024;

  /** With its header, an array is whole cache lines long, so that neighbours are aligned alike. */
  private static final int ARRAY_LENGTH = CHUNK_ENTRIES + 140;

  private final int[] chunk = new int[ARRAY_LENGTH];
  private final int[] nextChunk = new int[ARRAY_LENGTH];
  private final int[] columnLimits = new int[ARRAY_LENGTH];
  private final int[] otherColumnLimits = new int[ARRAY_LENGTH];
  private final int[] sums = new int[ARRAY_LENGTH];

  /** For each place in a chunk, a bit for each of the latest chunks that has a hit there. */
  private final int[] masks = new int[ARRAY_LENGTH];

  private final int[] places = new int[CHUNK_ENTRIES];

  /**
   * Lists the entries that may exceed either of their limits.
   *
   * @return the sum of each column, which wraps around, at the start of an array that is reused
   */
  int[] scan(
      IntBuffer product,
      int rows,
      int columns,
      HitLimits limits,
      HitLimits otherLimits,
      Hits hits) {
    int height = Math.min(rows, CHUNK_ENTRIES / columns);
    int length = height * columns;
    for (int row = 0; row < height; row++) {
      System.arraycopy(limits.columns(), 0, columnLimits, row * columns, columns);
      System.arraycopy(otherLimits.columns(), 0, otherColumnLimits, row * columns, columns);
    }
    hits.clear();
    Arrays.fill(sums, 0);
    for (int top = 0; top < rows; top += Integer.SIZE * height) {
      Arrays.fill(masks, 0);
      // Two chunks at a time halves the traffic to the other arrays.
      for (int row = top, bit = 1; row < rows && bit != 0; row += 2 * height, bit <<= 2) {
        int end = Math.min(rows, row + 2 * height);
        load(product, row * columns, length, rows * columns, chunk);
        load(product, row * columns + length, length, rows * columns, nextChunk);
        addToSums(length);
        mark(length, columnLimits, min(limits.rows(), row, end), bit);
        if (otherLimits != limits) {
          mark(length, otherColumnLimits, min(otherLimits.rows(), row, end), bit);
        }
      }
      listHits(product, top, height, rows, columns, hits);
    }
    for (int i = columns; i < length; i++) {
      sums[i % columns] += sums[i];
    }
    return sums;
  }

  /** Past the product's end come zeros, which change no sum. */
  private static void load(IntBuffer product, int start, int length, int end, int[] into) {
    int present = Math.max(0, Math.min(length, end - start));
    product.get(Math.min(start, end), into, 0, present);
    if (present < length) {
      Arrays.fill(into, present, length, 0);
    }
  }

  private void addToSums(int length) {
    for (int i = 0; i < length; i++) {
      sums[i] += chunk[i] + nextChunk[i];
    }
  }

  private void mark(int length, int[] limits, int rowLimit, int bit) {
    int nextBit = bit << 1;
    for (int i = 0; i < length; i++) {
      int limit = limits[i] + rowLimit;
      masks[i] |= (((limit - chunk[i]) >> 31) & bit) | (((limit - nextChunk[i]) >> 31) & nextBit);
    }
  }

  private void listHits(IntBuffer product, int top, int height, int rows, int columns, Hits hits) {
    for (int offset = 0; offset < height; offset++) {
      int start = offset * columns;
      int marked = listMarked(start, columns);
      for (int i = 0; i < marked; i++) {
        for (int mask = masks[start + places[i]]; mask != 0; mask &= mask - 1) {
          int row = top + Integer.numberOfTrailingZeros(mask) * height + offset;
          if (row < rows) {
            hits.add(row, places[i], product.get(row * columns + places[i]));
          }
        }
      }
    }
  }

  /** Without a branch, since the marks fall at random. */
  private int listMarked(int start, int columns) {
    int count = 0;
    for (int column = 0; column < columns; column++) {
      int mask = masks[start + column];
      places[count] = column;
      count += (mask | -mask) >>> 31;
    }
    return count;
  }

  private static int min(int[] values, int from, int to) {
    int min = values[from];
    for (int i = from + 1; i < to; i++) {
      min = Math.min(min, values[i]);
    }
    return min;
  }
}
