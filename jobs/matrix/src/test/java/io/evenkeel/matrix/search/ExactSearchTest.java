package io.evenkeel.matrix.search;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.matrix.factor.Factor;
import io.evenkeel.matrix.factor.SparseFactor;
import io.evenkeel.matrix.kernel.Kernel;
import io.evenkeel.matrix.search.filter.FilterKind;
import io.evenkeel.matrix.search.match.Criteria;
import io.evenkeel.matrix.search.match.Metric;
import io.evenkeel.matrix.search.match.Restrictions;
import io.evenkeel.matrix.testing.Driver;
import io.evenkeel.matrix.testing.Npy;
import io.evenkeel.matrix.testing.ScriptedAttempt;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.function.BiPredicate;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Every score and every place must equal a brute force's, to the last bit, in any layout. */
class ExactSearchTest {
  @TempDir Path directory;

  @ParameterizedTest
  @EnumSource(HardData.class)
  void agreesWithBruteForce(HardData data) throws IOException {
    tryLayouts(data, 15, 50);
  }

  @Tag("long")
  @ParameterizedTest
  @EnumSource(HardData.class)
  void agreesWithBruteForceAtLength(HardData data) throws IOException {
    tryLayouts(data, 240, 90);
    tryLayouts(data, 30, 1300);
  }

  @Test
  void warnsOfScoresThatAreNaN() throws IOException {
    Criteria top = new Criteria(Metric.DOT, ElementType.FLOAT64, 2, null, true);
    double[][] sound = {{1, 2}, {3, 4}};
    try (SearchRig rig = new SearchRig(Driver.nativeKernel(), 1, directory)) {
      rig.search(rig.spec(sound, new double[][] {{1, 0}, {Double.NaN, 1}}, top), 1);

      assertThat(rig.warnings()).singleElement().asString().contains("scores are NaN");
    }
  }

  private void tryLayouts(HardData data, int trials, int maxRows) throws IOException {
    Path place = Files.createDirectory(directory.resolve("rows-" + maxRows));
    Kernel kernel = data == HardData.CLUSTERS ? Driver.fallbackKernel() : Driver.nativeKernel();
    try (SearchRig rig = new SearchRig(kernel, 1 + data.name().length() % 3, place)) {
      for (int trial = 0; trial < trials; trial++) {
        new Trial(rig, data, trial, maxRows).check();
      }
    }
  }

  /** One search. Any 30 in a row have each filter, metric and type; the rest comes from a seed. */
  private static final class Trial {
    private final SearchRig rig;
    private final String name;
    private final Random random;
    private final ElementType type;
    private final FilterKind filter;
    private final Metric metric;
    private final int dimension;
    private final boolean self;
    private final double[][] queries;
    private final double[][] corpus;

    Trial(SearchRig rig, HardData data, int trial, int maxRows) {
      this.rig = rig;
      this.name = data + " " + trial + " of up to " + maxRows;
      this.random = new Random(name.hashCode() * 0x9E3779B97F4A7C15L);
      this.type =
          (trial + data.name().length()) % 2 == 0 ? ElementType.FLOAT64 : ElementType.FLOAT32;
      this.filter = List.of(FilterKind.values()).get(trial % 5);
      this.metric = List.of(Metric.values()).get(trial % 3);
      this.dimension = random.nextInt(1, random.nextBoolean() ? 6 : 40);
      this.self = random.nextInt(3) == 0;
      this.corpus = data.table(random.nextInt(1, 2 * maxRows), dimension, type, random);
      this.queries =
          self ? corpus : data.table(random.nextInt(1, maxRows), dimension, type, random);
    }

    void check() throws IOException {
      Factor ofCorpus = store(corpus);
      Factor ofQueries = self ? ofCorpus : store(queries);
      double[][] excluded = random.nextBoolean() ? null : exclusions();
      double[][] allowed =
          random.nextInt(3) > 0 ? null : Npy.matrix(corpus.length, 1, (i, j) -> random.nextInt(2));
      boolean unique = self && random.nextInt(4) == 0;
      boolean diagonal = unique || random.nextBoolean();
      Restrictions restrictions =
          new Restrictions(
              excluded == null
                  ? List.of()
                  : List.of(rig.factors.sparse(excluded, corpus.length, type).matrix()),
              allowed == null ? null : rig.factors.sparse(allowed, 1, type).matrix(),
              diagonal,
              unique);
      BiPredicate<Integer, Integer> notExcluded =
          (query, row) -> excluded == null || excluded[query][row] == 0;
      BiPredicate<Integer, Integer> listed =
          (query, row) ->
              !(diagonal && query.equals(row))
                  && notExcluded.test(query, row)
                  && (allowed == null || allowed[row][0] != 0)
                  && (!unique
                      || (notExcluded.test(row, query)
                          && (query < row || (allowed != null && allowed[query][0] == 0))));
      SearchSpec spec = new SearchSpec(ofQueries, ofCorpus, criteria(unique), restrictions, true);
      PairPartitioning division =
          unique || (self && random.nextBoolean())
              ? new PairPartitioning.Triangle(Math.min(corpus.length, random.nextInt(1, 4)))
              : random.nextBoolean()
                  ? new PairPartitioning.ByQueries()
                  : new PairPartitioning.ByCorpus();
      scramble();

      List<BruteForce.Match> found = rig.search(spec, filter, division);

      BruteForce.Summation summation =
          filter == FilterKind.SPARSE
              ? new BruteForce.Summation(
                  1, ofQueries instanceof SparseFactor, ofCorpus instanceof SparseFactor)
              : new BruteForce.Summation(4, false, false);
      assertThat(found)
          .as("%s: %s, %s, %s", name, filter, spec.criteria(), division)
          .isEqualTo(BruteForce.search(queries, corpus, spec.criteria(), summation, listed));
    }

    private Factor store(double[][] table) throws IOException {
      return random.nextInt(3) < (filter == FilterKind.SPARSE ? 2 : 1)
          ? rig.factors.sparse(table, dimension, type)
          : rig.factors.dense(table, dimension, type, random.nextInt(4) > 0);
    }

    /** Some queries have everything excluded, and some nothing. */
    private double[][] exclusions() {
      double[] shares = random.doubles(queries.length, -0.5, 1.3).toArray();
      return Npy.matrix(
          queries.length, corpus.length, (i, j) -> random.nextDouble() < shares[i] ? 1 : 0);
    }

    /** A threshold is a score that occurs, so that it is met exactly. K may be above the corpus. */
    private Criteria criteria(boolean unique) {
      int topK =
          unique || random.nextInt(4) == 0
              ? 0
              : random.nextInt(1, random.nextInt(5) == 0 ? 2 * corpus.length + 1 : 8);
      List<BruteForce.Match> best =
          BruteForce.search(
              new double[][] {queries[0]},
              corpus,
              new Criteria(metric, type, 20, null, true),
              4,
              (query, row) -> true);
      Double threshold = null;
      if (!best.isEmpty() && random.nextInt(4) < (topK == 0 ? 3 : 1)) {
        double value = best.get(random.nextInt(best.size())).value();
        threshold = Double.isFinite(value) ? value : 0;
      }
      boolean unranked = topK == 0 && (threshold == null || random.nextBoolean());
      if (threshold == null && topK == 0 && metric == Metric.EUCLIDEAN) {
        threshold = 1.0;
      }
      return new Criteria(metric, type, topK, threshold, !unranked);
    }

    private void scramble() {
      int most = Math.max(queries.length, corpus.length);
      rig.driver
          .changing(
              work ->
                  work instanceof SearchWork search
                      ? SearchRig.cramped(
                          search,
                          1 + random.nextInt(most / 8, 2 * most),
                          1 + random.nextInt(most / 8, 2 * most))
                      : work)
          .inPiecesOf(random.nextBoolean() ? 1 + random.nextInt(most / 5, most + 1) : 1 << 20)
          .onProgress(
              random.nextInt(6) == 0
                  ? (attempt, fraction) -> shrinkSometimes(attempt)
                  : (attempt, fraction) -> {});
    }

    private void shrinkSometimes(ScriptedAttempt attempt) {
      if (random.nextInt(8) == 0) {
        attempt.shrink();
      }
    }
  }
}
