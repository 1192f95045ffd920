package io.evenkeel.matrix.dense;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.evenkeel.common.job.AcceptedResult;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.Task;
import io.evenkeel.formats.commit.PartFile;
import io.evenkeel.formats.io.PartedFile;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.formats.spi.OutputFormat;
import io.evenkeel.matrix.algorithm.Algorithm;
import io.evenkeel.matrix.algorithm.AlgorithmCost;
import io.evenkeel.matrix.algorithm.ProductContext;
import io.evenkeel.matrix.algorithm.ProductSpec;
import io.evenkeel.matrix.factor.DenseFactor;
import io.evenkeel.matrix.factor.Scaling;
import io.evenkeel.matrix.graph.MatrixHandle;
import io.evenkeel.matrix.graph.Operator;
import io.evenkeel.matrix.graph.OperatorGraph;
import io.evenkeel.matrix.kernel.Kernel;
import io.evenkeel.matrix.norm.NormOperator;
import io.evenkeel.matrix.result.NonFiniteCounter;
import io.evenkeel.matrix.testing.Driver;
import io.evenkeel.matrix.testing.Factors;
import io.evenkeel.matrix.testing.MemoryTempDir;
import io.evenkeel.matrix.testing.Npy;
import io.evenkeel.matrix.testing.ScriptedAttempt;
import io.evenkeel.matrix.testing.WatchedKernel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The planner would not divide such small products into grids, so the tests choose the layouts. */
class GridTest {
  private final Random random = new Random(1);

  @TempDir(factory = MemoryTempDir.class)
  Path directory;

  @TempDir Path scratch;

  private Factors factors;

  @BeforeEach
  void makeFactors() {
    factors = new Factors(directory);
  }

  @ParameterizedTest
  @MethodSource("io.evenkeel.matrix.testing.Driver#kernels")
  void isExactInAnyGridUnderAnyTiling(Kernel kernel) throws IOException {
    try (Driver driver = new Driver(kernel, Driver.SMALL, scratch)) {
      for (int variant = 0; variant < 64; variant++) {
        int slabs = random.nextInt(1, 5);
        int cells = random.nextInt(slabs, 9);
        int rows = random.nextInt(cells, 20);
        int inner = random.nextInt(1, 25);
        int columns = random.nextInt(2 * slabs, 70);
        ElementType type = (variant & 1) == 0 ? ElementType.FLOAT64 : ElementType.FLOAT32;
        double[][] left = Npy.integers(rows, inner, random);
        double[][] right = Npy.integers(inner, columns, random);
        DenseFactor a = factors.dense(left, inner, type, (variant & 2) == 0);
        DenseFactor b =
            factors.dense(
                right,
                columns,
                (variant & 8) == 0 ? type : ElementType.FLOAT32,
                (variant & 4) == 0);
        int width = random.nextInt(1, columns + 1);
        int depth = random.nextInt(1, inner + 1);
        Tiling tiling =
            new Tiling(width, depth, random.nextInt(1, depth + 1), random.nextInt(1, width + 1))
                .withStagger(random.nextBoolean());
        driver
            .tiled(
                random.nextBoolean() ? tiling : tiling.keeping(inner, columns, random.nextInt(8)))
            .inPiecesOf(random.nextInt(1, 6))
            .onProgress((attempt, fraction) -> shrinkSometimes(attempt));
        boolean copiesB = slabs > 1 && b.rowMajor() && (variant & 16) == 0;

        double[] product =
            multiply(driver, layout(a, b, slabs, cells, copiesB, false), Scaling.NONE);

        assertThat(product).as("variant %d", variant).isEqualTo(Npy.flat(Npy.product(left, right)));
      }
    }
    assertThat(scratch).isEmptyDirectory();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void scalesEachSlabByItsOwnColumns(boolean copiesB) throws IOException {
    double[][] left = Npy.matrix(6, 5, (i, j) -> random.nextDouble(-1, 1));
    double[][] right = Npy.matrix(5, 11, (i, j) -> (j + 1) * random.nextDouble(-1, 1));
    DenseFactor a = factors.dense(left, 5, ElementType.FLOAT64, true);
    DenseFactor b = factors.dense(right, 11, ElementType.FLOAT64, true);
    GridLayout layout = layout(a, b, 3, 6, copiesB, true);
    try (Driver driver = driver().tiled(new Tiling(3, 5, 2, 3).withStagger(true))) {
      OperatorGraph<Scaling> norms =
          new OperatorGraph<>(
              new NormOperator(Operator.of(layout.context().spec())),
              directory.toUri(),
              Driver.SMALL,
              2);
      driver.runTasks(norms.start(), norms::accept);

      double[][] dots = Npy.product(left, right);
      double[][] columns = Npy.transposed(right);
      assertThat(multiply(driver, layout, norms.output()))
          .containsExactly(
              Npy.flat(
                  Npy.matrix(6, 11, (i, j) -> dots[i][j] / length(left[i]) / length(columns[j]))),
              within(1e-14));
    }
  }

  @Test
  void readsAndWritesWhatItsEstimateSays() throws IOException {
    DenseFactor square = factors.dense(Npy.integers(64, 64, random), 64, ElementType.FLOAT64, true);
    GridLayout layout = layout(square, square, 4, 16, true, false);
    AlgorithmCost estimate = GridAlgorithm.plan(layout).estimate();
    List<AcceptedResult> results = new ArrayList<>();
    try (Driver driver = driver()) {
      run(driver, layout, Scaling.NONE, results);
    }

    long matrix = 64 * 64 * Double.BYTES;
    assertThat(Math.round(estimate.factorBytesRead()) + estimate.partialBytes())
        .isEqualTo(10 * matrix);
    // Here one worker does a slab's four cells, and reads that slab of B only for the first.
    assertThat(results.stream().mapToLong(done -> done.result().bytesRead()).sum())
        .isEqualTo((10 - 3) * matrix);
    assertThat(results.stream().mapToLong(done -> done.result().bytesWritten()).sum())
        .isEqualTo(Npy.HEADER_BYTES + matrix + estimate.partialBytes());
  }

  @Test
  void rowsThatAreTakenAwayDuringTheReadingOfAAreNotRead() throws IOException {
    int inner = 1 << 18;
    DenseFactor a = factors.dense(new double[8][inner], inner, ElementType.FLOAT64, true);
    DenseFactor b =
        factors.dense(new double[1][inner], inner, ElementType.FLOAT64, true).transposed();
    List<AcceptedResult> results = new ArrayList<>();
    try (Driver driver = driver().tiled(new Tiling(1, inner, inner, 1)).inPiecesOf(8)) {
      // The first report comes before any reading, and the second after four rows.
      driver.onProgress(
          (attempt, fraction) -> {
            if (attempt.reports().size() == 2 && attempt.range().length() == 8) {
              attempt.shrink();
            }
          });
      run(driver, layout(a, b, 1, 1, false, false), Scaling.NONE, results);
    }

    assertThat(results.get(0).range()).isEqualTo(new Range(0, 7));
    assertThat(results.get(0).result().bytesRead()).isEqualTo((7L + 1) * inner * Double.BYTES);
  }

  @Test
  void aWrongTileFailsItsCheck() throws IOException {
    DenseFactor square = factors.dense(Npy.integers(8, 8, random), 8, ElementType.FLOAT64, true);
    Kernel faulty = new WatchedKernel(Driver.nativeKernel(), c -> c.set(0, 0, c.get(0, 0) + 1e-6));
    try (Driver driver = new Driver(faulty, Driver.SMALL, scratch)) {
      assertThatThrownBy(
              () -> multiply(driver, layout(square, square, 2, 4, true, false), Scaling.NONE))
          .hasMessageContaining("failed its check");
    }
  }

  @Test
  void theJoinCountsNans() throws IOException {
    double[][] right = Npy.integers(4, 8, random);
    right[1][6] = Double.NaN;
    DenseFactor a = factors.dense(Npy.integers(5, 4, random), 4, ElementType.FLOAT64, true);
    DenseFactor b = factors.dense(right, 8, ElementType.FLOAT64, true);
    List<AcceptedResult> results = new ArrayList<>();
    try (Driver driver = driver()) {
      run(driver, layout(a, b, 2, 4, true, false), Scaling.NONE, results);
    }

    results.removeIf(done -> !done.stage().equals("multiply-join"));
    assertThat(NonFiniteCounter.total(results)).isEqualTo(5);
  }

  @Test
  void aStaggeredAttemptStartsFurtherIntoBAndWrapsAround() {
    PanelOrder order = new PanelOrder(new Tiling(6, 10, 3, 6), new Range(0, 10), 6, 0.5);

    assertThat(Stream.iterate(order.first(), Objects::nonNull, order::next))
        .map(position -> position.depth().from())
        .containsExactly(6L, 9L, 0L, 3L);
  }

  private void shrinkSometimes(ScriptedAttempt attempt) {
    if (random.nextInt(50) == 0) {
      attempt.shrink();
    }
  }

  private Driver driver() {
    return new Driver(Driver.nativeKernel(), Driver.SMALL, scratch);
  }

  private GridLayout layout(
      DenseFactor a, DenseFactor b, int slabs, int cells, boolean copiesB, boolean cosine) {
    ProductSpec spec =
        new ProductSpec(
            a,
            b,
            OutputFormat.intermediate(a.type()),
            Shape.of(a.rows(), b.columns()),
            cosine,
            false,
            MatrixHandle.Ids.NONE);
    ProductContext context =
        new ProductContext(spec, spec.result(directory.toUri()), Driver.SMALL, cells);
    return new GridLayout(context, a, b, new Grid(a.rows(), b.columns(), slabs, cells), copiesB);
  }

  private double[] multiply(Driver driver, GridLayout layout, Scaling scaling) throws IOException {
    Path whole = Files.createTempFile(directory, "c", ".npy");
    for (PartFile part : run(driver, layout, scaling, new ArrayList<>()).pieces()) {
      Files.write(
          whole, Files.readAllBytes(directory.resolve(part.name())), StandardOpenOption.APPEND);
    }
    Grid grid = layout.grid();
    return Npy.read(
        whole,
        "<f" + layout.context().entryBytes(),
        "(" + grid.rows() + ", " + grid.columns() + ")");
  }

  /** Returns the parts of the result, and adds what every attempt reported to {@code all}. */
  private PartedFile run(
      Driver driver, GridLayout layout, Scaling scaling, List<AcceptedResult> all)
      throws IOException {
    Algorithm algorithm = GridAlgorithm.plan(layout);
    algorithm = algorithm.withCopy(run(driver, algorithm.copyTask().stream().toList(), all));
    PartedFile tiles = run(driver, algorithm.tasks(scaling), all);
    List<Task> join = algorithm.combine(tiles).stream().toList();
    return join.isEmpty() ? tiles : run(driver, join, all);
  }

  private PartedFile run(Driver driver, List<Task> tasks, List<AcceptedResult> all)
      throws IOException {
    List<AcceptedResult> results = driver.runTasks(tasks, accepted -> List.of());
    all.addAll(results);
    return new PartedFile(
        directory.toUri(),
        results.stream()
            .sorted(
                Comparator.comparing(AcceptedResult::stage)
                    .thenComparing(done -> done.range().from()))
            .map(done -> new PartFile(done.attemptId(), done.result().bytesWritten()))
            .toList());
  }

  private static double length(double[] vector) {
    return Math.sqrt(DoubleStream.of(vector).map(value -> value * value).sum());
  }
}
