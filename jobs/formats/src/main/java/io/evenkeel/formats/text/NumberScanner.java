package io.evenkeel.formats.text;

import ch.randelshofer.fastdoubleparser.JavaDoubleParser;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.stream.LongStream;

/** Reads decimal numbers, each as the nearest float64, in the same way in every locale. */
public final class NumberScanner {
  public static final int NO_NUMBER = -1;

  private static final VarHandle EIGHT_BYTES =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long ZEROS = 0x3030303030303030L;

  /** So many always fit 64 bits, if those are unsigned. */
  private static final int MAX_DIGITS = 19;

  private static final long[] POWERS_OF_TEN =
      LongStream.iterate(1, power -> power * 10).limit(Long.BYTES + 1).toArray();

  private final char mark;
  private final boolean fortran;
  private double value;
  private int writtenExponent;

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
    // Signs are random, so a branch on one would be mispredicted half the time.
    int minus = (((bytes[from] & 0xff) ^ '-') - 1) >>> 31;
    long sign = (long) minus << 63;
    int first = from + minus + (bytes[from] == '+' ? 1 : 0);
    int at = first;
    long digits = 0;
    for (; at < limit && isDigit(bytes[at]); at++) {
      digits = digits * 10 + (bytes[at] - '0');
    }
    int count = at - first;
    int exponent = 0;
    if (at < limit && bytes[at] == mark) {
      int fraction = ++at;
      long word = word(bytes, at, limit);
      long others = nonDigits(word);
      while (others == 0) {
        digits = digits * 100_000_000 + eightDigits(word - ZEROS);
        at += Long.BYTES;
        word = word(bytes, at, limit);
        others = nonDigits(word);
      }
      int rest = Long.numberOfTrailingZeros(others) >>> 3;
      // In two steps, because a shift by all 64 bits would be none.
      long lastDigits = (word - ZEROS) << (Long.SIZE - Byte.SIZE - Byte.SIZE * rest) << Byte.SIZE;
      digits = digits * POWERS_OF_TEN[rest] + eightDigits(lastDigits);
      at += rest;
      exponent = fraction - at;
      count += at - fraction;
    }
    if (count == 0) {
      return scanWord(bytes, first, limit, sign);
    }
    if (at < limit && isExponentLetter(bytes[at])) {
      at = scanExponent(bytes, at + 1, limit);
      if (at == NO_NUMBER) {
        return NO_NUMBER;
      }
      exponent += writtenExponent;
    }
    long bits =
        count <= MAX_DIGITS || fits(bytes, first, count)
            ? DecimalRounding.bits(digits, exponent)
            : DecimalRounding.UNDECIDED;
    if (bits == DecimalRounding.UNDECIDED) {
      bits = Double.doubleToRawLongBits(nearest(bytes, first, at));
    }
    value = Double.longBitsToDouble(bits | sign);
    return at;
  }

  private int scanExponent(byte[] bytes, int from, int limit) {
    boolean down = from < limit && bytes[from] == '-';
    int first = from + (down || (from < limit && bytes[from] == '+') ? 1 : 0);
    int at = first;
    int power = 0;
    for (; at < limit && isDigit(bytes[at]); at++) {
      power = Math.min(100_000_000, power * 10 + (bytes[at] - '0'));
    }
    writtenExponent = down ? -power : power;
    return at == first ? NO_NUMBER : at;
  }

  /** Whether so many digits are few enough without their leading zeros. */
  private boolean fits(byte[] bytes, int from, int count) {
    int left = count;
    for (int at = from; left > MAX_DIGITS && (bytes[at] == '0' || bytes[at] == mark); at++) {
      left -= bytes[at] == '0' ? 1 : 0;
    }
    return left <= MAX_DIGITS;
  }

  /** The next eight bytes, with zeros for those past the limit. */
  private static long word(byte[] bytes, int from, int limit) {
    if (from + Long.BYTES <= limit) {
      return (long) EIGHT_BYTES.get(bytes, from);
    }
    long word = 0;
    for (int at = limit - 1; at >= from; at--) {
      word = word << Byte.SIZE | (bytes[at] & 0xff);
    }
    return word;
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
  private static long nonDigits(long word) {
    return ((word + 0x4646464646464646L) | (word - ZEROS)) & 0x8080808080808080L;
  }

  /** Joins neighbouring digits into pairs, the pairs into fours, and those into one number. */
  private static long eightDigits(long ones) {
    long pairs = (ones * 10 + (ones >>> 8)) & 0x00ff00ff00ff00ffL;
    long fours = (pairs * 100 + (pairs >>> 16)) & 0x0000ffff0000ffffL;
    return (fours * 10_000 + (fours >>> 32)) & 0xffffffffL;
  }
}
