package io.evenkeel.matrix.dense;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.evenkeel.common.job.AcceptedResult;
import io.evenkeel.common.job.Job;
import io.evenkeel.common.job.Task;
import io.evenkeel.matrix.kernel.Kernel;
import io.evenkeel.matrix.testing.Driver;
import io.evenkeel.matrix.testing.MemoryTempDir;
import io.evenkeel.matrix.testing.Npy;
import io.evenkeel.matrix.testing.WatchedKernel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A worker that keeps B from one stripe to the next, in memory and on its disk. */
class KeptPanelsTest {
  private static final int SIDE = 12;
  private static final long ROW_BYTES = SIDE * Double.BYTES;
  private static final long B_BYTES = SIDE * ROW_BYTES;
  private static final Tiling KEEPING = new Tiling(SIDE, SIDE, 5, SIDE).keeping(SIDE, SIDE, 1);

  private final Random random = new Random(1);

  @TempDir(factory = MemoryTempDir.class)
  Path directory;

  @TempDir Path scratch;

  @ParameterizedTest
  @MethodSource("io.evenkeel.matrix.testing.Driver#kernels")
  void changesNoByteUnderAnyTiling(Kernel kernel) throws IOException {
    try (Driver driver = new Driver(kernel, Driver.SMALL, scratch).inPiecesOf(3)) {
      for (int variant = 0; variant < 16; variant++) {
        int inner = random.nextInt(1, 20);
        int columns = random.nextInt(1, 20);
        int width = random.nextInt(1, columns + 1);
        int depth = random.nextInt(1, inner + 1);
        Tiling tiling =
            new Tiling(width, depth, random.nextInt(1, depth + 1), random.nextInt(1, width + 1));
        Path a = write("a" + variant, random.nextInt(4, 12), inner);
        Path b = write("b" + variant, inner, columns);
        Path streamed = directory.resolve("streamed" + variant + ".npy");
        Path kept = directory.resolve("kept" + variant + ".npy");

        driver.tiled(tiling).run(Driver.request(a, b, streamed), 1);
        driver
            .tiled(tiling.keeping(inner, columns, random.nextInt(8)))
            .run(Driver.request(a, b, kept), 1);

        assertThat(Files.mismatch(kept, streamed)).as("%s", tiling).isEqualTo(-1);
      }
    }
    assertThat(scratch).isEmptyDirectory();
  }

  @Test
  void readsBOnce() throws IOException {
    try (Driver driver = driver(Driver.nativeKernel()).inPiecesOf(3)) {
      List<AcceptedResult> results = driver.runTasks(plan(driver, "b"));

      assertThat(results)
          .extracting(accepted -> accepted.result().bytesRead() - 3 * ROW_BYTES)
          .containsExactly(B_BYTES, 0L, 0L, 0L);
    }
  }

  @Test
  void readsBAgainAfterAnotherProduct() throws IOException {
    try (Driver driver = driver(Driver.nativeKernel())) {
      Task one = stripes(driver, "one");
      Task other = stripes(driver, "other");

      assertThat(bytesOfB(driver, one, 0)).isEqualTo(B_BYTES);
      assertThat(bytesOfB(driver, other, 0)).isEqualTo(B_BYTES);
      assertThat(bytesOfB(driver, one, 1)).isEqualTo(B_BYTES);
      assertThat(bytesOfB(driver, one, 2)).isZero();
    }
  }

  @Test
  void aLaterStripeIsCheckedAndItsRetryReadsBAgain() throws IOException {
    AtomicBoolean faulty = new AtomicBoolean();
    Kernel kernel =
        new WatchedKernel(
            Driver.nativeKernel(), c -> c.set(0, 0, c.get(0, 0) + (faulty.get() ? 1e-6 : 0)));
    try (Driver driver = driver(kernel)) {
      Task all = stripes(driver, "b");
      bytesOfB(driver, all, 0);

      faulty.set(true);
      assertThatThrownBy(() -> bytesOfB(driver, all, 1)).hasMessageContaining("failed its check");
      faulty.set(false);

      assertThat(bytesOfB(driver, all, 1)).isEqualTo(B_BYTES);
    }
  }

  private Driver driver(Kernel kernel) {
    return new Driver(kernel, Driver.SMALL, scratch).tiled(KEEPING);
  }

  private static long bytesOfB(Driver driver, Task all, int row) throws IOException {
    return driver.runPiece(all.slice(row, row + 1)).result().bytesRead() - ROW_BYTES;
  }

  private Task stripes(Driver driver, String name) throws IOException {
    return plan(driver, name).firstTasks().get(0);
  }

  private Job plan(Driver driver, String name) throws IOException {
    Path a = write("a-" + name, SIDE, SIDE);
    Path b = write(name, SIDE, SIDE);
    Job job = driver.plan(Driver.request(a, b, directory.resolve("c-" + name + ".npy")), 1);
    job.prepare();
    return job;
  }

  /** Entries whose sums depend on their order. */
  private Path write(String name, int rows, int columns) throws IOException {
    double[][] entries = new double[rows][];
    for (int row = 0; row < rows; row++) {
      entries[row] = random.doubles(columns, -1, 1).toArray();
    }
    Path file = directory.resolve(name + ".npy");
    Npy.write(file, entries);
    return file;
  }
}
