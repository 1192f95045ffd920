package io.evenkeel.formats.parquet;

import java.io.IOException;

/** The data of a slice, row by row. A row reaches the sink only if it is kept. */
interface RowCursor {
  /** Reads the next row, and returns false if it is to be dropped for what it lacks. */
  boolean next() throws IOException;

  /** Keeps the row that was just read, as this row of the matrix and with these ids. */
  void keep(long row, byte[][] ids) throws IOException;

  /** Follows the last row. */
  void flush() throws IOException;
}
