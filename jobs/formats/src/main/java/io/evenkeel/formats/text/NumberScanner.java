package io.evenkeel.formats.text;

import ch.randelshofer.fastdoubleparser.JavaDoubleParser;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.stream.DoubleStream;

/** Reads decimal numbers, each as the nearest float64, in the same way in every locale. */
public final class NumberScanner {
  public static final int NO_NUMBER = -1;

  private static final VarHandle EIGHT_BYTES =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long ZEROS = 0x3030303030303030L;
  private static final int MAX_DIGITS_IN_LONG = 18;
  private static final long MAX_EXACT = 1L << 53;
  private static final double[] EXACT_POWERS =
      DoubleStream.iterate(1, power -> power * 10).limit(23).toArray();

  private final char mark;
  private final boolean fortran;
  private double value;

  /**
   * For one way of writing numbers.
   *
   * @param mark the decimal point or comma
   * @param fortran whether an exponent may begin with D
   */
  public NumberScanner(char mark, boolean fortran) {
    this.mark = mark;
    this.fortran = fortran;
  }

  /** The number that was last scanned. */
  public double value() {
    return value;
  }

  /** Reads a number that begins here, and returns where it ends, or {@link #NO_NUMBER}. */
  public int scan(byte[] bytes, int from, int limit) {
    if (from >= limit) {
      return NO_NUMBER;
    }
    int lead = bytes[from];
    long sign = lead == '-' ? Long.MIN_VALUE : 0;
    int first = from + (lead == '-' || lead == '+' ? 1 : 0);
    int at = first;
    long digits = 0;
    for (; at < limit && isDigit(bytes[at]); at++) {
      digits = digits * 10 + (bytes[at] - '0');
    }
    int count = at - first;
    int exponent = 0;
    if (at < limit && bytes[at] == mark) {
      int fraction = ++at;
      for (; at + Long.BYTES <= limit; at += Long.BYTES) {
        long word = (long) EIGHT_BYTES.get(bytes, at);
        if (!areDigits(word)) {
          break;
        }
        digits = digits * 100_000_000 + eightDigits(word);
      }
      for (; at < limit && isDigit(bytes[at]); at++) {
        digits = digits * 10 + (bytes[at] - '0');
      }
      exponent = fraction - at;
      count += at - fraction;
    }
    if (count == 0) {
      return scanWord(bytes, first, limit, sign);
    }
    if (at < limit && isExponentLetter(bytes[at])) {
      boolean down = ++at < limit && bytes[at] == '-';
      at += down || (at < limit && bytes[at] == '+') ? 1 : 0;
      int power = 0;
      int powerStart = at;
      for (; at < limit && isDigit(bytes[at]); at++) {
        power = Math.min(100_000_000, power * 10 + (bytes[at] - '0'));
      }
      if (at == powerStart) {
        return NO_NUMBER;
      }
      exponent += down ? -power : power;
    }
    double size;
    if (count <= MAX_DIGITS_IN_LONG
        && digits <= MAX_EXACT
        && Math.abs(exponent) < EXACT_POWERS.length) {
      // Both operands are exact, so the result is rounded once.
      size =
          exponent < 0
              ? (double) digits / EXACT_POWERS[-exponent]
              : (double) digits * EXACT_POWERS[exponent];
    } else {
      size = nearest(bytes, first, at);
    }
    value = signed(size, sign);
    return at;
  }

  public static boolean isDigit(byte character) {
    return character >= '0' && character <= '9';
  }

  private double nearest(byte[] bytes, int from, int to) {
    if (mark == '.' && !fortran) {
      return JavaDoubleParser.parseDouble(bytes, from, to - from);
    }
    byte[] plain = Arrays.copyOfRange(bytes, from, to);
    for (int i = 0; i < plain.length; i++) {
      if (plain[i] == mark) {
        plain[i] = '.';
      } else if (isExponentLetter(plain[i])) {
        plain[i] = 'e';
      }
    }
    return JavaDoubleParser.parseDouble(plain);
  }

  private int scanWord(byte[] bytes, int from, int limit, long sign) {
    if (spells(bytes, from, limit, "nan")) {
      value = Double.NaN;
      return from + "nan".length();
    }
    if (spells(bytes, from, limit, "inf")) {
      value = signed(Double.POSITIVE_INFINITY, sign);
      return from + (spells(bytes, from, limit, "infinity") ? "infinity" : "inf").length();
    }
    return NO_NUMBER;
  }

  private boolean isExponentLetter(byte character) {
    return lower(character) == 'e' || (fortran && lower(character) == 'd');
  }

  private static boolean spells(byte[] bytes, int from, int limit, String word) {
    for (int i = 0; i < word.length(); i++) {
      if (from + i >= limit || lower(bytes[from + i]) != word.charAt(i)) {
        return false;
      }
    }
    return true;
  }

  private static int lower(byte letter) {
    return letter | 0x20;
  }

  private static double signed(double size, long sign) {
    return Double.longBitsToDouble(Double.doubleToRawLongBits(size) | sign);
  }

  /** A byte below '0' borrows into its top bit, and one above '9' carries into it. */
  private static boolean areDigits(long word) {
    return (((word + 0x4646464646464646L) | (word - ZEROS)) & 0x8080808080808080L) == 0;
  }

  /** Joins neighbouring digits into pairs, the pairs into fours, and those into one number. */
  private static long eightDigits(long word) {
    long ones = word - ZEROS;
    long pairs = (ones * 10 + (ones >>> 8)) & 0x00ff00ff00ff00ffL;
    long fours = (pairs * 100 + (pairs >>> 16)) & 0x0000ffff0000ffffL;
    return (fours * 10_000 + (fours >>> 32)) & 0xffffffffL;
  }
}
