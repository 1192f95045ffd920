package io.evenkeel.formats.text;

import java.io.IOException;
import java.util.List;

/** Turns lines of data into numbers. A record is a line, unless {@link #isOpen} says otherwise. */
public interface LineParser {

  /**
   * Reads one line.
   *
   * @param offset where in its file the line begins
   */
  void parse(byte[] bytes, int from, int to, long offset) throws IOException, LineException;

  /** Comes before a file's lines. {@code whole} tells whether this parser will see them all. */
  default void beginFile(String name, boolean whole) {}

  /** Follows a file's last line. */
  default void endFile() throws LineException {}

  /** Whether the record goes on, so that it must be parsed again with its next line added. */
  default boolean isOpen() {
    return false;
  }

  /**
   * Whether a range that begins within a file may begin to parse at this line. The answer must
   * depend on nothing but the line, since the range before asks too, and reads on until then.
   */
  default boolean beginsRecord(byte[] bytes, int from, int to) {
    return true;
  }

  /** The rows or entries, so far. */
  long records();

  /** The rows that were skipped because all their cells were empty. */
  default long emptyRows() {
    return 0;
  }

  /** The rows that {@code --missing drop} left out. */
  default long droppedRows() {
    return 0;
  }

  /** Whole sentences for the user. */
  default List<String> warnings() {
    return List.of();
  }
}
