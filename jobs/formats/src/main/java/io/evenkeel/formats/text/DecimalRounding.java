package io.evenkeel.formats.text;

import java.math.BigInteger;
import java.util.stream.DoubleStream;

/**
 * Rounds digits × 10ⁿ to a float64 with one multiplication, as Eisel and Lemire do. The library
 * that does the same takes only text, so it would scan the digits a second time.
 */
final class DecimalRounding {
  /** For the few numbers that are nearly halfway between two float64s, or very large or small. */
  static final long UNDECIDED = -1;

  /** Within this, no result is subnormal or infinite. */
  private static final int MAX_EXPONENT = 64;

  /** Up to 53 would do, but numbers of full precision would then fall on both sides at random. */
  private static final int EXACT_BITS = 44;

  private static final double[] EXACT_POWERS =
      DoubleStream.iterate(1, power -> power * 10).limit(23).toArray();

  private static final int FRACTION_BITS = 52;

  /** What a word whose top bit is clear holds below a float64's 53 bits. */
  private static final int SPARE_BITS = 10;

  private static final int HALF = 1 << (SPARE_BITS - 1);

  /** The top 64 bits of each power of ten, rounded down, and the power of two of the highest. */
  private static final long[] SIGNIFICANDS = new long[2 * MAX_EXPONENT + 1];

  private static final int[] BINARY_EXPONENTS = new int[SIGNIFICANDS.length];

  static {
    int scale = 512;
    for (int n = -MAX_EXPONENT; n <= MAX_EXPONENT; n++) {
      BigInteger power = BigInteger.TEN.pow(Math.abs(n));
      BigInteger scaled =
          n < 0 ? BigInteger.ONE.shiftLeft(scale).divide(power) : power.shiftLeft(scale);
      SIGNIFICANDS[n + MAX_EXPONENT] =
          scaled.shiftRight(scaled.bitLength() - Long.SIZE).longValue();
      BINARY_EXPONENTS[n + MAX_EXPONENT] = scaled.bitLength() - 1 - scale;
    }
  }

  private DecimalRounding() {}

  /** The bits of the nearest float64, or {@link #UNDECIDED}. {@code digits} is unsigned. */
  static long bits(long digits, int exponent) {
    // Both operands are exact, so the division is the only rounding.
    return digits >>> EXACT_BITS == 0 && exponent <= 0 && -exponent < EXACT_POWERS.length
        ? Double.doubleToRawLongBits((double) digits / EXACT_POWERS[-exponent])
        : byMultiplying(digits, exponent);
  }

  private static long byMultiplying(long digits, int exponent) {
    if (digits == 0) {
      return 0;
    }
    if (exponent < -MAX_EXPONENT || exponent > MAX_EXPONENT) {
      return UNDECIDED;
    }
    int zeros = Long.numberOfLeadingZeros(digits);
    long left = digits << zeros;
    long right = SIGNIFICANDS[exponent + MAX_EXPONENT];
    // The unsigned product of two words whose top bits are set.
    long high = Math.multiplyHigh(left, right) + left + right;
    int carry = (int) (high >>> 63);
    // The exact product is at least this, and less than this plus 2.
    long product = high >>> carry;
    if (((product + 1 - HALF) & (2 * HALF - 1)) <= 1) {
      return UNDECIDED;
    }
    long biased =
        BINARY_EXPONENTS[exponent + MAX_EXPONENT] + 63L - zeros + carry + Double.MAX_EXPONENT;
    // The significand's leading 1 adds to the exponent, as does a carry from rounding.
    return ((biased - 1) << FRACTION_BITS) + ((product + HALF) >>> SPARE_BITS);
  }
}
