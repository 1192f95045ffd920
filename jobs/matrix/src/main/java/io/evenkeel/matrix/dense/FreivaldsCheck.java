package io.evenkeel.matrix.dense;

import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.matrix.kernel.Block;
import io.evenkeel.matrix.kernel.Kernel;
import io.evenkeel.matrix.kernel.KernelThreads;
import java.io.IOException;
import java.util.OptionalInt;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;

/**
 * Checks tiles of C = A·B by comparing C·x with A·(B·x) for a random x, in float64.
 *
 * <p>In whatever order a kernel adds k products, each entry of C is within ((1 + u)^k − 1)·|A||B|
 * of the truth, where u is the unit roundoff, apart from what underflow loses. So a sound kernel
 * never fails. The entries of x are whole numbers, whose products lose nothing to underflow: such a
 * loss in B·x could be magnified by A without bound.
 */
public final class FreivaldsCheck {
  /** The most columns, and the most depth: it keeps two doubles on the heap for each. */
  public static final long MAX_LENGTH = 1 << 18;

  private static final int MIN_WEIGHT = 1024;
  private static final double DOUBLE_ROUNDOFF = 0x1p-53;

  private final KernelThreads threads;
  private final RandomGenerator random;
  private final BoundedVector x;
  private final BoundedVector bx;
  private final BoundedVector abx;

  public FreivaldsCheck(KernelThreads threads, int rows, int depth, int columns, String seed) {
    this.threads = threads;
    this.random = new SplittableRandom(seed.hashCode());
    this.x = new BoundedVector(columns);
    this.bx = new BoundedVector(depth);
    this.abx = new BoundedVector(rows);
  }

  public void startTile() {
    for (int j = 0; j < x.values.length; j++) {
      x.magnitudes[j] = random.nextInt(MIN_WEIGHT, 2 * MIN_WEIGHT);
      x.values[j] = random.nextBoolean() ? x.magnitudes[j] : -x.magnitudes[j];
    }
    abx.clear();
  }

  /** The entry of x for a column of the tile. */
  public double weight(int column) {
    return x.values[column];
  }

  /** Takes a panel that is all of the chunk's depth and all of the tile's width. */
  public void addPanel(Block panel) {
    addProduct(bx, 0, panel, x, 0);
  }

  public void addPanel(PanelPosition position, Block panel) {
    addProduct(bx, position.depthOffset(), panel, x, position.widthOffset());
  }

  /** Follows the last of the chunk's panels. */
  public void addChunk(Block chunk) {
    addProduct(abx, 0, chunk, bx, 0);
    bx.clear();
  }

  /** B·x over the chunk's panels so far. */
  BoundedVector panelSum() {
    return bx.copy();
  }

  /** Takes a chunk, with the {@link #panelSum} of an earlier check that had the same seed. */
  void addChunk(Block chunk, BoundedVector panelSum) {
    addProduct(abx, 0, chunk, panelSum, 0);
  }

  /**
   * The first row of a finished tile that rounding cannot explain. Rows that draw on a NaN or an
   * infinity, or that may have overflowed, are not checked.
   *
   * @param depth how many products each entry is the sum of
   */
  public OptionalInt wrongRow(Block tile, long depth) {
    BoundedVector cx = new BoundedVector(tile.rows());
    addProduct(cx, 0, tile, x, 0);
    return wrongRow(cx.values, tile.rows(), tile.columns(), tile.type(), depth);
  }

  /**
   * The same, from C·x for a tile that is gone.
   *
   * @param depth with the terms of any sum in C·x that was made in the tile's own precision
   */
  public OptionalInt wrongRow(double[] cx, int rows, int columns, ElementType type, long depth) {
    boolean single = type == ElementType.FLOAT32;
    double terms = (double) depth + 2;
    double kernelError = terms * (single ? 0x1p-24 : DOUBLE_ROUNDOFF);
    double ownError = 2 * (terms + columns) * DOUBLE_ROUNDOFF;
    // The last factor covers the rounding of the bound itself.
    double relative = Math.expm1(kernelError + ownError) * 1.02;
    double tiniest = single ? Float.MIN_VALUE : Double.MIN_VALUE;
    double underflow = 4 * terms * columns * MIN_WEIGHT * (1 + relative) * tiniest;
    double safe = (single ? Float.MAX_VALUE : Double.MAX_VALUE) / 4 / (1 + relative);

    for (int row = 0; row < rows; row++) {
      double magnitude = abx.magnitudes[row];
      double difference = Math.abs(cx[row] - abx.values[row]);
      if (magnitude < safe && !(difference <= relative * magnitude + underflow)) {
        return OptionalInt.of(row);
      }
    }
    return OptionalInt.empty();
  }

  /** Fails the attempt if a row was wrong. */
  public static void require(OptionalInt wrongRow, long firstRow, Kernel kernel)
      throws IOException {
    if (wrongRow.isPresent()) {
      throw new IOException(
          "Row %s of the product failed its check: the kernel (%s) or this node's hardware computed it wrongly"
              .formatted(firstRow + wrongRow.getAsInt(), kernel.info().name()));
    }
  }

  private void addProduct(BoundedVector sum, int at, Block m, BoundedVector by, int byAt) {
    threads.forRowRanges(m, (from, to) -> sum.addProduct(at + from, m.rows(from, to), by, byAt));
  }
}
