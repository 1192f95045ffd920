package io.evenkeel.matrix.multiply;

import static io.evenkeel.formats.matrix.ElementType.FLOAT32;
import static io.evenkeel.formats.matrix.ElementType.FLOAT64;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.evenkeel.common.job.JobTypes;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.Work;
import io.evenkeel.common.job.WorkerContext;
import io.evenkeel.common.settings.WorkerShape;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.formats.matrix.SparsePart;
import io.evenkeel.formats.matrix.SparseReader;
import io.evenkeel.matrix.dense.StripeWork;
import io.evenkeel.matrix.dense.TiledProduct;
import io.evenkeel.matrix.dense.Tiling;
import io.evenkeel.matrix.factor.DenseFactor;
import io.evenkeel.matrix.factor.Factor;
import io.evenkeel.matrix.factor.Scaling;
import io.evenkeel.matrix.factor.SparseFactor;
import io.evenkeel.matrix.gram.GramGrid;
import io.evenkeel.matrix.gram.GramSumWork;
import io.evenkeel.matrix.gram.GramWork;
import io.evenkeel.matrix.kernel.Kernel;
import io.evenkeel.matrix.multiply.ProductRig.Entry;
import io.evenkeel.matrix.result.DenseResult;
import io.evenkeel.matrix.result.ProgressWeights;
import io.evenkeel.matrix.result.Selection;
import io.evenkeel.matrix.sparse.SparseWork;
import io.evenkeel.matrix.testing.Driver;
import io.evenkeel.matrix.testing.Npy;
import io.evenkeel.matrix.testing.ScriptedAttempt;
import io.evenkeel.matrix.testing.WatchedKernel;
import io.evenkeel.matrix.topk.TopKWork;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Selections, cosines, symmetric and sparse products, against the plainest way to compute each. */
class ProductsTest {
  private static final WorkerShape THREE_CORES = new WorkerShape(3, 1L << 30);

  private final Random random = new Random(1);

  @TempDir Path directory;

  @Test
  void tiesGoToTheLowerColumnAtAnyTaskSize() throws IOException {
    double[][] a = {{1, 0}, {0, 1}, {1, 1}};
    double[][] b = Npy.transposed(new double[][] {{2, 0}, {0, 3}, {1, 1}});
    try (ProductRig rig = rig()) {
      for (int form = 0; form < 4 * 9; form++) {
        rig.forWorkers(1).driver().inPiecesOf(1 + form / 4);
        List<Entry> best =
            rig.select(
                factor(rig, a, 2, FLOAT64, form % 2 == 0),
                factor(rig, b, 3, FLOAT64, form % 4 < 2),
                FLOAT64,
                false,
                new Selection(2, null, false));
        assertThat(best).extracting(Entry::column).containsExactly(0, 2, 1, 2, 1, 0);
      }
    }
  }

  @ParameterizedTest
  @MethodSource("io.evenkeel.matrix.testing.Driver#kernels")
  void everyFormOfFactorGivesTheSameResultUnderAnyLayout(Kernel kernel) throws IOException {
    try (ProductRig rig = new ProductRig(kernel, THREE_CORES, directory)) {
      for (int trial = 0; trial < 120; trial++) {
        int inner = random.nextInt(9);
        int columns = random.nextInt(12);
        double[][] a = scattered(random.nextInt(10), inner);
        double[][] b = scattered(inner, columns);
        ElementType type = anyType();
        rig.driver()
            .changing(this::cramped)
            .inPiecesOf(random.nextBoolean() ? 3 + random.nextInt(40) : 1 << 20);
        rig.driver()
            .onProgress(
                trial % 5 == 0
                    ? (attempt, fraction) -> attempt.shrink()
                    : (attempt, fraction) -> {});
        Factor left = factor(rig, a, inner, anyType(), trial % 2 == 0);
        Factor right = factor(rig, b, columns, anyType(), trial % 4 < 2);
        double[][] c = product(a, b, columns);
        Selection selection = anySelection();

        assertThat(rig.multiply(left, right, type, false))
            .as("trial %s", trial)
            .isEqualTo(Npy.flat(c));
        assertThat(rig.select(left, right, type, false, selection))
            .as("trial %s, %s", trial, selection)
            .isEqualTo(selected(c, selection));
        assertThat(rig.multiply(left, right, type, true))
            .as("cosines of trial %s", trial)
            .containsExactly(
                Npy.flat(cosines(a, b, columns)), within(type == FLOAT32 ? 1e-6 : 1e-14));
      }
    }
  }

  @Test
  void selectsAcrossManyTilesThreadsAndBatchesOnTheDisk() throws IOException {
    double[][] a = scattered(3 * TopKWork.TILE_ROWS + 5, 3);
    double[][] few = Arrays.copyOf(a, 40);
    double[][] b = scattered(3, 9000);
    double[][] narrow = scattered(3, 150);
    Selection best = new Selection(7, 1.0, true);
    Selection large = new Selection(0, 40.0, true);
    try (ProductRig rig =
        new ProductRig(Driver.nativeKernel(), THREE_CORES, directory).forWorkers(1)) {
      for (int form = 0; form < 4; form++) {
        ElementType type = form == 1 ? FLOAT64 : FLOAT32;
        Factor left = factor(rig, few, 3, type, form % 2 == 1);
        Factor right = factor(rig, b, 9000, type, form >= 2);
        for (Selection selection : List.of(best, large, new Selection(300, null, false))) {
          assertThat(rig.select(left, right, type, false, selection))
              .isEqualTo(selected(product(few, b, 9000), selection));
        }
        assertThat(
                rig.select(
                    factor(rig, a, 3, type, form % 2 == 1),
                    factor(rig, narrow, 150, type, form >= 2),
                    type,
                    false,
                    best))
            .isEqualTo(selected(product(a, narrow, 150), best));
      }
    }
    assertThat(directory.resolve("scratch")).isEmptyDirectory();
  }

  @Test
  void selectsOnlyFromCompleteSumsOfALongInnerDimension() throws IOException {
    double[][] a = Npy.integers(5, 5000, random);
    double[][] b = Npy.integers(5000, 9, random);
    Selection best = new Selection(3, null, true);
    try (ProductRig rig = rig()) {
      rig.driver().changing(this::cramped);
      assertThat(
              rig.select(
                  rig.dense(a, 5000, FLOAT64, true),
                  rig.dense(b, 9, FLOAT64, true),
                  FLOAT64,
                  false,
                  best))
          .isEqualTo(selected(Npy.product(a, b), best));
      assertThat(rig.driver().works()).hasOnlyElementsOfType(StripeWork.class);
    }
  }

  @Test
  void nanNeverRanksButInfinitiesDo() throws IOException {
    double infinity = Double.POSITIVE_INFINITY;
    double[][] a = {{1}, {Double.NaN}};
    double[][] b = {{Double.NaN, -infinity, 2, infinity, infinity}};
    try (ProductRig rig = rig()) {
      for (int form = 0; form < 8; form++) {
        ElementType type = form < 4 ? FLOAT32 : FLOAT64;
        Factor left = factor(rig, a, 1, type, form % 2 == 0);
        Factor right = factor(rig, b, 5, type, form % 4 < 2);
        assertThat(rig.select(left, right, type, false, new Selection(9, null, false)))
            .containsExactly(
                new Entry(0, 3, infinity),
                new Entry(0, 4, infinity),
                new Entry(0, 2, 2),
                new Entry(0, 1, -infinity));
        assertThat(rig.select(left, right, type, false, new Selection(1, null, false)))
            .containsExactly(new Entry(0, 3, infinity));
        assertThat(rig.select(left, right, type, false, new Selection(0, 0.0, false))).hasSize(3);
        assertThat(rig.select(left, right, type, false, Selection.NONZEROS)).hasSize(10);
      }
    }
  }

  @Test
  void aThresholdIsRoundedAsTheEntriesAre() throws IOException {
    try (ProductRig rig = rig()) {
      Factor one = rig.dense(new double[][] {{1}}, 1, FLOAT32, true);
      Factor b = rig.dense(new double[][] {{0.7, Math.nextDown(0.7f)}}, 2, FLOAT32, true);
      assertThat(rig.select(one, b, FLOAT32, false, new Selection(0, 0.7, false)))
          .containsExactly(new Entry(0, 0, 0.7f));
    }
  }

  @ParameterizedTest
  @CsvSource({"FLOAT64, 1e300, 1e-300", "FLOAT32, 1e30, 1e-30"})
  void cosinesOweNothingToScaleAndAreZeroForAZeroVector(ElementType type, double huge, double tiny)
      throws IOException {
    double[][] a = {{3 * huge, 4 * huge}, {0, 0}, {-4 * tiny, -3 * tiny}};
    try (ProductRig rig = rig()) {
      for (int form = 0; form < 4; form++) {
        Factor left = factor(rig, a, 2, type, form % 2 == 0);
        Factor right = factor(rig, Npy.transposed(a), 3, type, form < 2);
        assertThat(rig.multiply(left, right, type, true))
            .containsExactly(new double[] {1, 0, -0.96, 0, 0, 0, -0.96, 0, 1}, within(1e-6));
        assertThat(rig.select(left, right, type, true, new Selection(1, null, true)))
            .containsExactly(new Entry(0, 1, 0), new Entry(1, 0, 0), new Entry(2, 1, 0));
      }
    }
  }

  @ParameterizedTest
  @MethodSource("io.evenkeel.matrix.testing.Driver#kernels")
  void aMatrixTimesItsTransposeIsReadOnce(Kernel kernel) throws IOException {
    // Long enough that a segment of a line is not read through the gap to the next one.
    double[][] m = Npy.integers(2200, 30, random);
    double[][] gram = Npy.product(Npy.transposed(m), m);
    try (ProductRig rig = new ProductRig(kernel, THREE_CORES, directory)) {
      for (int variant = 0; variant < 8; variant++) {
        ElementType type = variant % 2 == 0 ? FLOAT32 : FLOAT64;
        boolean tall = variant % 4 < 2;
        DenseFactor stored =
            rig.dense(tall ? m : Npy.transposed(m), tall ? 30 : 2200, type, variant < 4);
        DenseFactor left = tall ? stored.transposed() : stored;
        DenseFactor right = left.transposed();

        assertThat(rig.multiply(left, right, type, false)).isEqualTo(Npy.flat(gram));
        assertThat(
                rig.results().stream()
                    .filter(result -> !result.stage().endsWith("sum"))
                    .mapToLong(result -> result.result().bytesRead())
                    .sum())
            .isEqualTo(2200L * 30 * type.bytes());
        Selection best = new Selection(3, null, true);
        assertThat(rig.select(left, right, type, false, best)).isEqualTo(selected(gram, best));
        assertThat(rig.multiply(left, right, type, true))
            .containsExactly(Npy.flat(cosines(Npy.transposed(m), m, 30)), within(1e-5));
      }
    }
  }

  @Test
  void aSquareMatrixTimesItselfIsNotTakenForSymmetric() throws IOException {
    double[][] m = Npy.integers(9, 9, random);
    try (ProductRig rig = rig()) {
      DenseFactor both = rig.dense(m, 9, FLOAT64, true);
      assertThat(rig.multiply(both, both, FLOAT64, false)).isEqualTo(Npy.flat(Npy.product(m, m)));
    }
  }

  @Test
  void aLargeSymmetricProductIsPutTogetherFromOneTriangle() throws IOException {
    try (ProductRig rig = rig();
        WorkerContext worker = Driver.worker(Driver.nativeKernel(), THREE_CORES, directory)) {
      for (int trial = 0; trial < 12; trial++) {
        int size = random.nextInt(2, 150);
        double[][] m = Npy.integers(random.nextInt(3, 30), size, random);
        ElementType type = anyType();
        DenseFactor stored = rig.dense(m, size, type, random.nextBoolean());
        int side = random.nextInt(1 + size / 5, size + 1);
        int depth = random.nextInt(1, 20);
        GramGrid grid = new GramGrid(size, side, m.length, random.nextInt(1, 4));
        DenseResult result = new DenseResult(directory.toUri(), type, Shape.of(size, size));
        TiledProduct product =
            new TiledProduct(
                stored.transposed(),
                stored,
                Scaling.NONE,
                new Tiling(side, depth, depth, side),
                new ProgressWeights(0, 0),
                result);

        List<String> partials = new ArrayList<>();
        for (int cell = 0; cell < grid.cells(); cell++) {
          partials.add(trial + "-" + cell);
          JobTypes.run(
              new GramWork(product, grid),
              new ScriptedAttempt(
                  partials.get(cell), new Range(cell, cell + 1), (attempt, fraction) -> {}),
              worker);
        }
        Path whole = Files.createFile(directory.resolve("gram-" + trial));
        int middle = random.nextInt(1, size);
        for (Range rows : List.of(new Range(0, middle), new Range(middle, size))) {
          String id = trial + "-rows-" + rows;
          JobTypes.run(
              new GramSumWork(grid, partials, result),
              new ScriptedAttempt(id, rows, (attempt, fraction) -> {}),
              worker);
          Files.write(whole, Files.readAllBytes(directory.resolve(id)), StandardOpenOption.APPEND);
        }
        Npy.assertHolds(whole, "<f" + type.bytes(), Npy.product(Npy.transposed(m), m));
      }
    }
  }

  @Test
  void theCheckCatchesAWrongEntryThatWouldNotBeSelected() throws IOException {
    Kernel spoiling =
        new WatchedKernel(
            Driver.nativeKernel(),
            tile -> {
              if (tile.columns() > 1) {
                tile.set(tile.rows() - 1, 0, -1e4);
              }
            });
    double[][] m = Npy.integers(20, 20, random);
    try (ProductRig rig = new ProductRig(spoiling, Driver.SMALL, directory)) {
      DenseFactor a = rig.dense(m, 20, FLOAT32, true);
      assertThatThrownBy(() -> rig.select(a, a, FLOAT32, false, new Selection(1, null, false)))
          .hasMessageContaining("Row 19 of the product failed its check");
      assertThatThrownBy(() -> rig.multiply(a.transposed(), a, FLOAT32, false))
          .hasMessageContaining("failed its check");
      assertThat(rig.driver().works()).hasOnlyElementsOfType(GramWork.class);
    }
  }

  @Test
  void stripesOfAPowerLawMatrixHaveEqualNonzerosNotEqualRows() throws IOException {
    double[][] a = Npy.matrix(2000, 1000, (i, j) -> j < 1000 / Math.pow(i + 1, 0.6) ? 1 : 0);
    try (ProductRig rig = rig().forWorkers(4)) {
      SparseFactor left = rig.sparse(a, 1000, FLOAT64);
      rig.select(
          left,
          rig.dense(Npy.integers(1000, 8, random), 8, FLOAT64, true),
          FLOAT64,
          false,
          new Selection(1, null, false));

      long rowWeight = ((SparseWork) rig.driver().works().get(0)).rowWeight();
      List<SparsePart> stripes =
          rig.results().stream()
              .map(result -> result.result().detail(SparsePart.KEY).orElseThrow())
              .toList();
      assertThat(stripes).hasSize(4);
      assertThat(stripes.get(0).rows()).isGreaterThan(4 * stripes.get(3).rows());
      try (SparseReader reader = new SparseReader(Driver.FILES, left.matrix())) {
        for (SparsePart stripe : stripes) {
          long entries =
              reader.entriesBefore(stripe.endRow()) - reader.entriesBefore(stripe.firstRow());
          assertThat(entries + rowWeight * stripe.rows())
              .isCloseTo(left.matrix().weight(rowWeight) / 4, within(200L));
        }
      }
    }
  }

  private ProductRig rig() {
    return new ProductRig(Driver.nativeKernel(), Driver.SMALL, directory);
  }

  private Factor factor(ProductRig rig, double[][] m, int columns, ElementType type, boolean sparse)
      throws IOException {
    return sparse
        ? rig.sparse(m, columns, type)
        : rig.dense(m, columns, type, random.nextBoolean());
  }

  /** As if the worker had room for only a few entries. */
  private Work cramped(Work work) {
    if (work instanceof SparseWork s) {
      int min =
          s.a() instanceof SparseFactor && s.b() instanceof SparseFactor ? (int) s.b().rows() : 0;
      return new SparseWork(
          s.a(),
          s.b(),
          s.scaling(),
          s.rowWeight(),
          random.nextInt(s.width()) + 1,
          min + random.nextInt(1, 6),
          s.result());
    }
    if (work instanceof TopKWork sift) {
      int depth = (int) sift.product().inner();
      int width = random.nextInt(1, 6);
      return new TopKWork(Driver.tiled(sift.product(), new Tiling(width, depth, depth, width)));
    }
    return work instanceof StripeWork stripe
        ? new StripeWork(Driver.tiled(stripe.product(), new Tiling(4, 6, 3, 2)))
        : work;
  }

  private ElementType anyType() {
    return random.nextBoolean() ? FLOAT32 : FLOAT64;
  }

  private Selection anySelection() {
    return new Selection(
        random.nextBoolean() ? 0 : random.nextInt(1, 14),
        random.nextBoolean() ? null : Double.valueOf(random.nextInt(-2, 3) * 5),
        random.nextBoolean());
  }

  private double[][] scattered(int rows, int columns) {
    double share = random.nextDouble(0.1, 1);
    return Npy.matrix(
        rows, columns, (i, j) -> random.nextDouble() < share ? random.nextInt(-9, 10) : 0);
  }

  private static double[][] product(double[][] a, double[][] b, int columns) {
    return b.length == 0 ? new double[a.length][columns] : Npy.product(a, b);
  }

  private static double[][] cosines(double[][] a, double[][] b, int columns) {
    double[][] c = product(a, b, columns);
    return Npy.matrix(
        a.length,
        columns,
        (i, j) -> {
          double squares =
              Arrays.stream(a[i]).map(x -> x * x).sum()
                  * Arrays.stream(b).mapToDouble(row -> row[j] * row[j]).sum();
          return squares == 0 ? 0 : c[i][j] / Math.sqrt(squares);
        });
  }

  private static List<Entry> selected(double[][] c, Selection selection) {
    List<Entry> entries = new ArrayList<>();
    Double min = selection.minValue();
    for (int i = 0; i < c.length; i++) {
      int row = i;
      Stream<Entry> kept =
          IntStream.range(0, c[row].length)
              .mapToObj(column -> new Entry(row, column, c[row][column]))
              .filter(entry -> !selection.excludeSelf() || entry.column() != row)
              .filter(
                  entry ->
                      min != null
                          ? entry.value() >= min
                          : selection.topK() > 0 || entry.value() != 0);
      entries.addAll(
          selection.topK() == 0
              ? kept.toList()
              : kept.sorted(Comparator.comparingDouble(Entry::value).reversed())
                  .limit(selection.topK())
                  .toList());
    }
    return entries;
  }
}
