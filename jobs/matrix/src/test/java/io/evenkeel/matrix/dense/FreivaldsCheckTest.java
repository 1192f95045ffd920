package io.evenkeel.matrix.dense;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.evenkeel.matrix.kernel.Kernel;
import io.evenkeel.matrix.testing.Driver;
import io.evenkeel.matrix.testing.Npy;
import io.evenkeel.matrix.testing.WatchedKernel;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Freivalds' check must pass every sound product and fail a spoiled one. */
class FreivaldsCheckTest {
  private final Random random = new Random(2);
  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(strings = {"<f8", "<f4"})
  void raisesNoFalseAlarm(String descr) throws IOException {
    int top = descr.equals("<f8") ? Double.MAX_EXPONENT : Float.MAX_EXPONENT;
    int bottom = descr.equals("<f8") ? Double.MIN_EXPONENT - 52 : Float.MIN_EXPONENT - 23;
    int[] scales = random.ints(64, bottom / 2, top / 2).toArray();
    double[] specials = {Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, 0};
    List<Npy.Entries> kinds =
        List.of(
            (i, j) -> random.nextGaussian(),
            (i, j) -> 0,
            (i, j) -> 0.1,
            (i, j) -> random.nextInt(200) == 0 ? specials[random.nextInt(4)] : random.nextDouble(),
            (i, j) -> Math.scalb(random.nextDouble(-1, 1), top),
            (i, j) -> Math.scalb(random.nextDouble(), top / 2 - 1),
            (i, j) -> Math.scalb(random.nextDouble(), top - 30),
            (i, j) -> Math.scalb(random.nextGaussian(), bottom / 2),
            (i, j) -> Math.scalb(random.nextGaussian(), bottom + 2),
            (i, j) -> Math.scalb(random.nextGaussian(), scales[i]),
            (i, j) -> Math.scalb(random.nextGaussian(), scales[j]),
            (i, j) -> Math.scalb(random.nextGaussian(), random.nextInt(bottom / 2, top / 2)),
            (i, j) -> ((i + j) % 2 == 0 ? 1e6 : -1e6) + random.nextDouble());
    for (Kernel kernel : List.of(Driver.nativeKernel(), Driver.fallbackKernel())) {
      try (Driver driver = new Driver(kernel, Driver.SMALL, directory)) {
        for (Npy.Entries left : kinds) {
          for (Npy.Entries right : kinds) {
            // The bound is at its tightest when the sums are short.
            int inner = random.nextBoolean() ? random.nextInt(1, 4) : 40;
            multiply(
                driver,
                Npy.matrix(30, inner, left),
                Npy.matrix(inner, random.nextInt(1, 10), right),
                descr);
          }
        }
        assertThat(driver.attempts()).hasSize(kinds.size() * kinds.size());
      }
    }
  }

  @ParameterizedTest
  @MethodSource("io.evenkeel.matrix.testing.Driver#kernels")
  void nonFiniteEntriesSpreadAsInNumPy(Kernel kernel) throws IOException {
    double infinity = Double.POSITIVE_INFINITY;
    double[][] a = {{0, 1}, {1, 1}, {Double.NaN, 1}, {-1, 1e308}};
    double[][] b = {{infinity, 2}, {1, 3}};
    try (Driver driver = new Driver(kernel, Driver.SMALL, directory)) {
      Npy.assertHolds(multiply(driver, a, b, "<f8"), "<f8", Npy.product(a, b));
    }
  }

  @ParameterizedTest
  @CsvSource({"<f8,1e-9", "<f8,NaN", "<f8,Infinity", "<f4,0.1", "<f4,NaN", "<f4,-Infinity"})
  void catchesOneSpoiledEntry(String descr, double error) throws IOException {
    // The entries of the product are about 25.
    double[][] a = Npy.matrix(50, 100, (i, j) -> random.nextDouble());
    double[][] b = Npy.matrix(100, 100, (i, j) -> random.nextDouble());
    for (int trial = 0; trial < 10; trial++) {
      int row = random.nextInt(50);
      int column = random.nextInt(100);
      Kernel faulty =
          new WatchedKernel(
              Driver.nativeKernel(), c -> c.set(row, column, c.get(row, column) + error));
      try (Driver driver = new Driver(faulty, Driver.SMALL, directory)) {
        driver.tiled(new Tiling(100, 100, 100, 100));
        assertThatThrownBy(() -> multiply(driver, a, b, descr))
            .isInstanceOf(IOException.class)
            .hasMessageContaining("Row " + row + " of the product failed its check");
      }
      assertThat(directory.resolve("c.npy")).doesNotExist();
    }
  }

  @Test
  void judgesEachRowByItsOwnScale() {
    double[][] a = {{1e200, 1e200}, {Double.NaN, 1}, {1e-200, 1e-200}};
    double[][] b = {{1, 2}, {3, 4}};
    Kernel faulty =
        new WatchedKernel(Driver.nativeKernel(), c -> c.set(2, 1, c.get(2, 1) * 1.000001));
    try (Driver driver = new Driver(faulty, Driver.SMALL, directory)) {
      assertThatThrownBy(() -> multiply(driver, a, b, "<f8")).hasMessageContaining("Row 2 ");
    }
  }

  private Path multiply(Driver driver, double[][] a, double[][] b, String descr)
      throws IOException {
    Path c = directory.resolve("c.npy");
    driver.run(
        Driver.request(
            Npy.write(directory.resolve("a.npy"), a, descr, random.nextBoolean()),
            Npy.write(directory.resolve("b.npy"), b, descr, random.nextBoolean()),
            c),
        1);
    return c;
  }
}
