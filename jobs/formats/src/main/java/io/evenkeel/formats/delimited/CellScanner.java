package io.evenkeel.formats.delimited;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/**
 * Goes through the cells of one line, without their padding and quotes. A space as the delimiter
 * stands for any run of spaces and tabs.
 */
final class CellScanner {
  private final char delimiter;
  private byte[] bytes = new byte[0];
  private int position;
  private int end;
  private int from;
  private int to;
  private boolean quoted;
  private boolean unclosed;

  CellScanner(char delimiter) {
    this.delimiter = delimiter;
  }

  /** Begins at the start of a line or of a cell. */
  CellScanner reset(byte[] line, int start, int lineEnd) {
    bytes = line;
    position = start;
    end = lineEnd;
    return this;
  }

  boolean next() {
    if (position > end) {
      return false;
    }
    from = pastPadding(position);
    quoted = from < end && bytes[from] == '"';
    int closing = quoted ? closingQuote(from + 1) : from;
    unclosed = quoted && closing == end;
    int stop = closing;
    while (stop < end && bytes[stop] != delimiter && !(delimiter == ' ' && bytes[stop] == '\t')) {
      stop++;
    }
    position = stop + 1;
    to = beforePadding(stop);
    // Text after the closing quote makes the quotes a part of the cell.
    quoted &= !unclosed && to == closing + 1;
    if (quoted) {
      from++;
      to--;
    }
    return true;
  }

  /** Leaves out the padding within the cell's quotes, too. */
  CellScanner trim() {
    from = Math.min(to, pastPadding(from));
    to = beforePadding(to);
    return this;
  }

  /** Where the next cell begins. It is past the end of the line if there is none. */
  int position() {
    return position;
  }

  int from() {
    return from;
  }

  int to() {
    return to;
  }

  boolean isEmpty() {
    return from == to;
  }

  boolean isQuoted() {
    return quoted;
  }

  /** Whether it opens a quote that the line does not close. */
  boolean isUnclosed() {
    return unclosed;
  }

  /** Its bytes, with doubled quotes undone. */
  byte[] content() {
    byte[] content = new byte[to - from];
    int length = 0;
    for (int at = from; at < to; at += quoted && bytes[at] == '"' ? 2 : 1) {
      content[length++] = bytes[at];
    }
    return length == content.length ? content : Arrays.copyOf(content, length);
  }

  String text() {
    return new String(content(), UTF_8);
  }

  private int closingQuote(int start) {
    int at = start;
    while (at < end && (bytes[at] != '"' || (at + 1 < end && bytes[at + 1] == '"'))) {
      at += bytes[at] == '"' ? 2 : 1;
    }
    return at;
  }

  private int pastPadding(int start) {
    int at = start;
    while (at < end && isPadding(bytes[at])) {
      at++;
    }
    return at;
  }

  private int beforePadding(int stop) {
    int at = stop;
    while (at > from && isPadding(bytes[at - 1])) {
      at--;
    }
    return at;
  }

  private boolean isPadding(byte character) {
    return character == ' ' || (character == '\t' && delimiter != '\t');
  }
}
