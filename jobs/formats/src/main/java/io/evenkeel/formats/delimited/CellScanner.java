package io.evenkeel.formats.delimited;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.evenkeel.formats.spi.TableOptions.Quote;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Goes through the cells of one row, without their padding and quotes. */
final class CellScanner {
  private final char delimiter;
  private final Quote quote;
  private final boolean mayBePadded;
  private byte[] bytes = new byte[0];
  private int position;
  private int end;
  private int from;
  private int to;
  private boolean quoted;
  private boolean padded;
  private boolean unclosed;
  private boolean strayQuote;
  private boolean quotedBackslash;

  CellScanner(Dialect dialect, Quote quote) {
    this.delimiter = dialect.delimiter();
    this.quote = quote;
    this.mayBePadded = dialect.mayBePadded();
  }

  /** Begins at the start of a row. */
  CellScanner reset(byte[] row, int start, int rowEnd) {
    bytes = row;
    position = start;
    end = rowEnd;
    strayQuote = false;
    quotedBackslash = false;
    return this;
  }

  /** Moves to the next cell. Numbers in brackets are one cell, even without quotes. */
  boolean next() {
    return next(position, /* isId= */ false);
  }

  /** Moves to the cell that begins here, if the row has not ended. */
  boolean next(int start, boolean isId) {
    if (start > end) {
      return false;
    }
    from = mayBePadded ? pastPadding(start) : start;
    quoted = quote != Quote.NONE && from < end && bytes[from] == '"';
    int closing = quoted ? closingQuote(from + 1) : isId ? from : closingBracket(from);
    unclosed = quoted && closing == end;
    int stop = quoted && !unclosed ? closing + 1 : closing;
    for (; stop < end && !isDelimiter(bytes[stop]); stop++) {
      strayQuote |= bytes[stop] == '"';
    }
    position = stop + 1;
    to = mayBePadded ? beforePadding(stop) : stop;
    padded = delimiter != ' ' && (from > start || to < stop);
    // Text after the closing quote makes the quotes a part of the cell.
    if (quoted && !unclosed && to == closing + 1) {
      from++;
      to--;
    } else {
      strayQuote |= quoted;
      quoted = false;
    }
    return true;
  }

  /** The texts of the cells that remain. */
  List<String> texts() {
    List<String> texts = new ArrayList<>();
    while (next()) {
      texts.add(trim().text());
    }
    return texts;
  }

  /** Leaves out the padding within the cell's quotes, too. */
  CellScanner trim() {
    from = Math.min(to, pastPadding(from));
    to = beforePadding(to);
    return this;
  }

  /** Where the next cell begins. It is past the end of the row if there is none. */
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

  boolean isPadded() {
    return padded;
  }

  /** Whether it opens a quote that the row does not close. */
  boolean isUnclosed() {
    return unclosed;
  }

  /** Whether the row so far has a quotation mark where a writer that quotes would put none. */
  boolean sawStrayQuote() {
    return strayQuote && quote != Quote.NONE;
  }

  /** Whether the row so far has a backslash within quotes, so that the way of escaping matters. */
  boolean sawQuotedBackslash() {
    return quotedBackslash;
  }

  /** Its bytes, with escapes undone. */
  byte[] content() {
    if (!quoted) {
      return Arrays.copyOfRange(bytes, from, to);
    }
    byte[] content = new byte[to - from];
    int length = 0;
    for (int at = from; at < to; at++) {
      content[length++] = bytes[isEscape(at, to) ? ++at : at];
    }
    return length == content.length ? content : Arrays.copyOf(content, length);
  }

  String text() {
    return new String(content(), UTF_8);
  }

  private int closingQuote(int start) {
    for (int at = start; at < end; at++) {
      if (bytes[at] == '"' || bytes[at] == '\\') {
        quotedBackslash |= bytes[at] == '\\';
        if (isEscape(at, end)) {
          at++;
        } else if (bytes[at] == '"') {
          return at;
        }
      }
    }
    return end;
  }

  private boolean isEscape(int at, int limit) {
    byte escape = (byte) (quote == Quote.BACKSLASH ? '\\' : '"');
    return bytes[at] == escape
        && at + 1 < limit
        && (bytes[at + 1] == '"' || bytes[at + 1] == escape);
  }

  /** Where numbers in brackets end, if such begin here and fill the cell. */
  private int closingBracket(int start) {
    int depth = 0;
    for (int at = start; at < end; at++) {
      if (VectorScanner.opens(bytes[at])) {
        depth++;
      } else if (depth == 0 || !VectorScanner.mayHold(bytes[at])) {
        break;
      } else if (VectorScanner.closes(bytes[at]) && --depth == 0) {
        int after = pastPadding(at + 1);
        return after == end || isDelimiter(bytes[after]) || isDelimiter(bytes[at + 1]) ? at : start;
      }
    }
    return start;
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

  private boolean isDelimiter(byte character) {
    return character == delimiter || (delimiter == ' ' && character == '\t');
  }

  private boolean isPadding(byte character) {
    return character == ' ' || (character == '\t' && delimiter != '\t');
  }
}
