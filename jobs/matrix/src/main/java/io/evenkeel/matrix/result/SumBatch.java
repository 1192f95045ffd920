package io.evenkeel.matrix.result;

import io.evenkeel.formats.matrix.SparseWriter;
import java.io.IOException;

/** Gathers the complete sums of one row, in rising columns, and hands them on some at a time. */
public final class SumBatch {
  /** Takes a batch, whose columns count from the first of their block. */
  public interface Destination {
    void accept(int row, SumBatch batch) throws IOException;
  }

  private static final int CAPACITY = 1 << 10;

  private final Destination destination;
  private final int[] columns = new int[CAPACITY];
  private final double[] sums = new double[CAPACITY];
  private int count;

  public SumBatch(Destination destination) {
    this.destination = destination;
  }

  public void add(int row, int column, double sum) throws IOException {
    columns[count] = column;
    sums[count] = sum;
    if (++count == CAPACITY) {
      flush(row);
    }
  }

  /** Hands on all the sums of a row. */
  public void addRow(int row, int[] rowColumns, double[] rowSums, int length) throws IOException {
    for (int from = 0; from < length; from += CAPACITY) {
      count = Math.min(CAPACITY, length - from);
      System.arraycopy(rowColumns, from, columns, 0, count);
      System.arraycopy(rowSums, from, sums, 0, count);
      flush(row);
    }
  }

  /** Follows the last sum that is added to a row. */
  public void flush(int row) throws IOException {
    if (count > 0) {
      destination.accept(row, this);
      count = 0;
    }
  }

  /** Rounds the sums as the result holds them, and drops those that are then zero. */
  void keepNonzeros(SparseResult result) {
    int kept = 0;
    for (int i = 0; i < count; i++) {
      double sum = result.rounded(sums[i]);
      if (sum != 0) {
        columns[kept] = columns[i];
        sums[kept++] = sum;
      }
    }
    count = kept;
  }

  void writeTo(SparseWriter writer) throws IOException {
    writer.addAll(columns, sums, count);
  }

  public int count() {
    return count;
  }

  public int column(int index) {
    return columns[index];
  }

  public double sum(int index) {
    return sums[index];
  }
}
