package io.evenkeel.formats.delimited;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.evenkeel.formats.text.NumberScanner;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads a vector that is written in one cell: {@code [1.0, 2.0]} in any brackets or none, with one
 * separator throughout, or Spark ML's sparse {@code (size,[indices],[values])}.
 */
final class VectorScanner {
  static final int NO_VECTOR = -1;

  /** A sparse vector can claim any size, and is expanded on the heap. */
  private static final int MAX_LENGTH = 1 << 22;

  private static final Pattern SPARSE =
      Pattern.compile("\\((\\d{1,7}), ?(\\[[^]]*+]), ?(\\[[^]]*+])\\)");

  /** NumPy 2 prints each element of a list so. */
  private static final Pattern NUMPY_SCALAR = Pattern.compile("np\\.[a-z]++\\d++\\(([^)]*+)\\)");

  /** How NumPy, PyTorch, PySpark and Scala print a vector, and a matrix of one row. */
  private static final Pattern PRINTED =
      Pattern.compile(
          "(?s)(?:array|tensor|DenseVector)\\((\\[.*])(?:,\\s*+dtype=[\\w.]++)?\\)"
              + "|(?:WrappedArray|ArraySeq)(\\(.*\\))|\\[(\\[[^]]*+])]");

  private final NumberScanner numbers = new NumberScanner('.', false);
  private double[] values = new double[16];
  private double standIn;
  private boolean lacksElement;

  static boolean opens(byte character) {
    return character == '[' || character == '(' || character == '{';
  }

  static boolean closes(byte character) {
    return character == ']' || character == ')' || character == '}';
  }

  /** Whether a vector without quotes may hold this, which tells it from words in brackets. */
  static boolean mayHold(byte character) {
    return NumberScanner.isDigit(character)
        || closes(character)
        || ".,-+ eEnNaAiIfFtyuUlL".indexOf(character) >= 0;
  }

  /**
   * Returns its length, or {@link #NO_VECTOR}.
   *
   * @param missing what a missing element becomes
   */
  int scan(byte[] bytes, int from, int to, double missing) {
    standIn = missing;
    lacksElement = false;
    int length = dense(bytes, from, to);
    return length == NO_VECTOR && from < to && closes(bytes[to - 1])
        ? otherForm(new String(bytes, from, to - from, ISO_8859_1))
        : length;
  }

  /** Begins with the vector that was last scanned. */
  double[] values() {
    return values;
  }

  boolean lacksElement() {
    return lacksElement;
  }

  private int otherForm(String text) {
    Matcher sparse = SPARSE.matcher(text);
    if (!sparse.matches()) {
      Matcher printed = PRINTED.matcher(text);
      String list = printed.matches() ? printed.replaceFirst("$1$2$3") : text;
      return opens((byte) list.charAt(0))
          ? dense(NUMPY_SCALAR.matcher(list).replaceAll("$1"))
          : NO_VECTOR;
    }
    int size = Integer.parseInt(sparse.group(1));
    int count = dense(sparse.group(2));
    double[] indices = Arrays.copyOf(values, Math.max(0, count));
    if (size > MAX_LENGTH
        || count == NO_VECTOR
        || lacksElement
        || dense(sparse.group(3)) != count) {
      return NO_VECTOR;
    }
    double[] expanded = new double[Math.max(1, size)];
    for (int i = 0; i < count; i++) {
      boolean ascending = indices[i] > (i == 0 ? -1 : indices[i - 1]);
      if (!ascending || indices[i] >= size || indices[i] != Math.rint(indices[i])) {
        return NO_VECTOR;
      }
      expanded[(int) indices[i]] = values[i];
    }
    values = expanded;
    return size;
  }

  private int dense(String text) {
    return dense(text.getBytes(ISO_8859_1), 0, text.length());
  }

  private int dense(byte[] bytes, int from, int to) {
    boolean bracketed = to - from > 1 && opens(bytes[from]) && closes(bytes[to - 1]);
    int end = bracketed ? to - 1 : to;
    int at = pastSpace(bytes, bracketed ? from + 1 : from, end);
    int length = 0;
    byte separator = 0;
    while (at < end) {
      if (length == values.length) {
        values = Arrays.copyOf(values, 2 * length);
      }
      int stop = numbers.scan(bytes, at, end);
      values[length++] = stop == NumberScanner.NO_NUMBER ? standIn : numbers.value();
      stop = stop == NumberScanner.NO_NUMBER ? pastMissing(bytes, at, end) : stop;
      if (stop == at) {
        return NO_VECTOR;
      }
      at = pastSpace(bytes, stop, end);
      if (at < end) {
        byte found = isSeparator(bytes[at]) ? bytes[at] : (byte) ' ';
        at = found == ' ' ? at : pastSpace(bytes, at + 1, end);
        if (at == stop || at == end || (length > 1 && found != separator)) {
          return NO_VECTOR;
        }
        separator = found;
      }
    }
    return length;
  }

  /** Returns {@code from} if no word for a missing value begins there. */
  private int pastMissing(byte[] bytes, int from, int to) {
    int at = from;
    while (at < to && !isSeparator(bytes[at]) && !isSpace(bytes[at])) {
      at++;
    }
    boolean missing = CellKind.isMissing(new String(bytes, from, at - from, ISO_8859_1));
    lacksElement |= missing;
    return missing ? at : from;
  }

  private static int pastSpace(byte[] bytes, int from, int to) {
    int at = from;
    while (at < to && isSpace(bytes[at])) {
      at++;
    }
    return at;
  }

  private static boolean isSpace(byte character) {
    return character == ' ' || character == '\n' || character == '\r';
  }

  private static boolean isSeparator(byte character) {
    return character == ','
        || character == ';'
        || character == '|'
        || character == Dialect.HIVE_ARRAY_SEPARATOR;
  }
}
