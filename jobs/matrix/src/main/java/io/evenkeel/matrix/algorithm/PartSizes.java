package io.evenkeel.matrix.algorithm;

import java.util.ArrayList;
import java.util.List;

/** Arithmetic for cutting lengths into parts. */
public final class PartSizes {
  private PartSizes() {}

  public static long divideUp(long dividend, long divisor) {
    return (dividend + divisor - 1) / divisor;
  }

  /** The length of the fewest nearly equal parts that are no longer than this. */
  public static long evenPart(long total, long longest) {
    return divideUp(total, divideUp(total, longest));
  }

  /** Ever smaller lengths, down to 1, that each cut the total into nearly equal parts. */
  public static List<Long> evenParts(long total, long longest) {
    List<Long> lengths = new ArrayList<>();
    long limit = Math.min(total, longest);
    while (limit >= 1) {
      long length = evenPart(total, limit);
      lengths.add(length);
      limit = length * 3 / 4;
    }
    return lengths;
  }
}
