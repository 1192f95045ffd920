package io.evenkeel.matrix.sparse;

import io.evenkeel.formats.matrix.SparseReader;
import io.evenkeel.matrix.factor.Divisors;
import io.evenkeel.matrix.result.SumBatch;
import java.io.IOException;
import java.util.Arrays;

/**
 * Goes through a row's terms twice. The first time marks their columns in three levels of bits. The
 * second adds each term at its column's rank among the marked ones, so the sums come out in order
 * without sorting, and lie together in the cache however wide the block is.
 */
final class BitmapAccumulator implements RowAccumulator {
  private static final int WORD_SHIFT = 6;
  private static final int GROUP_SHIFT = 2 * WORD_SHIFT;
  private static final int REGION_SHIFT = 15;
  private static final int GROUPS_PER_REGION = 1 << (REGION_SHIFT - GROUP_SHIFT);

  /** One word marks the regions. All of a worker's threads have no more columns between them. */
  static final int MAX_COLUMNS = Long.SIZE << REGION_SHIFT;

  /** A bit for each column. */
  private final long[] words;

  /** A bit for each word. */
  private final long[] groups;

  private final int[] usedWords;

  /** For each used word, how many columns are marked before it. */
  private final int[] ranks;

  private int usedWordCount;
  private int[] columns = new int[0];
  private double[] sums = new double[0];

  private final RowTerms terms = new RowTerms();

  BitmapAccumulator(int width) {
    this.words = new long[(width >>> WORD_SHIFT) + 1];
    this.groups = new long[((width >>> REGION_SHIFT) + 1) * GROUPS_PER_REGION];
    this.usedWords = new int[words.length];
    this.ranks = new int[words.length];
  }

  @Override
  public void multiply(
      int row, SparseReader entries, Divisors divisors, ColumnBlock block, SumBatch out)
      throws IOException {
    boolean more = terms.next(row, entries, divisors, block);
    boolean oneBatch = !more;
    long regions = mark(terms.columns, terms.count());
    while (more) {
      more = terms.next(row, entries, divisors, block);
      regions |= mark(terms.columns, terms.count());
    }
    int count = rank(regions);
    clearSums(count);
    if (oneBatch) {
      add(terms.columns, terms.values, terms.count());
    } else {
      entries.rewindRow();
      do {
        more = terms.next(row, entries, divisors, block);
        add(terms.columns, terms.values, terms.count());
      } while (more);
    }
    out.addRow(row, columns, sums, count);
    clearMarks();
  }

  /** Marks some columns, and returns a bit for each region used. */
  private long mark(int[] termColumns, int count) {
    long regions = 0;
    for (int term = 0; term < count; term++) {
      int column = termColumns[term];
      words[column >>> WORD_SHIFT] |= 1L << column;
      groups[column >>> GROUP_SHIFT] |= 1L << (column >>> WORD_SHIFT);
      regions |= 1L << (column >>> REGION_SHIFT);
    }
    return regions;
  }

  /** Ranks the used words, and returns how many columns are marked. */
  private int rank(long regions) {
    int used = 0;
    int marked = 0;
    for (long left = regions; left != 0; left &= left - 1) {
      int first = Long.numberOfTrailingZeros(left) * GROUPS_PER_REGION;
      for (int group = first; group < first + GROUPS_PER_REGION; group++) {
        for (long bits = groups[group]; bits != 0; bits &= bits - 1) {
          int word = group * Long.SIZE + Long.numberOfTrailingZeros(bits);
          usedWords[used++] = word;
          ranks[word] = marked;
          marked += Long.bitCount(words[word]);
        }
        groups[group] = 0;
      }
    }
    usedWordCount = used;
    return marked;
  }

  private void clearSums(int count) {
    if (count > sums.length) {
      int length = Math.min(2 * count, words.length * Long.SIZE);
      columns = new int[length];
      sums = new double[length];
    }
    Arrays.fill(sums, 0, count, 0);
  }

  private void add(int[] termColumns, double[] termValues, int count) {
    for (int term = 0; term < count; term++) {
      int column = termColumns[term];
      int word = column >>> WORD_SHIFT;
      int rank = ranks[word] + Long.bitCount(words[word] & ((1L << column) - 1));
      columns[rank] = column;
      sums[rank] += termValues[term];
    }
  }

  private void clearMarks() {
    for (int i = 0; i < usedWordCount; i++) {
      words[usedWords[i]] = 0;
    }
  }
}
