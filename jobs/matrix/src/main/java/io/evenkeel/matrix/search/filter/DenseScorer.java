package io.evenkeel.matrix.search.filter;

import io.evenkeel.matrix.search.match.Metric;
import java.util.List;
import java.util.stream.Stream;

/** Scores the rows of one dense panel against those of another, for one thread. */
final class DenseScorer implements Scorer {
  /** The processor prefetches longer vectors by itself. */
  private static final int MAX_BATCHED_DIMENSION = 1024;

  private final DensePanel panel;
  private final DensePanel partners;
  private final DensePanel.Cursor own;
  private final List<DensePanel.Cursor> others;

  DenseScorer(DensePanel panel, DensePanel partners) {
    this.panel = panel;
    this.partners = partners;
    this.own = panel.cursor();
    int cursors = panel.dimension() <= MAX_BATCHED_DIMENSION ? BATCH : 1;
    this.others = Stream.generate(partners::cursor).limit(cursors).toList();
  }

  @Override
  public double score(int row, int partner) {
    return score(row, partner, others.get(0));
  }

  /** Fetches all the partners first, so that their cache misses overlap. */
  @Override
  public void score(int row, int[] batch, int count, double[] scores) {
    for (int i = 0; i < Math.min(count, others.size()); i++) {
      others.get(i).fetch(batch[i]);
    }
    for (int i = 0; i < count; i++) {
      scores[i] = score(row, batch[i], others.get(Math.min(i, others.size() - 1)));
    }
  }

  private double score(int row, int partner, DensePanel.Cursor other) {
    double squares = panel.squares(row);
    boolean euclidean = panel.metric == Metric.EUCLIDEAN;
    // A zero or a NaN ties with everything, so these pairs can be many.
    if (Double.isNaN(squares)) {
      return Double.NaN;
    }
    if (squares == 0 && !euclidean && panel.isRegular(row) && partners.isRegular(partner)) {
      return 0;
    }
    if (euclidean) {
      return -other.distance(partner, own.get(row));
    }
    double dot = other.dot(partner, own.get(row));
    return panel.metric == Metric.DOT
        ? dot
        : Scorer.cosine(dot, squares, partners.squares(partner));
  }
}
