package io.evenkeel.matrix.multiply;

import io.evenkeel.matrix.kernel.Block;
import io.evenkeel.matrix.kernel.Kernel;

/** Multiplies in calls short enough for an attempt to report, shrink or stop between them. */
final class PacedKernel {
  private static final double CALL_SECONDS = 0.5;

  /** Each call packs the whole panel, which must be repaid. */
  private static final int LEAST_ROWS = 32;

  private final Kernel kernel;
  private final Crew crew;
  private double termsPerCall = 5e8;

  PacedKernel(Kernel kernel, Crew crew) {
    this.kernel = kernel;
    this.crew = crew;
  }

  Kernel kernel() {
    return kernel;
  }

  /** Adds a·b to as many rows of c as one call should, from this row on, and returns how many. */
  int multiplyAddSome(Block a, Block b, Block c, int from) {
    int remaining = c.rows() - from;
    double termsPerRow = (double) b.rows() * b.columns();
    double calls = Math.ceil(remaining / Math.max(LEAST_ROWS, termsPerCall / termsPerRow));
    int rows = (int) Math.ceil(remaining / calls);
    long start = System.nanoTime();
    crew.multiplyAdd(kernel, a.rows(from, from + rows), b, c.rows(from, from + rows));
    double seconds = Math.max(1, System.nanoTime() - start) / 1e9;
    termsPerCall = rows * termsPerRow / seconds * CALL_SECONDS;
    return rows;
  }
}
