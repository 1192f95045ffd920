package io.evenkeel.formats.text;

import static java.nio.charset.StandardCharsets.UTF_8;

/** A fault in the present line of a text file. Whoever counts the lines adds the place. */
public final class LineException extends Exception {
  private final int column;

  /**
   * Takes the cause and the remedy.
   *
   * @param column the cell or field, counting from 1, or 0 if it is the whole line
   */
  LineException(int column, String reason) {
    super(reason);
    this.column = column;
  }

  public int column() {
    return column;
  }

  public String reason() {
    return String.valueOf(getMessage());
  }

  /** The message for the user. */
  public static String describe(String file, long line, int column, String reason) {
    return "%s, line %s%s: %s"
        .formatted(file, line, column == 0 ? "" : ", column " + column, reason);
  }

  /** A user's text, short enough for a message. */
  static String quote(byte[] bytes, int from, int to) {
    int most = 60;
    return "'"
        + new String(bytes, from, Math.min(most, to - from), UTF_8)
        + (to - from > most ? "...'" : "'");
  }
}
