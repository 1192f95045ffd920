package io.evenkeel.formats.text;

import ch.randelshofer.fastdoubleparser.JavaDoubleParser;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Reads decimal numbers, each as the nearest float64, in the same way in every locale. */
public final class NumberScanner {
  public static final int NO_NUMBER = -1;

  private static final VarHandle EIGHT_BYTES =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long ZEROS = 0x3030303030303030L;

  /** A sign, a mark and three words of digits. */
  private static final int LOOKAHEAD = 2 + 3 * Long.BYTES;

  /** Like the next table it has 16 entries, so that a masked index needs no range check. */
  private static final long[] POWERS_OF_TEN =
      LongStream.iterate(1, power -> power * 10).limit(16).toArray();

  /** Below these, a number with so many more digits fits 64 bits. Eight may not be the last. */
  private static final long[] MAX_PREFIXES =
      IntStream.range(0, 16)
          .mapToLong(more -> more < Long.BYTES ? (long) Math.pow(10, Math.min(16, 19 - more)) : 0)
          .toArray();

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
    int end = from < bytes.length - LOOKAHEAD ? scanByWords(bytes, from) : NO_NUMBER;
    return end != NO_NUMBER && end <= limit ? end : scanByBytes(bytes, from, limit);
  }

  /**
   * Reads the usual numbers, eight digits at a time, and declines the rest. It has no loop, and no
   * branch on the sign or on the exact length, since those would be mispredicted.
   */
  private int scanByWords(byte[] bytes, int from) {
    int minus = (((bytes[from] & 0xff) ^ '-') - 1) >>> 31;
    int first = from + minus;
    long word = word(bytes, first);
    // A shift by all 64 bits is none, so eight digits are taken to have no mark after them.
    int wholeBits = Long.numberOfTrailingZeros(nonDigits(word)) & -Byte.SIZE;
    boolean marked = (byte) (word >>> wholeBits) == mark;
    int at = first;
    if (marked) {
      // Closes the gap that the mark leaves among the digits.
      word ^= (word ^ word(bytes, ++at)) & (-1L << wholeBits);
    }
    long digits = 0;
    long others = nonDigits(word);
    if (others == 0) {
      digits = eightDigits(word - ZEROS);
      word = word(bytes, at += Long.BYTES);
      others = nonDigits(word);
      if (others == 0) {
        digits = digits * 100_000_000 + eightDigits(word - ZEROS);
        word = word(bytes, at += Long.BYTES);
        others = nonDigits(word);
      }
    }
    int rest = Long.numberOfTrailingZeros(others) >>> 3;
    if (digits >= MAX_PREFIXES[rest & 15]) {
      return NO_NUMBER;
    }
    // In two steps, so that it can shift by all 64 bits.
    long last = (word - ZEROS) << (Long.SIZE - Byte.SIZE - Byte.SIZE * rest) << Byte.SIZE;
    digits = digits * POWERS_OF_TEN[rest & 15] + eightDigits(last);
    at += rest;
    int count = at - first - (marked ? 1 : 0);
    int exponent = marked ? (wholeBits >>> 3) - count : 0;
    byte next = bytes[at];
    if (count == 0 || next == mark) {
      return NO_NUMBER;
    }
    if (isExponentLetter(next)) {
      at = scanExponent(bytes, at + 1, bytes.length);
      exponent += writtenExponent;
    }
    long bits = DecimalRounding.bits(digits, count, exponent);
    value = Double.longBitsToDouble(bits | (long) minus << 63);
    return bits == DecimalRounding.UNDECIDED ? NO_NUMBER : at;
  }

  private int scanByBytes(byte[] bytes, int from, int limit) {
    if (from >= limit) {
      return NO_NUMBER;
    }
    boolean negative = bytes[from] == '-';
    int first = negative || bytes[from] == '+' ? from + 1 : from;
    int at = pastDigits(bytes, first, limit);
    boolean marked = at < limit && bytes[at] == mark;
    at = marked ? pastDigits(bytes, at + 1, limit) : at;
    if (at - first == (marked ? 1 : 0)) {
      return scanName(bytes, first, limit, negative);
    }
    if (at < limit && isExponentLetter(bytes[at])) {
      at = scanExponent(bytes, at + 1, limit);
    }
    if (at != NO_NUMBER) {
      value = nearest(bytes, from, at);
    }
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

  private static int pastDigits(byte[] bytes, int from, int limit) {
    int at = from;
    while (at < limit && isDigit(bytes[at])) {
      at++;
    }
    return at;
  }

  private static long word(byte[] bytes, int from) {
    return (long) EIGHT_BYTES.get(bytes, from);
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

  private int scanName(byte[] bytes, int from, int limit, boolean negative) {
    if (spells(bytes, from, limit, "nan")) {
      value = Double.NaN;
      return from + "nan".length();
    }
    if (spells(bytes, from, limit, "inf")) {
      value = negative ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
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

  /** A byte below '0' borrows into its top bit, and one above '9' carries into it. */
  private static long nonDigits(long word) {
    return ((word + 0x4646464646464646L) | (word - ZEROS)) & 0x8080808080808080L;
  }

  /** Joins neighbouring digits into pairs, the pairs into fours, and those into one number. */
  private static long eightDigits(long ones) {
    long pairs = ((ones * (1 + (10L << 8))) >>> 8) & 0x00ff00ff00ff00ffL;
    long fours = ((pairs * (1 + (100L << 16))) >>> 16) & 0x0000ffff0000ffffL;
    return (fours * (1 + (10_000L << 32))) >>> 32;
  }
}
