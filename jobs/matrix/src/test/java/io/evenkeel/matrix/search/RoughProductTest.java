package io.evenkeel.matrix.search;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.evenkeel.common.job.KernelInfo;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.matrix.kernel.Block;
import io.evenkeel.matrix.kernel.Int8Kernel;
import io.evenkeel.matrix.kernel.Kernel;
import io.evenkeel.matrix.kernel.Kernels;
import io.evenkeel.matrix.kernel.OffHeapMemory;
import io.evenkeel.matrix.kernel.SearchKernels;
import io.evenkeel.matrix.search.filter.FilterKind;
import io.evenkeel.matrix.search.match.Criteria;
import io.evenkeel.matrix.search.match.Metric;
import io.evenkeel.matrix.testing.Driver;
import io.evenkeel.matrix.testing.Npy;
import io.evenkeel.matrix.testing.PlainInt8Kernel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * A rough product that is wrong fails the attempt, and one that is missing or too rough gives way.
 */
class RoughProductTest {
  private static final Criteria TOP_3 =
      new Criteria(Metric.DOT, ElementType.FLOAT32, 3, null, true);
  private static final int DIMENSION = 70;

  @TempDir Path directory;

  @ParameterizedTest
  @EnumSource(names = {"DIRECT", "FLOAT32", "SLICED"})
  void noticesOneScoreThatBlasMadeTooLow(FilterKind filter) throws IOException {
    try (SearchRig rig = new SearchRig(new FaultyKernel(Driver.nativeKernel()), 1, directory)) {
      assertFailsItsCheck(rig, filter, HardData.NORMAL);
    }
  }

  @Test
  void noticesAnErrorOfOneUnitIn8Bits() throws IOException {
    try (SearchRig rig = rigWith(new PlainInt8Kernel(true, 1))) {
      assertFailsItsCheck(rig, FilterKind.INT8, HardData.NORMAL);
    }
  }

  @ParameterizedTest
  @EnumSource(HardData.class)
  void roundsEveryVectorToWhatTheKernelTakes(HardData data) throws IOException {
    for (boolean addsIn16Bits : new boolean[] {true, false}) {
      try (SearchRig rig = rigWith(new PlainInt8Kernel(addsIn16Bits, 0))) {
        assertIsExact(rig, FilterKind.INT8, table(data, 40), table(data, 90));
        assertThat(rig.statistics().get("int8Pairs")).isPositive();
      }
    }
  }

  @Test
  void usesFloat32WhereThereIsNo8BitProduct() throws IOException {
    try (SearchRig rig = new SearchRig(Driver.nativeKernel(), 1, directory)) {
      rig.driver.with(Kernels.loadForSearch(Path.of("pom.xml", "native")));
      assertIsExact(rig, FilterKind.INT8, table(HardData.NORMAL, 40), table(HardData.NORMAL, 90));
      assertThat(rig.statistics())
          .containsEntry("int8Pairs", 0L)
          .containsEntry("float32Pairs", 3600L);
    }
  }

  /** A dominant dimension, of either sign, leaves 8 bits nothing for the others. */
  @Test
  void turnsToFloat32WhenTooManyCandidatesSurvive() throws IOException {
    Random random = new Random(1);
    double[][] corpus =
        Npy.matrix(5000, 4, (i, j) -> j == 0 ? (i % 2 - 0.5) * 400 : (float) random.nextGaussian());
    try (SearchRig rig = rigWith(new PlainInt8Kernel(true, 0))) {
      assertIsExact(rig, FilterKind.INT8, Arrays.copyOf(corpus, 300), corpus);
      assertThat(rig.statistics().get("int8Pairs")).isPositive();
      assertThat(rig.statistics().get("float32Pairs")).isPositive();
    }
  }

  private SearchRig rigWith(Int8Kernel int8) throws IOException {
    SearchRig rig =
        new SearchRig(Driver.nativeKernel(), 1, Files.createTempDirectory(directory, "rig"));
    rig.driver.with(new SearchKernels(Optional.of(int8), Optional.empty()));
    return rig;
  }

  private static void assertFailsItsCheck(SearchRig rig, FilterKind filter, HardData data) {
    assertThatIOException()
        .isThrownBy(() -> search(rig, filter, table(data, 40), table(data, 90)))
        .withMessageContaining("hardware computed");
  }

  private static void assertIsExact(
      SearchRig rig, FilterKind filter, double[][] queries, double[][] corpus) throws IOException {
    assertThat(search(rig, filter, queries, corpus))
        .isEqualTo(BruteForce.search(queries, corpus, TOP_3, 4, (query, row) -> true));
  }

  private static List<BruteForce.Match> search(
      SearchRig rig, FilterKind filter, double[][] queries, double[][] corpus) throws IOException {
    return rig.search(rig.spec(queries, corpus, TOP_3), filter, new PairPartitioning.ByCorpus());
  }

  private static double[][] table(HardData data, int rows) {
    return data.table(rows, DIMENSION, ElementType.FLOAT32, new Random(rows));
  }

  /** Lowers one entry of each product by a tenth, or by a tenth of 1 if that is more. */
  private record FaultyKernel(Kernel sound) implements Kernel {
    @Override
    public KernelInfo info() {
      return sound.info();
    }

    @Override
    public void multiplyAdd(Block a, Block b, Block c) {
      sound.multiplyAdd(a, b, c);
      if (c.columns() > 1) {
        c.set(0, 1, c.get(0, 1) - Math.max(1, Math.abs(c.get(0, 1))) / 10);
      }
    }

    @Override
    public OffHeapMemory allocate(int bytes, Path scratch) throws IOException {
      return sound.allocate(bytes, scratch);
    }
  }
}
