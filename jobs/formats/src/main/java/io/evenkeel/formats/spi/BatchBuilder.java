package io.evenkeel.formats.spi;

import java.io.IOException;

/** Gathers dense values or sparse entries, one at a time, into batches for a {@link BatchSink}. */
public final class BatchBuilder {
  /** Small enough that a batch stays in the processor's cache. */
  private static final int CAPACITY = 1 << 10;

  private final BatchSink sink;
  private final double[] values = new double[CAPACITY];
  private final long[] rows = new long[CAPACITY];
  private final int[] columns = new int[CAPACITY];
  private boolean sparse;
  private int count;

  public BatchBuilder(BatchSink sink) {
    this.sink = sink;
  }

  public void value(double value) throws IOException {
    values[count++] = value;
    if (count == CAPACITY) {
      flush();
    }
  }

  public void values(double[] row) throws IOException {
    for (int done = 0; done < row.length; ) {
      int run = Math.min(row.length - done, CAPACITY - count);
      System.arraycopy(row, done, values, count, run);
      done += run;
      count += run;
      if (count == CAPACITY) {
        flush();
      }
    }
  }

  public void entry(long row, int column, double value) throws IOException {
    sparse = true;
    rows[count] = row;
    columns[count] = column;
    value(value);
  }

  public void entry(byte[] row, byte[] column, double value) throws IOException {
    sink.entry(row, column, value);
  }

  public void id(byte[] id) throws IOException {
    sink.id(id);
  }

  /** Must follow the last value. */
  public void flush() throws IOException {
    if (sparse) {
      sink.entries(rows, columns, values, count);
    } else if (count > 0) {
      sink.values(values, count);
    }
    count = 0;
  }
}
