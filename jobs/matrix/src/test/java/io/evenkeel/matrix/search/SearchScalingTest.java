package io.evenkeel.matrix.search;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.common.job.Range;
import io.evenkeel.common.settings.WorkerShape;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.matrix.factor.DenseFactor;
import io.evenkeel.matrix.factor.Factor;
import io.evenkeel.matrix.search.filter.DenseFilter;
import io.evenkeel.matrix.search.filter.FilterKind;
import io.evenkeel.matrix.search.match.Criteria;
import io.evenkeel.matrix.search.match.Metric;
import io.evenkeel.matrix.testing.Driver;
import io.evenkeel.matrix.testing.Factors;
import io.evenkeel.matrix.testing.Npy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What searches of each shape read, compute and hold. */
class SearchScalingTest {
  private static final Criteria TOP_10 =
      new Criteria(Metric.COSINE, ElementType.FLOAT32, 10, null, true);
  private static final WorkerShape SHAPE = new WorkerShape(2, 1L << 30);
  private static final int WORKERS = 8;

  @TempDir Path directory;

  @Test
  void tenQueriesGiveEveryWorkerAShareOfTheCorpus() throws IOException {
    SearchPlan plan = plan(declared(10, 128), declared(100_000_000, 128));

    assertThat(work(plan).division()).isEqualTo(new PairPartitioning.ByCorpus());
    assertThat(work(plan).memory().filter()).isEqualTo(FilterKind.DIRECT);
    assertThat(plan.tasks().get(0).stage().largestPiece())
        .isLessThanOrEqualTo(100_000_000 / WORKERS);
  }

  @Test
  void sharesOfTheCorpusReadItOnceInAll() throws IOException {
    try (SearchRig rig = new SearchRig(Driver.nativeKernel(), 2, directory)) {
      SearchSpec spec = rig.spec(table(10, 8), table(4000, 8), TOP_10);
      rig.driver.inPiecesOf(500);

      rig.search(spec, FilterKind.DIRECT, new PairPartitioning.ByCorpus());

      assertThat(rig.results())
          .filteredOn(done -> done.stage().equals("search"))
          .hasSize(8)
          .allMatch(done -> done.result().bytesRead() == (500 + 10) * 8 * Float.BYTES);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"INT8", "FLOAT32"})
  void aWorkerReadsACorpusThatItCanHoldOnlyOnce(FilterKind filter) throws IOException {
    double[][] queries = table(900, 8);
    try (SearchRig rig = new SearchRig(Driver.nativeKernel(), 2, directory)) {
      rig.driver.inPiecesOf(150);
      // The second search must not take the first one's corpus for its own.
      for (double[][] corpus : List.of(table(400, 8), Arrays.copyOf(table(401, 8), 400))) {
        assertThat(
                rig.search(
                    rig.spec(queries, corpus, TOP_10), filter, new PairPartitioning.ByQueries()))
            .isEqualTo(BruteForce.search(queries, corpus, TOP_10, 4, (query, row) -> true));

        assertThat(rig.results().stream().mapToLong(done -> done.result().bytesRead()).sum())
            .isEqualTo((900 + 400) * 8 * Float.BYTES);
        assertThat(rig.statistics().get("int8Pairs") + rig.statistics().get("float32Pairs"))
            .isEqualTo(900 * 400);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"200000, 1", "200000, 2", "1000000, 8", "20000000, 32"})
  void aSelfSearchIsPlannedAsATriangle(long rows, int workers) throws IOException {
    assertThat(selfSearchDivision(rows, TOP_10, workers))
        .isInstanceOf(PairPartitioning.Triangle.class);
  }

  /** Collecting the best K once for each block costs more than half of so small a product. */
  @Test
  void aSmallSelfSearchIsATriangleOnlyUnderAThreshold() throws IOException {
    Criteria threshold = new Criteria(Metric.COSINE, ElementType.FLOAT32, 0, 0.9, true);

    assertThat(selfSearchDivision(50_000, TOP_10, 2))
        .isInstanceOf(PairPartitioning.ByQueries.class);
    assertThat(selfSearchDivision(50_000, threshold, 2))
        .isInstanceOf(PairPartitioning.Triangle.class);
  }

  /** Tiles on the diagonal are multiplied whole. */
  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void aTriangleMultipliesLittleOverHalfOfThePairs(int blocks) throws IOException {
    double[][] table = table(2400, 8);
    try (SearchRig rig = new SearchRig(Driver.nativeKernel(), 2, directory)) {
      rig.search(
          rig.spec(table, table, TOP_10),
          FilterKind.FLOAT32,
          new PairPartitioning.Triangle(blocks));

      assertThat(rig.statistics().get("float32Pairs") / 2400.0 / 2400).isBetween(0.5, 0.56);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {16, 768, 100_000})
  void anAttemptsMemoryDoesNotGrowWithTheTables(int dimension) throws IOException {
    for (long queries : List.of(10L, 100_000L, 50_000_000L)) {
      for (long corpusRows : List.of(1000L, 50_000_000L)) {
        SearchPlan plan = plan(declared(queries, dimension), declared(corpusRows, dimension));
        SearchWork work = work(plan);
        Range largest = new Range(0, plan.tasks().get(0).stage().largestPiece());
        long held = work.division().cell(largest, work.spec()).queries().length();

        List<Long> sizes = work.memory().bufferSizes(work.spec(), held, SHAPE.cores());

        assertThat(sizes.stream().mapToLong(size -> size).sum())
            .isLessThanOrEqualTo(SHAPE.bufferBytes());
        assertThat(List.of(held, (long) work.memory().corpus().rows()))
            .allMatch(rows -> rows <= 1 << 18);
      }
    }
  }

  @Test
  void onlyASearchThatGainsByItLoadsThe8BitProduct() throws IOException {
    assertThat(work(plan(declared(1000, 128), declared(5000, 128))).memory().filter())
        .isEqualTo(FilterKind.FLOAT32);
    assertThat(work(plan(declared(100_000, 128), declared(50_000, 128))).memory().filter())
        .isEqualTo(FilterKind.INT8);
  }

  @Test
  void longVectorsAreScoredInSlices() throws IOException {
    double[][] table = table(5, DenseFilter.MAX_DIMENSION + 3);
    try (SearchRig rig = new SearchRig(Driver.nativeKernel(), 5, directory)) {
      assertThat(rig.search(rig.spec(table, table, TOP_10), 2))
          .isEqualTo(BruteForce.search(table, table, TOP_10, 4, (query, row) -> true));
      assertThat(rig.statistics().get("unfilteredPairs")).isPositive();
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void sparseQueriesMeetSeveralGroupsOfLongDenseRows(boolean rowMajor) throws IOException {
    int dimension = 3000;
    Random random = new Random(1);
    double[][] queries =
        Npy.matrix(40, dimension, (i, j) -> random.nextInt(4) == 0 ? random.nextInt(-9, 9) : 0);
    double[][] corpus = table(75, dimension);
    Arrays.fill(corpus[5], 0, dimension / 2, 0);
    try (SearchRig rig = new SearchRig(Driver.nativeKernel(), 2, directory)) {
      SearchSpec spec =
          new SearchSpec(
              rig.factors.sparse(queries, dimension, ElementType.FLOAT32),
              rig.factors.dense(corpus, dimension, ElementType.FLOAT32, rowMajor),
              TOP_10,
              SearchRig.UNRESTRICTED,
              true);

      assertThat(rig.search(spec, FilterKind.SPARSE, new PairPartitioning.ByQueries()))
          .isEqualTo(BruteForce.search(queries, corpus, TOP_10, 1, (query, row) -> true));
    }
  }

  private SearchPlan plan(Factor queries, Factor corpus) {
    SearchSpec spec = new SearchSpec(queries, corpus, TOP_10, SearchRig.UNRESTRICTED, true);
    return SearchPlanner.plan(spec, SHAPE, WORKERS, directory.toUri());
  }

  private PairPartitioning selfSearchDivision(long rows, Criteria criteria, int workers)
      throws IOException {
    Factor table = declared(rows, 128);
    SearchSpec spec = new SearchSpec(table, table, criteria, SearchRig.UNRESTRICTED, true);
    return work(SearchPlanner.plan(spec, SHAPE, workers, directory.toUri())).division();
  }

  private static SearchWork work(SearchPlan plan) {
    return (SearchWork) plan.tasks().get(0).stage().work();
  }

  /** A table that is only planned for, and never read. */
  private Factor declared(long rows, int dimension) throws IOException {
    Path own = Files.createTempDirectory(directory, "table");
    DenseFactor small = new Factors(own).dense(table(1, 1), 1, ElementType.FLOAT32, true);
    return new DenseFactor(small.file(), 0, small.type(), false, rows, dimension, true);
  }

  private static double[][] table(int rows, int dimension) {
    return HardData.NORMAL.table(rows, dimension, ElementType.FLOAT32, new Random(rows));
  }
}
