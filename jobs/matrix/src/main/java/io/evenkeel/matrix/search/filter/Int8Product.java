package io.evenkeel.matrix.search.filter;

import io.evenkeel.matrix.kernel.HitLimits;
import io.evenkeel.matrix.kernel.Int8Kernel;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.IntFunction;

/** The product of vectors rounded to 8 bits. Its sums are exact, and so is its check. */
final class Int8Product implements RoughProduct {
  /** Adding it rounds a small double to an integer, which its lowest bits then hold. */
  private static final double ROUNDER = 0x1.8p52;

  // Rounding may move each entry by a half, so each limit leaves a little more than that.
  private static final double MAX_PAIR_SUM = Int8Kernel.MAX_PAIR_SUM - 1.01;
  private static final double MAX_HALF_BLOCK_LENGTH =
      Int8Kernel.MAX_HALF_BLOCK_LENGTH - 0.51 * Math.sqrt(Int8Kernel.BLOCK / 2.0);

  private final Int8Kernel kernel;
  private final int rowBytes;
  private final ByteBuffer corpusMemory;
  private final ByteBuffer queryMemory;

  /** Each memory has {@link #rowBytes} for each row of its panel. */
  Int8Product(Int8Kernel kernel, int dimension, ByteBuffer corpusMemory, ByteBuffer queryMemory) {
    this.kernel = kernel;
    this.rowBytes = rowBytes(dimension);
    this.corpusMemory = corpusMemory;
    this.queryMemory = queryMemory;
  }

  static int rowBytes(int dimension) {
    return VectorSums.paddedLength(dimension);
  }

  /**
   * The finest step at which the kernel takes a vector. The error, and with it the number of
   * candidates, goes with the step.
   */
  double finestStep(double[] vector) {
    return kernel.addsIn16Bits() ? stepFor16Bits(vector) : stepForEntries(vector);
  }

  private static double stepForEntries(double[] vector) {
    // Magnitudes order as their bits do, and a maximum of longs needs no branch.
    long max = 0;
    for (double entry : vector) {
      max = Math.max(max, Double.doubleToRawLongBits(entry) & Long.MAX_VALUE);
    }
    return (Double.longBitsToDouble(max) + Tile.MIN_LENGTH) / Int8Kernel.MAX_ENTRY;
  }

  private static double stepFor16Bits(double[] vector) {

    double pairSum = 0;
    double squares = 0;
    for (int from = 0; from < vector.length; from += Int8Kernel.BLOCK) {
      double even = 0;
      double odd = 0;
      for (int i = from; i < Math.min(vector.length, from + Int8Kernel.BLOCK) - 3; i += 4) {
        even += vector[i] * vector[i] + vector[i + 1] * vector[i + 1];
        odd += vector[i + 2] * vector[i + 2] + vector[i + 3] * vector[i + 3];
        double first = Math.abs(vector[i]) + Math.abs(vector[i + 1]);
        double second = Math.abs(vector[i + 2]) + Math.abs(vector[i + 3]);
        if (first > pairSum || second > pairSum) {
          pairSum = Math.max(first, second);
        }
      }
      squares = Math.max(squares, Math.max(even, odd));
    }
    return Math.max(
        pairSum / MAX_PAIR_SUM, (Math.sqrt(squares) + Tile.MIN_LENGTH) / MAX_HALF_BLOCK_LENGTH);
  }

  @Override
  public Encoded encode(Tile tile, Side side) {
    boolean left = side == Side.CORPUS;
    int rows = tile.size();
    double[] steps = tile.finestSteps.clone();
    if (side != Side.QUERIES) {
      Arrays.fill(steps, Tile.max(steps));
    }
    ByteBuffer data =
        (left ? corpusMemory : queryMemory).slice(tile.offset * rowBytes, rows * rowBytes);
    double[] errors = new double[rows];
    double[] sum = new double[rowBytes];
    byte[] bytes = new byte[rowBytes];
    IntFunction<double[]> vectors = tile.vectors();
    for (int row = 0; row < rows; row++) {
      errors[row] =
          steps[row]
              * round(
                  vectors.apply(row), 1 / steps[row], left ? Int8Kernel.LEFT_ZERO : 0, bytes, sum);
      data.put(row * rowBytes, bytes);
    }
    return new Encoded(data, steps, errors, sum);
  }

  /** The sum of all the products must be the product of the two sums. */
  @Override
  public void scan(
      Encoded corpus, Encoded queries, HitLimits limits, HitLimits otherLimits, ScanBuffers buffers)
      throws IOException {
    int sum =
        kernel.scan(corpus.data(), queries.data(), rowBytes, limits, otherLimits, buffers.hits());
    if (sum != (int) (long) VectorSums.dot(corpus.sum(), queries.sum())) {
      throw RoughProduct.failedCheck("8-bit");
    }
  }

  @Override
  public int zero() {
    return 0;
  }

  @Override
  public int roundingUnits() {
    return 0;
  }

  /** Rounds a scaled vector, adds it to a sum, and returns how far the rounding moved it. */
  private static double round(double[] vector, double scale, int zero, byte[] bytes, double[] sum) {
    double squares = 0;
    for (int i = 0; i < bytes.length; i++) {
      double scaled = vector[i] * scale;
      double shifted = scaled + ROUNDER;
      double rounded = shifted - ROUNDER;
      bytes[i] = (byte) (Double.doubleToRawLongBits(shifted) + zero);
      sum[i] += rounded;
      squares += (scaled - rounded) * (scaled - rounded);
    }
    return Math.sqrt(squares);
  }
}
