package io.evenkeel.matrix.search;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.formats.matrix.SparseMatrix;
import io.evenkeel.formats.matrix.StoredArray;
import io.evenkeel.formats.matrix.StoredType;
import io.evenkeel.matrix.factor.DenseFactor;
import io.evenkeel.matrix.factor.SparseFactor;
import io.evenkeel.matrix.graph.MatrixHandle;
import io.evenkeel.matrix.graph.Operator;
import io.evenkeel.matrix.search.match.Criteria;
import io.evenkeel.matrix.search.match.Metric;
import io.evenkeel.matrix.testing.Driver;
import io.evenkeel.matrix.testing.MemoryTempDir;
import io.evenkeel.matrix.testing.Npy;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.function.BiPredicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A search that leaves out empty rows lists just what one of every row does. */
class PackingTest {
  private static final int DIMENSION = 4;

  @TempDir(factory = MemoryTempDir.class)
  Path directory;

  @ParameterizedTest
  @EnumSource(Metric.class)
  void agreesWithBruteForce(Metric metric) throws IOException {
    Random random = new Random(metric.name().hashCode());
    try (SearchRig rig = new SearchRig(Driver.fallbackKernel(), 2, directory)) {
      for (int trial = 0; trial < 24; trial++) {
        boolean self = trial % 4 == 0;
        boolean unique = trial % 8 == 0;
        boolean diagonal = unique || random.nextBoolean();
        double[][] corpus = table(trial % 4 != 1, random);
        double[][] queries = self ? corpus : table(trial % 4 != 2, random);
        Criteria criteria = criteria(metric, unique, random);
        SparseMatrix ofCorpus = rig.factors.sparse(corpus, DIMENSION, criteria.type()).matrix();
        SparseMatrix ofQueries =
            self ? ofCorpus : rig.factors.sparse(queries, DIMENSION, criteria.type()).matrix();
        rig.driver.inPiecesOf(random.nextInt(20, 400));

        List<BruteForce.Match> found = rig.search(ofQueries, ofCorpus, criteria, diagonal, unique);

        BiPredicate<Integer, Integer> listed =
            (query, row) -> unique ? query < row : !(diagonal && query.equals(row));
        assertThat(found)
            .as("trial %s: %s", trial, criteria)
            .isEqualTo(BruteForce.search(queries, corpus, criteria, 1, listed));
        assertThat(rig.statistics())
            .containsEntry("rows", (long) queries.length)
            .containsEntry("columns", (long) corpus.length)
            .hasEntrySatisfying("sparsePairs", pairs -> assertThat(pairs).isLessThan(1000));
      }
    }
  }

  /**
   * An exclusion prevents the packing, and the dense and sparse filters sum in different orders.
   */
  @Test
  void anExclusionChangesNoOtherScore() throws IOException {
    int dimension = 16;
    Random random = new Random(1);
    double[][] queries =
        Npy.matrix(2000, dimension, (i, j) -> i == 7 || i == 900 ? random.nextGaussian() : 0);
    double[][] corpus = Npy.matrix(20, dimension, (i, j) -> random.nextGaussian());
    double[][] excluded = Npy.matrix(2000, 20, (i, j) -> i == 0 && j == 0 ? 1 : 0);
    ElementType type = ElementType.FLOAT64;
    try (SearchRig rig = new SearchRig(Driver.fallbackKernel(), 2, directory)) {
      SearchBuilder search =
          new SearchBuilder(
              loaded(rig.factors.sparse(queries, dimension, type)),
              loaded(rig.factors.dense(corpus, dimension, type, true)),
              new Criteria(Metric.DOT, type, 0, 0.1, true),
              List.of(),
              null,
              false,
              false,
              true);

      assertThat(rig.search(search.excluding(loaded(rig.factors.sparse(excluded, 20, type)))))
          .isNotEmpty()
          .isEqualTo(rig.search(search));
    }
  }

  private static Operator<MatrixHandle> loaded(SparseFactor table) {
    return Operator.of(new MatrixHandle.Sparse(table.matrix(), MatrixHandle.Ids.NONE));
  }

  private static Operator<MatrixHandle> loaded(DenseFactor table) {
    StoredArray array =
        new StoredArray(
            table.file(),
            table.dataOffset(),
            StoredType.of(table.type()),
            table.bigEndian(),
            table.rows(),
            table.columns(),
            StoredArray.Order.ROWS,
            0);
    return Operator.of(
        new MatrixHandle.Dense(
            array, Shape.of(table.rows(), table.columns()), MatrixHandle.Ids.NONE));
  }

  /** Small integers, so that many scores tie with the empty rows' and with each other. */
  private static double[][] table(boolean mostlyEmpty, Random random) {
    double[][] table = new double[mostlyEmpty ? 290 : 25][DIMENSION];
    for (int entry = random.nextInt(30); entry > 0; entry--) {
      int row = random.nextInt(random.nextBoolean() ? 4 : table.length);
      table[row][random.nextInt(DIMENSION)] =
          random.nextInt(50) == 0 ? Double.NaN : random.nextInt(-2, 3);
    }
    return table;
  }

  private static Criteria criteria(Metric metric, boolean unique, Random random) {
    int topK =
        unique || random.nextInt(3) == 0 ? 0 : random.nextInt(1, random.nextInt(5) == 0 ? 400 : 6);
    boolean needsThreshold = topK == 0 && metric == Metric.EUCLIDEAN;
    Double threshold =
        needsThreshold || random.nextBoolean() ? Double.valueOf(random.nextInt(-1, 4) / 2.0) : null;
    return new Criteria(
        metric,
        ElementType.FLOAT64,
        topK,
        threshold,
        topK > 0 || (threshold != null && random.nextBoolean()));
  }
}
