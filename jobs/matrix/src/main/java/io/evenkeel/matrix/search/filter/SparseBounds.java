package io.evenkeel.matrix.search.filter;

import io.evenkeel.matrix.search.match.Metric;
import java.util.Comparator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What a sparse panel's rows add to the estimates and to their errors. */
final class SparseBounds {
  final SparsePanel panel;
  private final double[] weights;
  private final boolean euclidean;
  private double maxLength;
  private int maxEntries;
  private int @Nullable [] bestFirst;

  SparseBounds(SparsePanel panel) {
    this.panel = panel;
    this.weights = new double[panel.size()];
    this.euclidean = panel.metric == Metric.EUCLIDEAN;
    for (int row = 0; row < panel.size(); row++) {
      if (panel.isRegular(row)) {
        weights[row] = panel.weight(row);
        maxLength = Math.max(maxLength, length(row));
        maxEntries = Math.max(maxEntries, panel.entries(row));
      }
    }
  }

  double bias(int row) {
    return euclidean ? -panel.squares(row) / 2 : 0;
  }

  double estimate(double dot, int row, SparseBounds other, int partner) {
    return panel.metric == Metric.COSINE
        ? dot * weights[row] * other.weights[partner]
        : dot + bias(row) + other.bias(partner);
  }

  /** For a row and any of the other panel's. */
  double error(int row, SparseBounds other) {
    double sum = length(row) + other.maxLength;
    return Panel.roundingShare((long) maxEntries + other.maxEntries)
        * (euclidean ? sum * sum : length(row) * other.maxLength);
  }

  /** The regular rows, by falling bias and then in their own order. */
  synchronized int[] bestFirst() {
    if (bestFirst == null) {
      IntStream rows = IntStream.range(0, panel.size()).filter(panel::isRegular);
      bestFirst =
          euclidean
              ? rows.boxed()
                  .sorted(Comparator.comparingDouble(panel::squares))
                  .mapToInt(row -> row)
                  .toArray()
              : rows.toArray();
    }
    return bestFirst;
  }

  private double length(int row) {
    return Math.sqrt(panel.squares(row)) * weights[row];
  }
}
