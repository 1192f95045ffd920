package io.evenkeel.matrix.search.filter;

import io.evenkeel.matrix.kernel.RowSums;
import java.util.function.DoubleUnaryOperator;

/**
 * Scores a pair from the original vectors, in float64 and in one fixed order. The score is the same
 * on every machine, and whichever vector comes first.
 */
public interface Scorer {
  /** The most partners in a batch. */
  int BATCH = RowSums.MAX_BATCH;

  /** Before it is rounded to the result's type. */
  double score(int row, int partner);

  default void score(int row, int[] partners, int count, double[] scores) {
    for (int i = 0; i < count; i++) {
      scores[i] = score(row, partners[i]);
    }
  }

  /** The squares are summed as the dot product is, so that a vector's cosine with its copy is 1. */
  static double cosine(double dot, double squares, double otherSquares) {
    double both = squares * otherSquares;
    if (!Double.isFinite(both)) {
      return Double.NaN;
    }
    return both == 0 ? 0 : Math.max(-1, Math.min(1, dot / Math.sqrt(both)));
  }

  /** {@code squares} multiplies the differences by a scale, and gives the sum of their squares. */
  static double distance(DoubleUnaryOperator squares) {
    double sum = squares.applyAsDouble(1);
    double scale = scaleOfDifferences(sum);
    return scale == 1 ? Math.sqrt(sum) : Math.sqrt(squares.applyAsDouble(scale)) / scale;
  }

  /** 1, unless differences whose squares have this sum have overflowed or lost digits. */
  static double scaleOfDifferences(double squares) {
    return squares == Double.POSITIVE_INFINITY ? 0x1p-600 : squares < 0x1p-900 ? 0x1p600 : 1;
  }
}
