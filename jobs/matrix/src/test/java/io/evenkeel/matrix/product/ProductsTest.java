package io.evenkeel.matrix.product;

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
import io.evenkeel.formats.matrix.RowWeight;
import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.formats.matrix.SparsePart;
import io.evenkeel.formats.matrix.SparseReader;
import io.evenkeel.formats.spi.OutputFormat;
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
import io.evenkeel.matrix.product.ProductRig.Entry;
import io.evenkeel.matrix.result.DenseResult;
import io.evenkeel.matrix.result.Stripe.ProgressWeights;
import io.evenkeel.matrix.sparse.SparseWork;
import io.evenkeel.matrix.testing.Driver;
import io.evenkeel.matrix.testing.MemoryTempDir;
import io.evenkeel.matrix.testing.Npy;
import io.evenkeel.matrix.testing.ScriptedAttempt;
import io.evenkeel.matrix.testing.WatchedKernel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Cosines, symmetric and sparse products, against the plainest way to compute each. */
class ProductsTest {
  private static final WorkerShape THREE_CORES = new WorkerShape(3, 1L << 30);

  private final Random random = new Random(1);

  @TempDir(factory = MemoryTempDir.class)
  Path directory;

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

        assertThat(rig.multiply(left, right, type, false))
            .as("trial %s", trial)
            .isEqualTo(Npy.flat(c));
        if (left instanceof SparseFactor || right instanceof SparseFactor) {
          assertThat(rig.nonzeros(left, right, type, false))
              .as("trial %s", trial)
              .isEqualTo(nonzeros(c));
        }
        assertThat(rig.multiply(left, right, type, true))
            .as("cosines of trial %s", trial)
            .containsExactly(
                Npy.flat(cosines(a, b, columns)), within(type == FLOAT32 ? 1e-6 : 1e-14));
      }
    }
  }

  @Test
  void listsNonzerosAcrossThreadsAndBatchesOnTheDisk() throws IOException {
    double[][] a = scattered(40, 3);
    double[][] b = scattered(3, 2000);
    try (ProductRig rig = new ProductRig(Driver.nativeKernel(), THREE_CORES, directory)) {
      rig.driver()
          .changing(
              work ->
                  work instanceof SparseWork s
                      ? new SparseWork(
                          s.a(), s.b(), s.scaling(), s.rowWeight(), 700, s.held(), 0, s.result())
                      : work);
      for (int form = 1; form < 4; form++) {
        ElementType type = form == 1 ? FLOAT64 : FLOAT32;
        Factor left = factor(rig, a, 3, type, form % 2 == 1);
        Factor right = factor(rig, b, 2000, type, form >= 2);

        assertThat(rig.nonzeros(left, right, type, false)).isEqualTo(nonzeros(product(a, b, 2000)));
      }
    }
    assertThat(directory.resolve("scratch")).isEmptyDirectory();
  }

  @ParameterizedTest
  @CsvSource({
    "FLOAT64, 1e300, 1e-300",
    "FLOAT64, 4.4e307, 4.9e-324",
    "FLOAT32, 1e30, 1e-30",
    "FLOAT32, 8.5e37, 1.4e-45"
  })
  void cosinesOweNothingToScaleAndAreZeroForAZeroVector(ElementType type, double huge, double tiny)
      throws IOException {
    double[][] a = {{3 * huge, 4 * huge}, {0, 0}, {-4 * tiny, -3 * tiny}};
    try (ProductRig rig = rig()) {
      for (int form = 0; form < 4; form++) {
        Factor left = factor(rig, a, 2, type, form % 2 == 0);
        Factor right = factor(rig, Npy.transposed(a), 3, type, form < 2);
        assertThat(rig.multiply(left, right, type, true))
            .containsExactly(new double[] {1, 0, -0.96, 0, 0, 0, -0.96, 0, 1}, within(1e-6));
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

        assertThat(rig.multiply(left, right, type, true))
            .containsExactly(Npy.flat(cosines(Npy.transposed(m), m, 30)), within(1e-5));
      }
    }
  }

  @ParameterizedTest
  @EnumSource(ElementType.class)
  void noCosineLiesBeyondOne(ElementType type) throws IOException {
    double[][] half = Npy.matrix(20, 300, (i, j) -> random.nextDouble());
    double[][] a = Npy.matrix(40, 300, (i, j) -> i < 20 ? half[i][j] : -half[i - 20][j]);
    try (ProductRig rig = rig()) {
      for (int form = 0; form < 5; form++) {
        Factor left = factor(rig, a, 300, type, form % 2 == 1);
        Factor right =
            form == 4
                ? ((DenseFactor) left).transposed()
                : factor(rig, Npy.transposed(a), 40, type, form >= 2);

        assertThat(Arrays.stream(rig.multiply(left, right, type, true)).map(Math::abs).max())
            .hasValue(1);
        if (form % 4 != 0) {
          assertThat(rig.nonzeros(left, right, type, true))
              .allMatch(entry -> Math.abs(entry.value()) <= 1);
        }
      }
    }
  }

  @Test
  void theCosineOfSubnormalVectorsIsRight() throws IOException {
    double[][] a = {{Double.MIN_VALUE, Double.MIN_VALUE}, {Double.MIN_VALUE, 0}};
    try (ProductRig rig = rig()) {
      DenseFactor left = rig.dense(a, 2, FLOAT64, true);

      assertThat(rig.multiply(left, left.transposed(), FLOAT64, true))
          .containsExactly(new double[] {1, Math.sqrt(0.5), Math.sqrt(0.5), 1}, within(1e-15));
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
        DenseResult result =
            new DenseResult(
                directory.toUri(), OutputFormat.intermediate(type), Shape.of(size, size));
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
  void theCheckCatchesAWrongEntryOfASymmetricProduct() throws IOException {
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
      rig.nonzeros(
          left, rig.dense(Npy.integers(1000, 8, random), 8, FLOAT64, true), FLOAT64, false);

      RowWeight rowWeight = ((SparseWork) rig.driver().works().get(0)).rowWeight();
      List<SparsePart> stripes =
          rig.results().stream()
              .map(result -> result.result().detail(SparsePart.KEY).orElseThrow())
              .toList();
      assertThat(stripes).hasSize(4);
      assertThat(stripes.get(0).rows()).isGreaterThan(4 * stripes.get(3).rows());
      try (SparseReader reader = new SparseReader(Driver.FILES, left.matrix())) {
        for (SparsePart stripe : stripes) {
          assertThat(
                  reader.weightBefore(stripe.endRow(), rowWeight)
                      - reader.weightBefore(stripe.firstRow(), rowWeight))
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
          s.listBytes(),
          s.result());
    }

    return work instanceof StripeWork stripe
        ? new StripeWork(Driver.tiled(stripe.product(), new Tiling(4, 6, 3, 2)))
        : work;
  }

  private ElementType anyType() {
    return random.nextBoolean() ? FLOAT32 : FLOAT64;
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
    double[] rowSquares =
        Arrays.stream(a).mapToDouble(row -> Arrays.stream(row).map(x -> x * x).sum()).toArray();
    double[] columnSquares =
        IntStream.range(0, columns)
            .mapToDouble(j -> Arrays.stream(b).mapToDouble(row -> row[j] * row[j]).sum())
            .toArray();
    return Npy.matrix(
        a.length,
        columns,
        (i, j) -> {
          double squares = rowSquares[i] * columnSquares[j];
          return squares == 0 ? 0 : c[i][j] / Math.sqrt(squares);
        });
  }

  private static List<Entry> nonzeros(double[][] c) {
    List<Entry> entries = new ArrayList<>();
    for (int row = 0; row < c.length; row++) {
      for (int column = 0; column < c[row].length; column++) {
        if (c[row][column] != 0) {
          entries.add(new Entry(row, column, c[row][column]));
        }
      }
    }
    return entries;
  }
}
