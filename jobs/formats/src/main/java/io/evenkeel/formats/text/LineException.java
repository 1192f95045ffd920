package io.evenkeel.formats.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.evenkeel.formats.spi.ReadFault;

/** A fault in the present line of a text file. Whoever counts the lines adds the place. */
public final class LineException extends Exception {
  private final int column;

  /**
   * Takes the cause and the remedy.
   *
   * @param column the cell or field, counting from 1, or 0 if it is the whole line
   */
  public LineException(int column, String reason) {
    // A parser may try a line in several ways, and nobody reads the stack.
    super(reason, null, false, false);
    this.column = column;
  }

  public int column() {
    return column;
  }

  /** This fault, at its place. */
  public ReadFault at(String file, long line) {
    return new ReadFault(file, line, column, String.valueOf(getMessage()));
  }

  /** A user's text, short enough for a message. */
  public static String quote(byte[] bytes, int from, int to) {
    int max = 60;
    return "'"
        + new String(bytes, from, Math.min(max, to - from), UTF_8)
        + (to - from > max ? "...'" : "'");
  }
}
