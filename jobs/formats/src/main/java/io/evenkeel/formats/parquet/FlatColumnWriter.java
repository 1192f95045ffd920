package io.evenkeel.formats.parquet;

import java.io.IOException;

/**
 * Writes a column with one value in each row and no nulls. It is given keys that stand for the
 * values, such as the numbers of rows for their ids.
 */
interface FlatColumnWriter extends ColumnWriter {
  int PAGE_ROWS = 1 << 16;

  /** Adds the value that a key stands for. */
  interface Values {
    void add(long key, PlainValues page) throws IOException;
  }

  void add(long[] keys, int count) throws IOException;
}
