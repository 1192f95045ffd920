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

  private static final int NO_FRACTION = -1;
  private static final char ANY_DELIMITER = Character.MAX_VALUE;

  private final char mark;
  private final boolean fortran;
  private final double[] value = new double[1];
  private int end;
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
    return value[0];
  }

  /** Reads a number that begins here, and returns where it ends, or {@link #NO_NUMBER}. */
  public int scan(byte[] bytes, int from, int limit) {
    return scanRun(bytes, from, limit, ANY_DELIMITER, value, 0, 1) == 1
        ? end
        : scanByBytes(bytes, from, limit);
  }

  /** Where the last number of a run ended. */
  public int end() {
    return end;
  }

  /**
   * Reads numbers with a delimiter between them into a range of {@code values}, and returns the
   * index after the last. It stops early at anything unusual, which {@link #scan} may still read.
   *
   * <p>It takes eight digits at a time. It has no branch on a sign or on an exact length, since
   * those would be mispredicted.
   */
  public int scanRun(
      byte[] bytes, int from, int limit, char delimiter, double[] values, int first, int last) {
    int index = first;
    for (int at = from; at < bytes.length - LOOKAHEAD; at++) {
      long minus = (((bytes[at] & 0xff) ^ '-') - 1L) >>> 63;
      at += (int) minus;
      long word = word(bytes, at);
      // A shift by all 64 bits is none, so eight digits are taken to have no mark after them.
      int wholeBits = Long.numberOfTrailingZeros(nonDigits(word)) & -Byte.SIZE;
      int fraction = NO_FRACTION;
      if ((byte) (word >>> wholeBits) == (mark ^ '0')) {
        // Closes the gap that the mark leaves among the digits.
        word ^= (word ^ word(bytes, ++at)) & (-1L << wholeBits);
        fraction = at + (wholeBits >>> 3);
      }
      long digits = 0;
      long others = nonDigits(word);
      if (others == 0) {
        digits = eightDigits(word);
        word = word(bytes, at += Long.BYTES);
        others = nonDigits(word);
        if (others == 0) {
          digits = digits * 100_000_000 + eightDigits(word);
          word = word(bytes, at += Long.BYTES);
          others = nonDigits(word);
        }
      } else if ((byte) others != 0) {
        break;
      }
      int rest = Long.numberOfTrailingZeros(others) >>> 3;
      if (digits >= MAX_PREFIXES[rest & 15]) {
        break;
      }
      // In two steps, so that it can shift by all 64 bits.
      digits = digits * POWERS_OF_TEN[rest & 15] + eightDigits(word << (~rest << 3) << Byte.SIZE);
      at += rest;
      int exponent = fraction == NO_FRACTION ? 0 : fraction - at;
      byte next = bytes[at];
      if (next != delimiter) {
        if (isExponentLetter(next)) {
          at = scanExponent(bytes, at + 1, limit);
          exponent += writtenExponent;
        }
        if (at == NO_NUMBER || (at < limit && !ends(bytes[at], delimiter))) {
          break;
        }
      }
      long bits = DecimalRounding.bits(digits, exponent);
      if (bits == DecimalRounding.UNDECIDED || at > limit) {
        break;
      }
      values[index++] = Double.longBitsToDouble(bits | (minus << 63));
      end = at;
      if (index == last) {
        break;
      }
    }
    return index;
  }

  /** A mark here follows a whole part of eight digits or more, so the number goes on. */
  private boolean ends(byte next, char delimiter) {
    return next == delimiter || (delimiter == ANY_DELIMITER && next != mark);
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
      value[0] = nearest(bytes, from, at);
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

  /** Eight bytes, of which the digits have become 0 to 9. */
  private static long word(byte[] bytes, int from) {
    return (long) EIGHT_BYTES.get(bytes, from) ^ ZEROS;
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
      value[0] = Double.NaN;
      return from + "nan".length();
    }
    if (spells(bytes, from, limit, "inf")) {
      value[0] = negative ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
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

  /** A byte above 9 carries into its top bit, or has that set already. */
  private static long nonDigits(long word) {
    return ((word + 0x7676767676767676L) | word) & 0x8080808080808080L;
  }

  /** Joins neighbouring digits into pairs, the pairs into fours, and those into one number. */
  private static long eightDigits(long ones) {
    long pairs = ((ones * (1 + (10L << 8))) >>> 8) & 0x00ff00ff00ff00ffL;
    long fours = ((pairs * (1 + (100L << 16))) >>> 16) & 0x0000ffff0000ffffL;
    return (fours * (1 + (10_000L << 32))) >>> 32;
  }
}
