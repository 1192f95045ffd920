package io.evenkeel.matrix.sparse;

import io.evenkeel.formats.matrix.SparseReader;
import io.evenkeel.matrix.factor.NormReader;
import io.evenkeel.matrix.result.SumBatch;
import java.io.IOException;

/**
 * Keeps a sum for every column of a block. Three levels of bits mark those in use, so they are
 * found in order without sorting, and without a pass over the rest.
 */
final class DenseAccumulator implements RowAccumulator {
  private static final int WORD_SHIFT = 6;
  private static final int GROUP_SHIFT = 2 * WORD_SHIFT;
  private static final int REGION_SHIFT = 15;
  private static final int GROUPS_PER_REGION = 1 << (REGION_SHIFT - GROUP_SHIFT);

  /** One word marks the regions. All of a worker's threads have no more columns between them. */
  static final int MAX_COLUMNS = Long.SIZE << REGION_SHIFT;

  /** How many rows of the block are asked for at once. */
  private static final int BATCH = 64;

  private final double[] sums;

  /** A bit for each column. */
  private final long[] words;

  /** A bit for each word. */
  private final long[] groups;

  private final int[] usedWords;

  private final int[] starts = new int[BATCH];
  private final int[] ends = new int[BATCH];

  /** With one more, which keeps the compiler from dropping the loads of {@link #prefetch}. */
  private final double[] factors = new double[BATCH + 1];

  DenseAccumulator(int width) {
    this.sums = new double[width];
    this.words = new long[(width >>> WORD_SHIFT) + 1];
    this.groups = new long[((width >>> REGION_SHIFT) + 1) * GROUPS_PER_REGION];
    this.usedWords = new int[words.length];
  }

  @Override
  public void multiply(
      int row, SparseReader entries, NormReader.Divisors divisors, ColumnBlock block, SumBatch out)
      throws IOException {
    long regions = 0;
    while (entries.entriesLeft() > 0) {
      int count = 0;
      for (; count < BATCH && entries.nextEntry(); count++) {
        factors[count] = divisors.divide(entries.value(), row);
        starts[count] = block.start(entries.column());
        ends[count] = block.start(entries.column() + 1);
      }
      prefetch(block, count);
      for (int i = 0; i < count; i++) {
        regions |= add(factors[i], block, starts[i], ends[i]);
      }
    }
    drain(row, listUsedWords(regions), out);
    out.flush(row);
  }

  /** Asks memory for the ends of the batch's rows in a tight loop, so that the delays overlap. */
  private void prefetch(ColumnBlock block, int count) {
    double sum = 0;
    for (int i = 0; i < count; i++) {
      int first = starts[i];
      int last = ends[i] - 1;
      if (first <= last) {
        sum += block.column(first) + block.column(last) + block.value(first) + block.value((first + last) >>> 1) + block.value(last);
      }
    }
    factors[BATCH] = sum;
  }

  /** Adds a multiple of some of the block's entries, and returns a bit for each region touched. */
  private long add(double factor, ColumnBlock block, int from, int to) {
    long regions = 0;
    for (int entry = from; entry < to; entry++) {
      int column = block.column(entry);
      sums[column] += factor * block.value(entry);
      words[column >>> WORD_SHIFT] |= 1L << column;
      groups[column >>> GROUP_SHIFT] |= 1L << (column >>> WORD_SHIFT);
      regions |= 1L << (column >>> REGION_SHIFT);
    }
    return regions;
  }

  private int listUsedWords(long regions) {
    int count = 0;
    for (long left = regions; left != 0; left &= left - 1) {
      int first = Long.numberOfTrailingZeros(left) * GROUPS_PER_REGION;
      for (int group = first; group < first + GROUPS_PER_REGION; group++) {
        for (long bits = groups[group]; bits != 0; bits &= bits - 1) {
          usedWords[count++] = group * Long.SIZE + Long.numberOfTrailingZeros(bits);
        }
        groups[group] = 0;
      }
    }
    return count;
  }

  private void drain(int row, int count, SumBatch out) throws IOException {
    for (int i = 0; i < count; i++) {
      int word = usedWords[i];
      for (long bits = words[word]; bits != 0; bits &= bits - 1) {
        int column = word * Long.SIZE + Long.numberOfTrailingZeros(bits);
        out.add(row, column, sums[column]);
        sums[column] = 0;
      }
      words[word] = 0;
    }
  }
}
