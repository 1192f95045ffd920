package io.evenkeel.matrix.search.filter;

import java.io.IOException;
import java.nio.IntBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Finds the few entries of a rough product that exceed their limits, for one thread. It goes by
 * chunks of a few rows, which it copies to an array: Java vectorises only simple loops over arrays.
 */
final class ProductScanner {
  private static final int CHUNK_ENTRIES = 1024;

  /** With its header, an array is whole cache lines long, so that neighbours are aligned alike. */
  private static final int ARRAY_LENGTH = CHUNK_ENTRIES + 140;

  /** A hit has its column in so many low bits, and its row above them. */
  private static final int COLUMN_BITS = 16;

  /** Takes the places of entries that may exceed their limits. */
  interface Hits {
    void accept(int[] hits, int count) throws IOException;
  }

  private final int[] chunk = new int[ARRAY_LENGTH];
  private final int[] nextChunk = new int[ARRAY_LENGTH];
  private final int[] limits = new int[ARRAY_LENGTH];
  private final int[] sums = new int[ARRAY_LENGTH];

  /** For each place in a chunk, a bit for each of the latest chunks that has a hit there. */
  private final int[] masks = new int[ARRAY_LENGTH];

  private final int[] places = new int[CHUNK_ENTRIES];
  private final int[] found = new int[Integer.SIZE * CHUNK_ENTRIES];

  static int rowOf(int hit) {
    return hit >>> COLUMN_BITS;
  }

  static int columnOf(int hit) {
    return hit & ((1 << COLUMN_BITS) - 1);
  }

  /**
   * Goes through a product, whose entry's limit is its row's plus its column's.
   *
   * @param columnSums is filled, unless it is null
   */
  void scan(
      IntBuffer product,
      int rows,
      int columns,
      int[] rowLimits,
      int[] columnLimits,
      int @Nullable [] columnSums,
      Hits hits)
      throws IOException {
    int height = Math.min(rows, CHUNK_ENTRIES / columns);
    for (int row = 0; row < height; row++) {
      System.arraycopy(columnLimits, 0, limits, row * columns, columns);
    }
    Arrays.fill(sums, 0);
    for (int top = 0; top < rows; top += Integer.SIZE * height) {
      Arrays.fill(masks, 0);
      for (int row = top, bit = 1; row < rows && bit != 0; row += 2 * height, bit <<= 2) {
        int rowLimit = min(rowLimits, row, Math.min(rows, row + 2 * height));
        scanTwoChunks(
            product,
            row * columns,
            height * columns,
            rows * columns,
            rowLimit,
            bit,
            columnSums != null);
      }
      hits.accept(found, listHits(top, height, rows, columns));
    }
    if (columnSums != null) {
      Arrays.fill(columnSums, 0);
      for (int row = 0; row < height; row++) {
        for (int column = 0; column < columns; column++) {
          columnSums[column] += sums[row * columns + column];
        }
      }
    }
  }

  /** Two at a time halves the traffic to the other arrays. */
  private void scanTwoChunks(
      IntBuffer product, int start, int length, int end, int rowLimit, int bit, boolean adds) {
    int[] first = load(product, start, length, end, chunk);
    int[] second = load(product, start + length, length, end, nextChunk);
    int nextBit = bit << 1;
    for (int i = 0; i < length; i++) {
      int limit = limits[i] + rowLimit;
      masks[i] |= (((limit - first[i]) >> 31) & bit) | (((limit - second[i]) >> 31) & nextBit);
    }
    if (adds) {
      for (int i = 0; i < length; i++) {
        sums[i] += first[i] + second[i];
      }
    }
  }

  /** Past the product's end come zeros, which change no sum. */
  private static int[] load(IntBuffer product, int start, int length, int end, int[] into) {
    int present = Math.max(0, Math.min(length, end - start));
    product.get(Math.min(start, end), into, 0, present);
    if (present < length) {
      Arrays.fill(into, present, length, 0);
    }
    return into;
  }

  private int listHits(int top, int height, int rows, int columns) {
    int count = 0;
    for (int offset = 0; offset < height; offset++) {
      int start = offset * columns;
      int marked = listMarked(start, columns);
      for (int i = 0; i < marked; i++) {
        for (int mask = masks[start + places[i]]; mask != 0; mask &= mask - 1) {
          int row = top + Integer.numberOfTrailingZeros(mask) * height + offset;
          found[count] = row << COLUMN_BITS | places[i];
          count += row < rows ? 1 : 0;
        }
      }
    }
    return count;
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
