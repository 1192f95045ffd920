package io.evenkeel.formats.text;

import java.io.IOException;

/** Turns lines of data into numbers. It keeps nothing between lines but counts. */
public interface LineParser {
  /** Takes what the lines hold. */
  interface Sink {
    /** The next entry of a dense matrix. */
    default void value(double value) throws IOException {}

    /** An entry of a sparse matrix, counting from 0. */
    default void entry(int row, int column, double value) throws IOException {}

    /** The name of the present row. */
    default void id(byte[] id) throws IOException {}
  }

  /**
   * Reads one line.
   *
   * @param offset where in its file the line begins
   */
  void parse(byte[] bytes, int from, int to, long offset) throws IOException, LineException;

  /** The rows of a table, or the entries of a Matrix Market file, so far. */
  long records();

  /** The rows that were skipped because all their cells were empty. */
  default long emptyRows() {
    return 0;
  }
}
