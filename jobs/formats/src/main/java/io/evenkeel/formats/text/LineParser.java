package io.evenkeel.formats.text;

import java.io.IOException;

/** Turns lines of data into numbers. It keeps nothing between lines but counts. */
public interface LineParser {

  /**
   * Reads one line.
   *
   * @param offset where in its file the line begins
   */
  void parse(byte[] bytes, int from, int to, long offset) throws IOException, LineException;

  /** The rows or entries, so far. */
  long records();

  /** The rows that were skipped because all their cells were empty. */
  default long emptyRows() {
    return 0;
  }
}
