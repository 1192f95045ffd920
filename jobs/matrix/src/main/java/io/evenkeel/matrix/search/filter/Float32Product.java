package io.evenkeel.matrix.search.filter;

import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.matrix.kernel.Block;
import io.evenkeel.matrix.kernel.HitLimits;
import io.evenkeel.matrix.kernel.Kernel;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.util.Arrays;
import java.util.function.IntFunction;

/**
 * The product in float32, for any type of input. Vectors are scaled to less than length 1 and their
 * products are added to 3. Floats from 2 to 4 are evenly spaced, so their bits are the integers
 * wanted.
 */
final class Float32Product implements RoughProduct {
  /** Keeps the kernel's rounding from carrying a sum out of that range. */
  static final int MAX_DIMENSION = 1 << 15;

  private static final float ORIGIN = 3;
  private static final double MAX_LENGTH = 0.99;

  /** The square root of the gap between those floats. */
  private static final double STEP = 0x1p-11;

  private final Kernel kernel;
  private final int dimension;
  private final ByteBuffer corpusMemory;
  private final ByteBuffer queryMemory;
  private final float[] origins = new float[1 << 11];

  /** Each memory has a float for each entry of its panel. */
  Float32Product(Kernel kernel, int dimension, ByteBuffer corpusMemory, ByteBuffer queryMemory) {
    this.kernel = kernel;
    this.dimension = dimension;
    this.corpusMemory = corpusMemory;
    this.queryMemory = queryMemory;
    Arrays.fill(origins, ORIGIN);
  }

  @Override
  public Encoded encode(Tile tile, Side side) {
    int rowBytes = dimension * Float.BYTES;
    ByteBuffer data =
        (side == Side.CORPUS ? corpusMemory : queryMemory)
            .slice(tile.offset * rowBytes, tile.size() * rowBytes)
            .order(ByteOrder.LITTLE_ENDIAN);
    FloatBuffer floats = data.asFloatBuffer();
    double scale = MAX_LENGTH / tile.maxLength;
    double[] sum = new double[dimension];
    float[] narrow = new float[dimension];
    IntFunction<double[]> vectors = tile.vectors();
    for (int row = 0; row < tile.size(); row++) {
      round(vectors.apply(row), scale, narrow, sum);
      floats.put(narrow);
    }
    double[] steps = new double[tile.size()];
    Arrays.fill(steps, STEP / scale);
    // The rounding of the entries is among the units.
    return new Encoded(data, steps, new double[tile.size()], sum);
  }

  @Override
  public void scan(
      Encoded corpus, Encoded queries, HitLimits limits, HitLimits otherLimits, ScanBuffers buffers)
      throws IOException {
    multiply(corpus, queries, buffers.product());
    int[] columnSums =
        buffers
            .scanner()
            .scan(
                buffers.product().asIntBuffer(),
                corpus.rows(),
                queries.rows(),
                limits,
                otherLimits,
                buffers.hits());
    if (!passesCheck(corpus, queries, columnSums, buffers.spare())) {
      throw RoughProduct.failedCheck("float32, by " + kernel.info().name());
    }
  }

  @Override
  public int zero() {
    return Float.floatToRawIntBits(ORIGIN);
  }

  /**
   * Each addition errs by half a unit at most. All entries and terms together add less than one.
   */
  @Override
  public int roundingUnits() {
    return dimension / 2 + 4;
  }

  private void multiply(Encoded corpus, Encoded queries, ByteBuffer product) {
    FloatBuffer entries = product.asFloatBuffer().limit(corpus.rows() * queries.rows());
    while (entries.hasRemaining()) {
      entries.put(origins, 0, Math.min(origins.length, entries.remaining()));
    }
    kernel.multiplyAdd(
        block(corpus.data(), corpus.rows(), dimension),
        block(queries.data(), queries.rows(), dimension).transposed(),
        block(product, corpus.rows(), queries.rows()));
  }

  /** Each column's sum is the query's product with the sum of the corpus rows. */
  private boolean passesCheck(Encoded corpus, Encoded queries, int[] columnSums, ByteBuffer spare) {
    ByteBuffer sum =
        spare
            .slice(queries.rows() * Float.BYTES, dimension * Float.BYTES)
            .order(ByteOrder.LITTLE_ENDIAN);
    for (int i = 0; i < dimension; i++) {
      sum.putFloat(i * Float.BYTES, (float) corpus.sum()[i]);
    }
    kernel.multiply(
        block(queries.data(), queries.rows(), dimension),
        block(sum, dimension, 1),
        block(spare, queries.rows(), 1));
    for (int column = 0; column < queries.rows(); column++) {
      float product = spare.getFloat(column * Float.BYTES);
      int expected = corpus.rows() * zero() + (int) (long) (product / (STEP * STEP));
      if (Math.abs((long) (columnSums[column] - expected)) > 2L * corpus.rows() * roundingUnits()) {
        return false;
      }
    }
    return true;
  }

  private static void round(double[] vector, double scale, float[] narrow, double[] sum) {
    for (int i = 0; i < narrow.length; i++) {
      double scaled = vector[i] * scale;
      narrow[i] = (float) scaled;
      sum[i] += scaled;
    }
  }

  private static Block block(ByteBuffer data, int rows, int columns) {
    return Block.packed(data, ElementType.FLOAT32, rows, columns, true);
  }
}
