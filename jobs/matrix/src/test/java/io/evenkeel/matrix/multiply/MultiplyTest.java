package io.evenkeel.matrix.multiply;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.evenkeel.common.files.OutputSpec;
import io.evenkeel.common.job.AcceptedResult;
import io.evenkeel.common.job.Job;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.Stage;
import io.evenkeel.common.job.Task;
import io.evenkeel.common.job.Work;
import io.evenkeel.common.settings.WorkerShape;
import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.formats.spi.OutputFormat;
import io.evenkeel.formats.spi.Source;
import io.evenkeel.matrix.dense.PartialProductWork;
import io.evenkeel.matrix.dense.SumWork;
import io.evenkeel.matrix.dense.TiledProduct;
import io.evenkeel.matrix.dense.Tiling;
import io.evenkeel.matrix.factor.Scaling;
import io.evenkeel.matrix.graph.MatrixJobType;
import io.evenkeel.matrix.kernel.Kernel;
import io.evenkeel.matrix.result.DenseResult;
import io.evenkeel.matrix.result.Stripe.ProgressWeights;
import io.evenkeel.matrix.testing.Driver;
import io.evenkeel.matrix.testing.MemoryTempDir;
import io.evenkeel.matrix.testing.Npy;
import io.evenkeel.matrix.testing.WatchedKernel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class MultiplyTest {
  private final Random random = new Random(1);

  @TempDir(factory = MemoryTempDir.class)
  Path directory;

  @TempDir Path scratch;
  private Path a;
  private Path b;
  private Path c;

  @BeforeEach
  void nameFiles() {
    a = directory.resolve("a.npy");
    b = directory.resolve("b.npy");
    c = directory.resolve("c.npy");
  }

  @ParameterizedTest
  @MethodSource("io.evenkeel.matrix.testing.Driver#kernels")
  void isExactInEveryPrecisionOrderAndTransposition(Kernel kernel) throws IOException {
    int[][] sizes = {{1, 1, 1}, {1, 7, 5}, {6, 1, 5}, {6, 7, 1}, {9, 13, 11}};
    try (Driver driver = new Driver(kernel, Driver.SMALL, scratch)) {
      for (int[] size : sizes) {
        for (int variant = 0; variant < 32; variant++) {
          multiplyVariant(driver, size[0], size[1], size[2], variant);
        }
      }
    }
  }

  @ParameterizedTest
  @MethodSource("io.evenkeel.matrix.testing.Driver#kernels")
  void isExactUnderAnyTiling(Kernel kernel) throws IOException {
    try (Driver driver = new Driver(kernel, Driver.SMALL, scratch)) {
      for (int variant = 0; variant < 128; variant++) {
        int inner = random.nextInt(1, 25);
        int columns = random.nextInt(1, 25);
        int width = random.nextInt(1, columns + 1);
        int depth = random.nextInt(1, inner + 1);
        driver.tiled(
            new Tiling(width, depth, random.nextInt(1, depth + 1), random.nextInt(1, width + 1)));
        multiplyVariant(driver, random.nextInt(1, 25), inner, columns, variant);
      }
    }
    assertThat(scratch).isEmptyDirectory();
  }

  @ParameterizedTest
  @MethodSource("io.evenkeel.matrix.testing.Driver#kernels")
  void threadsShareOneTile(Kernel kernel) throws IOException {
    Set<Thread> threads = ConcurrentHashMap.newKeySet();
    Kernel watched = new WatchedKernel(kernel, tile -> threads.add(Thread.currentThread()));
    try (Driver driver = new Driver(watched, new WorkerShape(4, 1L << 30), scratch)) {
      multiplyVariant(driver, 301, 133, 531, 0);
      multiplyVariant(driver, 3, 1030, 1031, 5);
      multiplyVariant(driver, 2100, 520, 2, 18);
    }
    assertThat(threads).hasSize(4);
  }

  @Test
  void skipsWideGapsBetweenLines() throws IOException {
    try (Driver driver = driver().tiled(new Tiling(300, 200, 70, 110))) {
      for (int variant : new int[] {0, 3, 16, 19}) {
        multiplyVariant(driver, 3, 1500, 1400, variant);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"<f4,<f8,<f8", ">f8,>f4,<f8", ">f4,<f4,<f4"})
  void convertsOperandsAsItReads(String typeOfA, String typeOfB, String typeOfC)
      throws IOException {
    double[][] left = Npy.integers(7, 900, random);
    double[][] right = Npy.integers(900, 400, random);
    Npy.write(a, left, typeOfA, true);
    Npy.write(b, right, typeOfB, false);
    try (Driver driver = driver()) {
      driver.run(Driver.request(a, b, c), 2);
      Npy.assertHolds(c, typeOfC, Npy.product(left, right));
      driver.tiled(new Tiling(150, 20, 20, 150)).run(Driver.request(a, b, c), 2);
      Npy.assertHolds(c, typeOfC, Npy.product(left, right));
    }
  }

  @Test
  void treatsVectorsAsNumPyDoes() throws IOException {
    Path matrix = Npy.write(a, new double[][] {{1, 2}, {3, 4}});
    Path vector = Npy.write(b, "<f8", false, "(2,)", 10, 1);
    try (Driver driver = driver()) {
      driver.run(Driver.request(matrix, vector, c), 2);
      assertThat(Npy.read(c, "<f8", "(2,)")).containsExactly(12, 34);
      driver.run(Driver.request(vector, matrix, c), 2);
      assertThat(Npy.read(c, "<f8", "(2,)")).containsExactly(13, 24);
      driver.run(Driver.request(vector, vector, c), 2);
      assertThat(Npy.read(c, "<f8", "()")).containsExactly(101);
    }
  }

  @ParameterizedTest
  @CsvSource({"0,3,2", "2,3,0", "3,0,2", "0,0,0"})
  void treatsEmptyAxesAsNumPyDoes(int rows, int inner, int columns) throws IOException {
    Npy.write(a, "<f8", false, "(" + rows + ", " + inner + ")", new double[rows * inner]);
    Npy.write(b, "<f8", false, "(" + inner + ", " + columns + ")", new double[inner * columns]);
    try (Driver driver = driver()) {
      driver.run(Driver.request(a, b, c), 2);
    }
    assertThat(Npy.read(c, "<f8", "(" + rows + ", " + columns + ")"))
        .isEqualTo(new double[rows * columns]);
  }

  @ParameterizedTest
  @ValueSource(ints = {4, 12})
  void givesUpRowsWhileItRuns(int tileColumns) throws IOException {
    try (Driver driver = driver().tiled(new Tiling(tileColumns, 6, 3, 4))) {
      driver.onProgress((attempt, fraction) -> attempt.shrink());
      for (int variant = 0; variant < 4; variant++) {
        multiplyVariant(driver, 200, 12, 12, variant);
      }
      assertThat(driver.attempts()).hasSizeGreaterThan(4 * 2 * 2);
    }
  }

  /** The planner would not split so short a dimension, so the stages are made by hand. */
  @ParameterizedTest
  @CsvSource({"<f8,false", "<f4,true"})
  void sumsUnevenSegmentsOfTheInnerDimension(String descr, boolean fortranOrder)
      throws IOException {
    double[][] left = Npy.integers(3, 103, random);
    double[][] right = Npy.integers(103, 5, random);
    Npy.write(a, left, descr, fortranOrder);
    Npy.write(b, right, descr, fortranOrder);
    DenseResult result =
        new DenseResult(
            directory.toUri(), OutputFormat.intermediate(Driver.factor(a).type()), Shape.of(3, 5));
    TiledProduct product =
        new TiledProduct(
            Driver.factor(a),
            Driver.factor(b),
            Scaling.NONE,
            new Tiling(3, 8, 5, 2),
            new ProgressWeights(0.3, 0.1),
            result);

    try (Driver driver = driver()) {
      List<String> partials = new ArrayList<>();
      for (int segment = 0; segment < 7; segment++) {
        partials.add(
            driver
                .runPiece(piece(new PartialProductWork(product, 7), segment, segment + 1))
                .attemptId());
      }
      SumWork sum = new SumWork(partials, result);
      AcceptedResult last = driver.runPiece(piece(sum, 4, 15));
      AcceptedResult first = driver.runPiece(piece(sum, 0, 4));
      Files.move(directory.resolve(first.attemptId()), c);
      Files.write(
          c, Files.readAllBytes(directory.resolve(last.attemptId())), StandardOpenOption.APPEND);
    }
    Npy.assertHolds(c, descr, Npy.product(left, right));
  }

  @Test
  void aCancelledAttemptLeavesNoPartAndTheWorkerGoesOn() throws IOException {
    double[][] left = Npy.integers(8, 8, random);
    Npy.write(a, left);
    try (Driver driver = driver().tiled(new Tiling(4, 4, 2, 4))) {
      Job job = driver.plan(Driver.request(a, a, c), 1);
      job.prepare();
      for (double cancelAt : new double[] {0, 0.2, 0.9, 0.9999999}) {
        driver.onProgress(
            (attempt, fraction) -> {
              if (fraction >= cancelAt) {
                throw new CancellationException();
              }
            });
        assertThatThrownBy(() -> driver.runTasks(job)).isInstanceOf(CancellationException.class);
      }
      try (Stream<Path> files = Files.walk(directory)) {
        assertThat(files.filter(Files::isRegularFile)).containsExactly(a);
      }
      driver.onProgress((attempt, fraction) -> {}).run(Driver.request(a, a, c), 1);
    }
    Npy.assertHolds(c, "<f8", Npy.product(left, left));
  }

  @ParameterizedTest
  @ValueSource(strings = {"de-DE", "ar-EG", "tr-TR"})
  void writesTheSameInEveryLocale(String tag) throws IOException {
    Locale usual = Locale.getDefault();
    Locale.setDefault(Locale.forLanguageTag(tag));
    try (Driver driver = driver()) {
      multiplyVariant(driver, 1200, 2, 3, 0);
      assertThat(
              String.join(
                  "", MatrixJobType.dryRun(Driver.request(a, b, c), Driver.SMALL, 2).lines()))
          .contains("1,200 x 3", "28.3 KiB")
          .matches("\\p{ASCII}*");
    } finally {
      Locale.setDefault(usual);
    }
  }

  private static Task piece(Work work, long from, long to) {
    return new Task(
        new Stage("stage", "type", work, 0, 1, 1, to - from, true), new Range(from, to));
  }

  private Driver driver() {
    return new Driver(Driver.nativeKernel(), Driver.SMALL, scratch);
  }

  /** The variant's bits choose the two orders, the two transpositions and the precision. */
  private void multiplyVariant(Driver driver, int rows, int inner, int columns, int variant)
      throws IOException {
    boolean transposeA = (variant & 4) != 0;
    boolean transposeB = (variant & 8) != 0;
    String descr = (variant & 16) != 0 ? "<f4" : "<f8";
    double[][] left = Npy.integers(rows, inner, random);
    double[][] right = Npy.integers(inner, columns, random);
    Npy.write(a, transposeA ? Npy.transposed(left) : left, descr, (variant & 1) != 0);
    Npy.write(b, transposeB ? Npy.transposed(right) : right, descr, (variant & 2) != 0);
    Source fileA = Driver.source(a);
    Source fileB = Driver.source(b);
    driver.run(
        new MultiplyRequest(
            fileA,
            fileB,
            transposeA,
            transposeB,
            fileA.naturalType(),
            new OutputSpec(c.toUri(), true)),
        2);
    Npy.assertHolds(c, descr, Npy.product(left, right));
  }
}
