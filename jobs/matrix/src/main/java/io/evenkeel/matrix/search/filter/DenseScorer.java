package io.evenkeel.matrix.search.filter;

import io.evenkeel.matrix.kernel.RowSums;
import io.evenkeel.matrix.search.match.Metric;
import java.util.List;
import java.util.stream.Stream;

/** Scores the rows of one dense panel against those of another, for one thread. */
final class DenseScorer implements Scorer {
  private static final int FETCHED_AT_ONCE = 8;

  /** The processor prefetches longer vectors by itself. */
  private static final int MAX_BATCHED_DIMENSION = 1024;

  private final DensePanel panel;
  private final DensePanel partners;
  private final boolean euclidean;
  private final DensePanel.Cursor own;
  private final List<DensePanel.Cursor> others;

  DenseScorer(DensePanel panel, DensePanel partners) {
    this.panel = panel;
    this.partners = partners;
    this.euclidean = panel.metric == Metric.EUCLIDEAN;
    this.own = panel.cursor();
    int cursors = panel.dimension() <= MAX_BATCHED_DIMENSION ? FETCHED_AT_ONCE : 1;
    this.others = Stream.generate(partners::cursor).limit(cursors).toList();
  }

  @Override
  public double score(int row, int partner) {
    return score(row, partner, others.get(0));
  }

  @Override
  public void score(int row, int[] batch, int count, double[] scores) {
    RowSums.Terms terms = euclidean ? RowSums.Terms.SQUARED_DIFFERENCES : RowSums.Terms.PRODUCTS;
    if (panel.squares(row) > 0 && panel.sum(terms, row, partners, batch, count, scores)) {
      for (int i = 0; i < count; i++) {
        scores[i] = euclidean ? -Math.sqrt(scores[i]) : fromDot(scores[i], row, batch[i]);
      }
      return;
    }
    for (int first = 0; first < count; first += others.size()) {
      int size = Math.min(count - first, others.size());
      // All are fetched first, so that their cache misses overlap.
      for (int i = 0; i < size; i++) {
        others.get(i).fetch(batch[first + i]);
      }
      for (int i = 0; i < size; i++) {
        scores[first + i] = score(row, batch[first + i], others.get(i));
      }
    }
  }

  private double score(int row, int partner, DensePanel.Cursor other) {
    double squares = panel.squares(row);
    // A zero or a NaN ties with everything, so these pairs can be many.
    if (Double.isNaN(squares)) {
      return Double.NaN;
    }
    if (squares == 0 && !euclidean && panel.isRegular(row) && partners.isRegular(partner)) {
      return 0;
    }
    return euclidean
        ? -other.distance(partner, own.get(row))
        : fromDot(other.dot(partner, own.get(row)), row, partner);
  }

  private double fromDot(double dot, int row, int partner) {
    return panel.metric == Metric.DOT
        ? dot
        : Scorer.cosine(dot, panel.squares(row), partners.squares(partner));
  }
}
