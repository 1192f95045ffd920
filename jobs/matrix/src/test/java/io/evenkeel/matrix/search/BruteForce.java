package io.evenkeel.matrix.search;

import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.matrix.search.match.Criteria;
import io.evenkeel.matrix.search.match.Metric;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiPredicate;

/** Scores every pair and sorts them, with no filter, no heap and no panels. */
final class BruteForce {
  record Match(long query, int row, double value) {}

  private BruteForce() {}

  /** How the terms of a product are summed. The zeros of a sparse table take part in none. */
  record Summation(int lanes, boolean sparseQueries, boolean sparseCorpus) {}

  /** Sums go in 4 lanes for two dense tables, and in 1 for two sparse ones. */
  static List<Match> search(
      double[][] queries,
      double[][] corpus,
      Criteria criteria,
      int lanes,
      BiPredicate<Integer, Integer> allowed) {
    return search(queries, corpus, criteria, new Summation(lanes, lanes == 1, lanes == 1), allowed);
  }

  static List<Match> search(
      double[][] queries,
      double[][] corpus,
      Criteria criteria,
      Summation summation,
      BiPredicate<Integer, Integer> allowed) {
    double sign = criteria.metric() == Metric.EUCLIDEAN ? -1 : 1;
    Double threshold = criteria.threshold();
    List<Match> all = new ArrayList<>();
    for (int query = 0; query < queries.length; query++) {
      List<Match> matches = new ArrayList<>();
      for (int row = 0; row < corpus.length; row++) {
        double value =
            round(value(criteria.metric(), queries[query], corpus[row], summation), criteria.type())
                + 0.0;
        boolean wanted =
            threshold != null
                ? sign * value >= sign * round(threshold, criteria.type())
                : criteria.topK() > 0 ? !Double.isNaN(value) : value != 0;
        if (wanted && allowed.test(query, row)) {
          matches.add(new Match(query, row, value));
        }
      }
      if (criteria.bestFirst()) {
        matches.sort(Comparator.comparingDouble(match -> -sign * match.value()));
      }
      all.addAll(
          criteria.topK() > 0
              ? matches.subList(0, Math.min(criteria.topK(), matches.size()))
              : matches);
    }
    return all;
  }

  static double round(double value, ElementType type) {
    return type == ElementType.FLOAT32 ? (float) value : value;
  }

  private static double value(Metric metric, double[] a, double[] b, Summation summation) {
    if (metric == Metric.DOT) {
      return dot(a, b, summation);
    }
    if (metric == Metric.EUCLIDEAN) {
      double[] difference = new double[a.length];
      Arrays.setAll(difference, i -> a[i] - b[i]);
      double[] scaled = nearOne(difference);
      return Math.scalb(Math.sqrt(dot(scaled, scaled, summation)), exponent(difference));
    }
    double[] x = nearOne(a);
    double[] y = nearOne(b);
    double squares = dot(x, x, summation) * dot(y, y, summation);
    if (!Double.isFinite(squares)) {
      return Double.NaN;
    }
    return squares == 0 ? 0 : Math.max(-1, Math.min(1, dot(x, y, summation) / Math.sqrt(squares)));
  }

  private static double dot(double[] a, double[] b, Summation summation) {
    double[] sums = new double[4];
    for (int i = 0; i < a.length; i++) {
      if (!(summation.sparseQueries() && a[i] == 0) && !(summation.sparseCorpus() && b[i] == 0)) {
        sums[i % summation.lanes()] += a[i] * b[i];
      }
    }
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
  }

  /** A power of two changes no digit. */
  private static double[] nearOne(double[] vector) {
    int exponent = exponent(vector);
    double[] scaled = new double[vector.length];
    Arrays.setAll(scaled, i -> Math.scalb(vector[i], -exponent));
    return scaled;
  }

  private static int exponent(double[] vector) {
    int exponent = Double.MIN_EXPONENT;
    for (double entry : vector) {
      exponent = Math.max(exponent, Math.getExponent(entry));
    }
    return exponent;
  }
}
