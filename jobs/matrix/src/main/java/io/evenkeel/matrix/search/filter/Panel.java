package io.evenkeel.matrix.search.filter;

import io.evenkeel.matrix.search.match.Metric;
import java.util.stream.IntStream;

/**
 * Consecutive rows of a table, in memory. A row is regular if it is zero, or finite and of a length
 * at which no bound can overflow or vanish. Every finite float32 vector is. The others bypass the
 * rough product.
 */
abstract class Panel {
  private static final double MIN_SQUARES = 0x1p-400;
  private static final double MAX_SQUARES = 0x1p400;

  final Metric metric;
  private final double[] squares;
  private final boolean[] regular;
  private int size;

  Panel(Metric metric, int maxRows) {
    this.metric = metric;
    this.squares = new double[maxRows];
    this.regular = new boolean[maxRows];
  }

  /** A share of the product of two lengths that covers all rounding in float64 of so many terms. */
  static double roundingShare(long terms) {
    return (double) (terms + 16) * 0x1p-50;
  }

  static boolean isInRange(double squares) {
    return squares >= MIN_SQUARES && squares <= MAX_SQUARES;
  }

  final int size() {
    return size;
  }

  final int maxRows() {
    return squares.length;
  }

  /** The sum of a row's squares. */
  final double squares(int row) {
    return squares[row];
  }

  final boolean isRegular(int row) {
    return regular[row];
  }

  final int[] irregularRows() {
    return irregularCount() == 0
        ? new int[0]
        : IntStream.range(0, size).filter(row -> !regular[row]).toArray();
  }

  /** Of the regular rows. */
  final double maxSquares() {
    double max = 0;
    for (int row = 0; row < size; row++) {
      if (regular[row] && squares[row] > max) {
        max = squares[row];
      }
    }
    return max;
  }

  /** What a regular row is multiplied by for the rough product. */
  final double weight(int row) {
    return metric == Metric.COSINE && squares[row] != 0 ? 1 / Math.sqrt(squares[row]) : 1;
  }

  final void resize(int rows) {
    size = rows;
  }

  /** Takes note of a row that has been read. For cosines, it brings any finite one into range. */
  final void measure(int row, double sumOfSquares, Entries entries) {
    double sum = sumOfSquares;
    boolean inRange = isInRange(sum);
    if (!inRange) {
      double largest = entries.largest(row);
      inRange = largest == 0;
      if (!inRange && metric == Metric.COSINE && Double.isFinite(largest)) {
        entries.scale(row, -Math.getExponent(largest));
        sum = entries.sumSquares(row);
        inRange = true;
      }
    }
    squares[row] = sum;
    regular[row] = inRange;
  }

  private int irregularCount() {
    int count = 0;
    for (int row = 0; row < size; row++) {
      count += regular[row] ? 0 : 1;
    }
    return count;
  }

  /** One thread's access to the rows. */
  interface Entries {
    double sumSquares(int row);

    /** The greatest magnitude, or NaN if there is one. */
    double largest(int row);

    /** Multiplies by a power of two, which changes no cosine. */
    void scale(int row, int exponent);
  }
}
