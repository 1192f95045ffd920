package io.evenkeel.matrix.sparse;

import io.evenkeel.formats.matrix.SparseReader;
import io.evenkeel.matrix.factor.Divisors;
import java.io.IOException;

/**
 * The terms of one row of a product, in the order of the inner index and a batch at a time. They
 * are copied from the block into arrays, so that the loops over them are long and have no calls.
 * Such loops are quick from the start, and the compiler optimises them at once.
 */
final class RowTerms {
  private static final int CAPACITY = 1 << 12;

  /** How many rows of the block are asked for at once. */
  private static final int MAX_RUNS = 64;

  final int[] columns = new int[CAPACITY];
  final double[] values = new double[CAPACITY];
  private int count;

  // The entries of the block that are yet to be copied: a run for each entry of the row.
  private final int[] starts = new int[MAX_RUNS];
  private final int[] ends = new int[MAX_RUNS];

  /** With one more, which keeps the compiler from dropping the loads of {@link #prefetch}. */
  private final double[] factors = new double[MAX_RUNS + 1];

  private int runs;
  private int nextRun;

  /** How many terms the batch has. */
  int count() {
    return count;
  }

  /** Lists the next batch of the reader's row, and returns whether any more may follow it. */
  boolean next(int row, SparseReader entries, Divisors divisors, ColumnBlock block)
      throws IOException {
    count = 0;
    while (count < CAPACITY) {
      if (nextRun == runs) {
        if (entries.entriesLeft() == 0) {
          return false;
        }
        readRuns(row, entries, divisors, block);
      }
      copyRun(block);
    }
    return true;
  }

  private void readRuns(int row, SparseReader entries, Divisors divisors, ColumnBlock block)
      throws IOException {
    nextRun = 0;
    for (runs = 0; runs < MAX_RUNS && entries.nextEntry(); runs++) {
      factors[runs] = divisors.divide(entries.value(), row);
      starts[runs] = block.start(entries.column());
      ends[runs] = block.start(entries.column() + 1);
    }
    prefetch(block);
  }

  /** Asks memory for the ends of the runs in a tight loop, so that the delays overlap. */
  private void prefetch(ColumnBlock block) {
    double sum = 0;
    for (int run = 0; run < runs; run++) {
      int first = starts[run];
      int last = ends[run] - 1;
      if (first <= last) {
        sum +=
            block.column(first)
                + block.column(last)
                + block.value(first)
                + block.value((first + last) >>> 1)
                + block.value(last);
      }
    }
    factors[MAX_RUNS] = sum;
  }

  private void copyRun(ColumnBlock block) {
    int length = Math.min(ends[nextRun] - starts[nextRun], CAPACITY - count);
    block.copy(starts[nextRun], length, columns, values, count);
    scale(count, count + length, factors[nextRun]);
    count += length;
    starts[nextRun] += length;
    if (starts[nextRun] == ends[nextRun]) {
      nextRun++;
    }
  }

  private void scale(int from, int to, double factor) {
    for (int term = from; term < to; term++) {
      values[term] *= factor;
    }
  }
}
