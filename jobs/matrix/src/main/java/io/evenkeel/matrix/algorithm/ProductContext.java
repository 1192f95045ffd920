package io.evenkeel.matrix.algorithm;

import io.evenkeel.common.settings.WorkerShape;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.matrix.graph.StandardCosts;
import io.evenkeel.matrix.kernel.BufferPool;
import io.evenkeel.matrix.result.DenseResult;
import io.evenkeel.matrix.result.ProductResult;

/** What every algorithm is planned from: the product, where it goes, and the workers' limits. */
public record ProductContext(
    ProductSpec spec, ProductResult result, WorkerShape shape, int workers) {
  /** A stripe keeps a few numbers on the heap for each row, and a sparse result as many again. */
  private static final long MAX_STRIPE_ROWS = 1 << 20;

  /** Looking at an entry of a tile, to see whether it is zero. */
  private static final double SCAN_SECONDS = 1e-9;

  public long rows() {
    return spec.rows();
  }

  public long inner() {
    return spec.inner();
  }

  public long columns() {
    return spec.columns();
  }

  public ElementType type() {
    return spec.type();
  }

  public int entryBytes() {
    return type().bytes();
  }

  public boolean isDense() {
    return result instanceof DenseResult;
  }

  /** That of dense factors. */
  public DenseResult denseResult() {
    return (DenseResult) result;
  }

  public double flopsPerSecond() {
    return shape.cores() * StandardCosts.flopsPerCoreSecond(type());
  }

  /** The tallest stripe that the heap has room for. */
  public long maxStripeRows() {
    return isDense() ? MAX_STRIPE_ROWS : MAX_STRIPE_ROWS / 2;
  }

  /** The tallest stripe that fits in so much memory, if each row has buffers of these sizes. */
  public long rowsWithin(long bytes, long... rowBytes) {
    long rows = maxStripeRows();
    long sum = 0;
    for (long each : rowBytes) {
      rows = Math.min(rows, BufferPool.MAX_BUFFER_BYTES / Math.max(1, each));
      sum += each;
    }
    return Math.max(0, Math.min(rows, bytes / Math.max(1, sum)));
  }

  /** Turning one finished row of C into its share of the result. */
  public double rowOutputSeconds() {
    return !isDense()
        ? (double) columns() * SCAN_SECONDS / shape.cores()
        : StandardCosts.writeSeconds(result.directory(), (double) columns() * entryBytes());
  }
}
