package io.evenkeel.formats.text;

import io.evenkeel.common.Quantities;
import io.evenkeel.formats.matrix.IdType;
import java.util.Arrays;

/** Walks the fields of a line, which spaces or tabs divide and nothing quotes. */
public final class FieldScanner {
  private final NumberScanner numbers;
  private byte[] bytes = new byte[0];
  private int limit;
  private int start;
  private int at;
  private int field;

  public FieldScanner(NumberScanner numbers) {
    this.numbers = numbers;
  }

  /** Stands before a line's first field. */
  public void reset(byte[] line, int from, int to) {
    bytes = line;
    limit = to;
    at = from;
    field = 0;
  }

  /** Moves to the next field, unless the line has ended. The last must have been taken whole. */
  public boolean next() {
    while (at < limit && isSpace(bytes[at])) {
      at++;
    }
    start = at;
    field++;
    return at < limit;
  }

  /** Where in the bytes it stands. */
  public int position() {
    return at;
  }

  public boolean atFieldEnd() {
    return at == limit || isSpace(bytes[at]);
  }

  /** Takes this text, if it comes next. */
  public boolean take(String ascii) {
    for (int i = 0; i < ascii.length(); i++) {
      if (at + i == limit || bytes[at + i] != ascii.charAt(i)) {
        return false;
      }
    }
    at += ascii.length();
    return true;
  }

  /** Takes some digits. Returns -1 if there are none, or their number is past {@code max}. */
  public long takeIndex(long max) {
    int first = at;
    long index = 0;
    for (; at < limit && NumberScanner.isDigit(bytes[at]) && index <= max; at++) {
      index = index * 10 + (bytes[at] - '0');
    }
    return at == first || index > max ? -1 : index;
  }

  /** Takes the rest of the field, and tells whether that was a number. */
  public boolean takeNumber() {
    int stop = numbers.scan(bytes, at, limit);
    boolean whole = stop != NumberScanner.NO_NUMBER && (stop == limit || isSpace(bytes[stop]));
    at = whole ? stop : fieldEnd();
    return whole;
  }

  /** The number that was last taken. */
  public double value() {
    return numbers.value();
  }

  /** Takes the rest of the field, which must be a number. */
  public double requireNumber() throws LineException {
    if (!takeNumber()) {
      throw fault("is not a number. Write numbers as in 1.5 or -2e3.");
    }
    return value();
  }

  /** Takes the rest of the field, whatever it is. */
  public void skip() {
    at = fieldEnd();
  }

  /** A copy of some of the line's bytes, which begin with its first field. */
  public byte[] id(int from, int to) throws LineException {
    if (to - from > IdType.MAX_BYTES) {
      throw new LineException(
          1,
          "the id is past the limit of %s. Shorten it."
              .formatted(Quantities.count(IdType.MAX_BYTES, "byte")));
    }
    return Arrays.copyOfRange(bytes, from, to);
  }

  /** Quotes the field, and goes on with the reason. */
  public LineException fault(String reason) {
    return new LineException(field, LineException.quote(bytes, start, fieldEnd()) + " " + reason);
  }

  /** For the field that {@link #next} did not find. */
  public LineException missing(String reason) {
    return new LineException(field, reason);
  }

  private int fieldEnd() {
    int end = at;
    while (end < limit && !isSpace(bytes[end])) {
      end++;
    }
    return end;
  }

  private static boolean isSpace(byte character) {
    return character == ' ' || character == '\t';
  }
}
