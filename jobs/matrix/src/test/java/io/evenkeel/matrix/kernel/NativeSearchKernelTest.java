package io.evenkeel.matrix.kernel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.evenkeel.matrix.testing.PlainInt8Kernel;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Each kernel that this processor can run, against plain arithmetic. */
@EnabledOnOs(value = OS.LINUX, architectures = "amd64")
class NativeSearchKernelTest {
  private static final Path UNPACKED = Path.of("target", "native");

  private final Hits hits = new Hits(ByteBuffer.allocateDirect(Hits.BYTES));
  private List<NativeSearchKernel> kernels;

  @BeforeEach
  void load() throws IOException {
    assumeTrue(
        Kernels.loadForSearch(UNPACKED).int8().isPresent() || System.getenv("CI") != null,
        "The kernel needs GCC and AVX2");
    kernels = NativeSearchKernel.load(UNPACKED);
    assertThat(kernels).isNotEmpty();
  }

  @ParameterizedTest
  @CsvSource({"1,1,4", "3,17,60", "67,33,68", "512,256,64", "511,255,132", "6,40,4096"})
  void listsTheSameHitsForAnyShape(int rows, int columns, int dimension) {
    Random random = new Random(rows);
    for (Int8Kernel kernel : kernels) {
      ByteBuffer left = vectors(kernel, rows, dimension, Int8Kernel.LEFT_ZERO, random);
      ByteBuffer right = vectors(kernel, columns, dimension, 0, random);
      Int8Kernel plain = new PlainInt8Kernel(kernel.addsIn16Bits(), 0);
      // Every entry, some, and none.
      for (int limit : new int[] {-(1 << 30), 20_000, 1 << 29}) {
        HitLimits limits = limits(limit, random);
        HitLimits others = limits(limit, random);
        int sum = plain.scan(left, right, dimension, limits, others, hits);
        long[] expected = sortedHits();

        assertThat(kernel.scan(left, right, dimension, limits, others, hits)).isEqualTo(sum);
        assertThat(Arrays.equals(sortedHits(), expected)).as("%s, %s", kernel, limit).isTrue();
      }
    }
  }

  @ParameterizedTest
  @EnumSource(RowSums.Terms.class)
  void sumsRowsInTheOrderThatDefinesAScore(RowSums.Terms terms) {
    Random random = new Random(1);
    int rows = 9;
    for (int dimension = 1; dimension < 70; dimension++) {
      ByteBuffer table = ByteBuffer.allocateDirect(rows * dimension * Float.BYTES);
      FloatBuffer entries = table.order(ByteOrder.nativeOrder()).asFloatBuffer();
      while (entries.hasRemaining()) {
        entries.put((float) Math.scalb(random.nextGaussian(), random.nextInt(-20, 20)));
      }
      int[] others = random.ints(RowSums.MAX_BATCH, 0, rows).toArray();
      double[] sums = new double[others.length];

      kernels.get(0).sum(terms, dimension, table, 2, table, others, others.length, sums);

      for (int at = 0; at < others.length; at++) {
        double[] lanes = new double[4];
        for (int i = 0; i < dimension; i++) {
          double own = entries.get(2 * dimension + i);
          double other = entries.get(others[at] * dimension + i);
          lanes[i % 4] +=
              switch (terms) {
                case PRODUCTS -> own * other;
                case SQUARED_DIFFERENCES -> (own - other) * (own - other);
                case SQUARES -> other * other;
              };
        }
        assertThat(sums[at]).isEqualTo((lanes[0] + lanes[1]) + (lanes[2] + lanes[3]));
      }
    }
  }

  @Test
  void refusesWhatWouldOverrunItsMemory() {
    NativeSearchKernel kernel = kernels.get(0);
    HitLimits limits = new HitLimits();
    ByteBuffer one = ByteBuffer.allocateDirect(4);
    ByteBuffer many = ByteBuffer.allocateDirect(4 * (HitLimits.MAX_ROWS + 1));
    ByteBuffer wide = ByteBuffer.allocateDirect(Int8Kernel.MAX_DIMENSION + 4);

    assertThatThrownBy(() -> kernel.scan(many, one, 4, limits, limits, hits))
        .isInstanceOf(IndexOutOfBoundsException.class);
    assertThatThrownBy(() -> kernel.scan(one, many, 4, limits, limits, hits))
        .isInstanceOf(IndexOutOfBoundsException.class);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> kernel.scan(wide, wide, wide.capacity(), limits, limits, hits));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> kernel.scan(ByteBuffer.allocate(4), one, 4, limits, limits, hits));
    assertThatThrownBy(
            () ->
                kernel.sum(RowSums.Terms.PRODUCTS, 1, one, 0, one, new int[] {1}, 1, new double[1]))
        .isInstanceOf(IndexOutOfBoundsException.class);
  }

  private static ByteBuffer vectors(
      Int8Kernel kernel, int count, int dimension, int zero, Random random) {
    ByteBuffer vectors = ByteBuffer.allocateDirect(count * dimension);
    for (int vector = 0; vector < count; vector++) {
      int sign = random.nextBoolean() ? 1 : -1;
      for (int i = 0; i < dimension; i++) {
        int entry =
            kernel.addsIn16Bits()
                ? smallEntry(vector, i % Int8Kernel.BLOCK, random)
                : vector % 2 == 0 ? Int8Kernel.MAX_ENTRY : random.nextInt(-127, 128);
        vectors.put(vector * dimension + i, (byte) (zero + sign * entry));
      }
    }
    return vectors;
  }

  /**
   * A third of the vectors are random, and the rest are as long as 16 bits allow: with entries of
   * one size, or with two pairs of the greatest sum in each half block.
   */
  private static int smallEntry(int vector, int place, Random random) {
    return switch (vector % 3) {
      case 0 -> place < 4 && place % 2 == 0 ? 31 : 32;
      case 1 -> place >= 8 ? 0 : place % 2 == 0 ? 127 : 1;
      default -> random.nextInt(-31, 32);
    };
  }

  private static HitLimits limits(int around, Random random) {
    HitLimits limits = new HitLimits();
    Arrays.setAll(limits.rows(), row -> random.nextInt(5000));
    Arrays.setAll(limits.columns(), column -> around - random.nextInt(20_000));
    return limits;
  }

  private long[] sortedHits() {
    long[] all = new long[hits.size()];
    hits.copy(0, all);
    Arrays.sort(all);
    return all;
  }
}
