package io.evenkeel.matrix.search.filter;

import io.evenkeel.matrix.search.match.Criteria;
import io.evenkeel.matrix.search.match.Metric;
import java.io.IOException;
import java.util.Arrays;

/** Makes candidates and matches of the pairs of two sparse panels' regular rows. */
final class SparsePairs {
  private final Criteria criteria;
  private final PairSink comparison;
  private final SparseBounds queries;
  private final SparseBounds corpus;

  /** For each query, the most by which an estimate can be wrong. */
  private final double[] errors;

  SparsePairs(Criteria criteria, PairSink comparison, SparseBounds queries, SparseBounds corpus) {
    this.criteria = criteria;
    this.comparison = comparison;
    this.queries = queries;
    this.corpus = corpus;
    this.errors = new double[queries.panel.size()];
    Arrays.setAll(errors, query -> queries.error(query, corpus));
  }

  /** Takes a pair that shares a column, with its dot product. */
  void offer(int thread, int query, int row, double dot) throws IOException {
    double estimate = queries.estimate(dot, query, corpus, row);
    double error = errors[query];
    if (estimate + error >= comparison.forward().cutoff(query)) {
      keep(comparison.forward(), thread, query, row, knownScore(dot, query, row), estimate, error);
    }
    Candidates mirrored = comparison.mirrored();
    if (mirrored != null
        && estimate + error >= mirrored.cutoff(row)
        && (row != query || !comparison.isDiagonal())) {
      keep(mirrored, thread, row, query, knownScore(dot, query, row), estimate, error);
    }
  }

  /** Scores the pairs that share no column, as far as they may match. It follows all the offers. */
  void scoreDisjoint() throws IOException {
    if (criteria.admits(0) || criteria.metric() == Metric.EUCLIDEAN) {
      scoreDisjoint(comparison.forward(), queries, corpus);
      if (comparison.mirrored() != null && !comparison.isDiagonal()) {
        scoreDisjoint(comparison.mirrored(), corpus, queries);
      }
    }
  }

  /**
   * Such pairs differ only in their biases, so a row takes them best first while they may match.
   */
  private void scoreDisjoint(Candidates candidates, SparseBounds own, SparseBounds other)
      throws IOException {
    candidates.forEachRow(
        own.panel.size(),
        (collector, row) -> {
          double bound = own.bias(row) + own.error(row, other);
          if (!own.panel.isRegular(row) || bound < candidates.cutoff(row)) {
            return;
          }
          for (int partner : other.bestFirst()) {
            if (bound + other.bias(partner) < candidates.cutoff(row)) {
              return;
            }
            boolean wanted =
                own.panel.overlaps(row, other.panel, partner)
                    || collector.scoreIfAllowed(row, partner);
            if (!wanted && criteria.metric() != Metric.EUCLIDEAN) {
              // The rest score 0 as well, and ties go to the earlier row.
              return;
            }
          }
        });
  }

  /** Of no use for a distance. */
  private double knownScore(double dot, int query, int row) {
    return criteria.metric() == Metric.COSINE
        ? Scorer.cosine(dot, queries.panel.squares(query), corpus.panel.squares(row))
        : dot;
  }

  private void keep(
      Candidates candidates,
      int thread,
      int own,
      int partner,
      double score,
      double estimate,
      double error)
      throws IOException {
    if (criteria.metric() == Metric.EUCLIDEAN) {
      candidates.offerShared(thread, own, partner, estimate, error);
    } else {
      candidates.keepShared(thread, own, partner, score);
    }
  }
}
