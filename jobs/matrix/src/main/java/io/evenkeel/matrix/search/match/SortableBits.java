package io.evenkeel.matrix.search.match;

/** Doubles as longs that have the same order, so that other bits can be packed in with them. */
public final class SortableBits {
  private SortableBits() {}

  public static long of(double value) {
    return flipIfNegative(Double.doubleToRawLongBits(value));
  }

  public static double toDouble(long sortable) {
    return Double.longBitsToDouble(flipIfNegative(sortable));
  }

  private static long flipIfNegative(long bits) {
    return bits ^ ((bits >> 63) >>> 1);
  }
}
