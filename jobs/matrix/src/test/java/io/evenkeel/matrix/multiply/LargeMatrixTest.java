package io.evenkeel.matrix.multiply;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.common.job.AcceptedResult;
import io.evenkeel.common.job.Job;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.Task;
import io.evenkeel.matrix.dense.StripeWork;
import io.evenkeel.matrix.result.ProductResult;
import io.evenkeel.matrix.testing.Driver;
import io.evenkeel.matrix.testing.Npy;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LargeMatrixTest {
  @TempDir Path directory;

  @Test
  void aLongInnerDimensionGivesWorkToBothWorkers() throws IOException {
    Path a = constant("a.npy", "(4, 10000000)", 1);
    Path b = constant("b.npy", "(10000000, 4)", 2);
    Path c = directory.resolve("c.npy");
    try (Driver driver = driver()) {
      Job job = driver.plan(Driver.request(a, b, c), 2);
      assertThat(driver.runTasks(job))
          .filteredOn(accepted -> accepted.stage().equals("multiply-segments"))
          .hasSizeGreaterThanOrEqualTo(2);
      job.commit();
    }
    assertThat(Npy.read(c, "<f8", "(4, 4)")).hasSize(16).containsOnly(20_000_000);
  }

  /** Only the last rows are computed: the others differ in nothing but their offsets. */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void readsTheLastOfMoreThanTwoBillionEntries(boolean fortranOrder) throws IOException {
    long rows = 3_000_000_000L;
    Path a = directory.resolve("a.npy");
    try (RandomAccessFile sparse = new RandomAccessFile(a.toFile(), "rw")) {
      sparse.write(Npy.header("<f4", fortranOrder, "(" + rows + ", 2)"));
      sparse.seek(Npy.HEADER_BYTES + (rows * 2 - 1) * Float.BYTES);
      sparse.writeInt(Integer.reverseBytes(Float.floatToIntBits(7)));
    }
    Path b = Npy.write(directory.resolve("b.npy"), new double[][] {{1, 2}, {3, 4}}, "<f4", false);
    try (Driver driver = driver()) {
      Task task =
          driver.plan(Driver.request(a, b, directory.resolve("c.npy")), 2).firstTasks().get(0);
      assertThat(task.range()).isEqualTo(new Range(0, rows));
      ProductResult result = ((StripeWork) task.stage().work()).product().result();
      // Job.prepare would want room for the whole result.
      Files.createDirectory(Path.of(result.directory()));
      AcceptedResult last = driver.runPiece(task.slice(rows - 2, rows));

      float[] entries = new float[4];
      byte[] part = Files.readAllBytes(Path.of(result.part(last.attemptId())));
      ByteBuffer.wrap(part).order(ByteOrder.LITTLE_ENDIAN).asFloatBuffer().get(entries);
      assertThat(entries).containsExactly(0, 0, 21, 28);
    }
  }

  @Test
  @Tag("long")
  @EnabledIfSystemProperty(named = "groups", matches = "long", disabledReason = "writes 8 GiB")
  void writesAndReadsMoreThanTwoBillionEntries() throws IOException {
    int side = 46_400;
    Path a =
        Npy.write(
            directory.resolve("a.npy"), Npy.matrix(side, 1, (i, j) -> i % 7 + 1), "<f4", false);
    Path b =
        Npy.write(
            directory.resolve("b.npy"), Npy.matrix(1, side, (i, j) -> j % 5 + 1), "<f4", false);
    Path ones =
        Npy.write(directory.resolve("ones.npy"), Npy.matrix(side, 1, (i, j) -> 1), "<f4", false);
    Path outer = directory.resolve("outer.npy");
    Path sums = directory.resolve("sums.npy");
    try (Driver driver = driver()) {
      driver.run(Driver.request(a, b, outer), 2);
      driver.run(Driver.request(outer, ones, sums), 2);
    }
    assertThat(Files.size(outer)).isEqualTo(Npy.HEADER_BYTES + 4L * side * side);
    Npy.assertHolds(sums, "<f4", Npy.matrix(side, 1, (i, j) -> (i % 7 + 1) * 3.0 * side));
  }

  private Driver driver() {
    return new Driver(Driver.nativeKernel(), Driver.SMALL, directory);
  }

  private Path constant(String name, String shape, double value) throws IOException {
    ByteBuffer batch = ByteBuffer.allocate(100_000 * Double.BYTES).order(ByteOrder.LITTLE_ENDIAN);
    while (batch.hasRemaining()) {
      batch.putDouble(value);
    }
    Path file = directory.resolve(name);
    try (OutputStream out = Files.newOutputStream(file)) {
      out.write(Npy.header("<f8", false, shape));
      for (int i = 0; i < 400; i++) {
        out.write(batch.array());
      }
    }
    return file;
  }
}
