package io.evenkeel.matrix.search.filter;

import static java.util.Objects.requireNonNull;

import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.matrix.kernel.Block;
import io.evenkeel.matrix.kernel.KernelThreads;
import io.evenkeel.matrix.search.match.Criteria;
import io.evenkeel.matrix.search.match.Metric;
import java.io.IOException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.function.DoubleConsumer;
import java.util.stream.IntStream;

/**
 * Scores chosen pairs of two sliced panels. Scoring a pair takes a pass over both panels, so all
 * the pairs are chosen first and then summed together.
 */
final class SlicedScorer implements Scorer {
  private final KernelThreads threads;
  private final Criteria criteria;
  private final SlicedPanel queries;
  private final SlicedPanel corpus;

  /** For each corpus row, the queries that it is to be scored with. */
  private final BitSet[] chosen;

  /**
   * For each corpus row, the {@link LaneSums} of its queries. They are kept by the scale of the
   * differences, which is 1 unless a distance needs another.
   */
  private final Map<Double, double[][]> lanes = new HashMap<>();

  private boolean symmetric;

  SlicedScorer(
      KernelThreads threads,
      Criteria criteria,
      SlicedPanel queries,
      SlicedPanel corpus,
      int maxCorpusRows) {
    this.threads = threads;
    this.criteria = criteria;
    this.queries = queries;
    this.corpus = corpus;
    this.chosen = new BitSet[maxCorpusRows];
  }

  /** Forgets all pairs. If both panels hold the same rows, one sum serves a pair in both orders. */
  void start(boolean sameRows) {
    symmetric = sameRows;
    lanes.clear();
    Arrays.setAll(chosen, row -> new BitSet());
  }

  void choose(int query, int row) {
    if (symmetric && query > row) {
      chosen[query].set(row);
    } else {
      chosen[row].set(query);
    }
  }

  boolean isChosen(int query, int row) {
    return (symmetric && query > row) ? chosen[query].get(row) : chosen[row].get(query);
  }

  /** Makes the chosen pairs' scores known. */
  void sumChosen(DoubleConsumer onProgress) throws IOException {
    double[][] unscaled = sum(1, onProgress);
    lanes.put(1.0, unscaled);
    boolean mayScale =
        criteria.metric() == Metric.EUCLIDEAN && criteria.type() == ElementType.FLOAT64;
    for (int row = 0; mayScale && row < corpus.size(); row++) {
      for (int query : chosen[row].stream().toArray()) {
        double scale = Scorer.scaleOfDifferences(LaneSums.total(unscaled[row], query));
        if (!lanes.containsKey(scale) && !(symmetric && query == row)) {
          lanes.put(scale, sum(scale, onProgress));
        }
      }
    }
  }

  @Override
  public double score(int query, int row) {
    if (symmetric && query > row) {
      return score(/* query= */ row, /* row= */ query);
    }
    return switch (criteria.metric()) {
      case DOT -> total(1, query, row);
      case COSINE ->
          Scorer.cosine(total(1, query, row), queries.squares(query), corpus.squares(row));
      case EUCLIDEAN -> -Scorer.distance(scale -> total(scale, query, row));
    };
  }

  /** A scale is missing only where it would change nothing. */
  private double total(double scale, int query, int row) {
    return LaneSums.total(lanes.getOrDefault(scale, requireNonNull(lanes.get(1.0)))[row], query);
  }

  private double[][] sum(double scale, DoubleConsumer onProgress) throws IOException {
    double[][] sums = new double[corpus.size()][queries.size() * VectorSums.LANES];
    int[] rows = IntStream.range(0, corpus.size()).filter(row -> !chosen[row].isEmpty()).toArray();
    int shares = Math.min(threads.size(), rows.length);
    for (int slice = 0; shares > 0 && slice < corpus.slices(); slice++) {
      Block ofQueries = queries.slice(slice);
      Block ofCorpus = corpus.slice(slice);
      threads.forEachThread(
          shares,
          share -> {
            // Dealt in turn, since the later rows of a triangle have more pairs.
            int[] own =
                IntStream.iterate(share, i -> i < rows.length, i -> i + shares)
                    .map(i -> rows[i])
                    .toArray();
            addSlice(ofQueries, ofCorpus, own, scale, sums);
          });
      onProgress.accept((slice + 1.0) / corpus.slices());
    }
    return sums;
  }

  private void addSlice(
      Block ofQueries, Block ofCorpus, int[] rows, double scale, double[][] sums) {
    BitSet needed = new BitSet();
    for (int row : rows) {
      needed.or(chosen[row]);
    }
    double[][] queryPieces = new double[queries.size()][SlicedPanel.PIECE_TERMS];
    double[] piece = new double[SlicedPanel.PIECE_TERMS];
    SlicedPanel.Pieces fromQueries = queries.pieces(ofQueries);
    SlicedPanel.Pieces fromCorpus = corpus.pieces(ofCorpus);
    for (int left = 0; left < ofCorpus.columns(); left += SlicedPanel.PIECE_TERMS) {
      for (int query = needed.nextSetBit(0); query >= 0; query = needed.nextSetBit(query + 1)) {
        fromQueries.copy(query, left, queryPieces[query]);
      }
      for (int row : rows) {
        fromCorpus.copy(row, left, piece);
        addPiece(queryPieces, chosen[row], piece, scale, sums[row]);
      }
    }
  }

  private void addPiece(
      double[][] queryPieces, BitSet wanted, double[] piece, double scale, double[] sums) {
    for (int query = wanted.nextSetBit(0); query >= 0; query = wanted.nextSetBit(query + 1)) {
      if (criteria.metric() == Metric.EUCLIDEAN) {
        LaneSums.addSquaredDifferences(queryPieces[query], piece, scale, sums, query);
      } else {
        LaneSums.addProducts(queryPieces[query], piece, sums, query);
      }
    }
  }
}
