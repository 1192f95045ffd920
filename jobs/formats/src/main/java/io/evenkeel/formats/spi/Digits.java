package io.evenkeel.formats.spi;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * Prints up to eight decimal digits at once, in the bytes of a long. No branch depends on the
 * number, so none is mispredicted. Each method needs room for eight bytes, and returns where its
 * digits end.
 */
final class Digits {
  /** Every number must be below this, and not negative. */
  static final int LIMIT = 100_000_000;

  private static final long ASCII_ZEROS = 0x3030303030303030L;
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private Digits() {}

  static int putWhole(int number, byte[] into, int at) {
    long digits = split(number);
    // The last digit stays even if it is a zero.
    int zeros = Long.numberOfTrailingZeros(digits | 1L << 56) / Byte.SIZE;
    LONGS.set(into, at, (digits | ASCII_ZEROS) >>> (zeros * Byte.SIZE));
    return at + Long.BYTES - zeros;
  }

  /** The decimals of {@code number / LIMIT}, up to the last that is not a zero, or one zero. */
  static int putFraction(int number, byte[] into, int at) {
    long digits = split(number);
    LONGS.set(into, at, digits | ASCII_ZEROS);
    return at + Long.BYTES - Long.numberOfLeadingZeros(digits | 1) / Byte.SIZE;
  }

  /** A digit to a byte, with the first in the lowest. Each step halves all the groups at once. */
  private static long split(int number) {
    long fours = (number / 10_000) | (long) (number % 10_000) << 32;
    // These products and shifts divide by 100 and by 10, exactly for groups so small.
    long hundreds = ((fours * 10_486) >>> 20) & 0x0000007F0000007FL;
    long twos = hundreds | (fours - 100 * hundreds) << 16;
    long tens = ((twos * 103) >>> 10) & 0x000F000F000F000FL;
    return tens | (twos - 10 * tens) << 8;
  }
}
