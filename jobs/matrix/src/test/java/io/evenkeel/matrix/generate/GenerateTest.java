package io.evenkeel.matrix.generate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.evenkeel.common.files.OutputSpec;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.matrix.testing.Driver;
import io.evenkeel.matrix.testing.Npy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GenerateTest {
  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource({"float64,301,997", "float32,1,400000", "float64,0,5"})
  void givesTheSameBytesHoweverItIsShared(String type, long rows, long columns) throws IOException {
    Path whole = generate(rows, columns, ElementType.parse(type), 7, 1);
    assertThat(Files.size(whole))
        .isEqualTo(Npy.HEADER_BYTES + rows * columns * ElementType.parse(type).bytes());
    assertThat(generate(rows, columns, ElementType.parse(type), 7, 7))
        .hasSameBinaryContentAs(whole);
  }

  @Test
  void seedZeroIsTheSplitMix64StreamOfSeedZero() throws IOException {
    SplittableRandom splitMix = new SplittableRandom(0);
    assertThat(Npy.read(generate(4, 5, ElementType.FLOAT64, 0, 3), "<f8", "(4, 5)"))
        .isEqualTo(DoubleStream.generate(splitMix::nextDouble).limit(20).toArray())
        .startsWith(0.8833108082136426);
  }

  @ParameterizedTest
  @CsvSource({"float64,<f8", "float32,<f4"})
  void isUniformAndDiffersBySeed(String type, String descr) throws IOException {
    double[] one = Npy.read(generate(400, 500, ElementType.parse(type), 1, 2), descr, "(400, 500)");
    double[] two = Npy.read(generate(400, 500, ElementType.parse(type), 2, 2), descr, "(400, 500)");
    int[] tenths = new int[10];
    double covariance = 0;
    for (int i = 0; i < one.length; i++) {
      tenths[(int) Math.floor(one[i] * 10)]++;
      covariance += (one[i] - 0.5) * (two[i] - 0.5) / one.length;
    }
    assertThat(Arrays.stream(tenths)).allMatch(count -> Math.abs(count - 20_000) < 600);
    assertThat(covariance).isCloseTo(0, within(0.001));
  }

  private Path generate(long rows, long columns, ElementType type, long seed, int workers)
      throws IOException {
    Path file = directory.resolve(seed + "-" + workers + ".npy");
    try (Driver driver = new Driver(Driver.fallbackKernel(), Driver.SMALL, directory)) {
      driver.run(
          new GenerateRequest(rows, columns, type, seed, new OutputSpec(file.toUri(), false)),
          workers);
      assertThat(driver.attempts()).hasSizeGreaterThanOrEqualTo(rows == 0 ? 0 : workers);
    }
    return file;
  }
}
