package io.evenkeel.matrix.plan;

import io.evenkeel.common.settings.WorkerShape;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.matrix.graph.StandardWorker;
import io.evenkeel.matrix.work.DenseResult;
import io.evenkeel.matrix.work.ProductResult;
import io.evenkeel.matrix.work.SelectedResult;
import io.evenkeel.matrix.work.Tiling;

/** What every way of computing a product is planned from. */
record Problem(ProductSpec spec, ProductResult result, WorkerShape shape, int workers) {
  /** A stripe keeps a few numbers on the heap for each row, and a selection as many again. */
  private static final long MOST_STRIPE_ROWS = 1 << 20;

  /** Looking at an entry of a tile, to see whether it is selected. */
  private static final double SCAN_SECONDS = 2e-10;

  private static final double KEEP_SECONDS = 5e-8;

  long rows() {
    return spec.rows();
  }

  long inner() {
    return spec.inner();
  }

  long columns() {
    return spec.columns();
  }

  ElementType type() {
    return spec.type();
  }

  int entryBytes() {
    return type().bytes();
  }

  boolean isDense() {
    return result instanceof DenseResult;
  }

  double flopsPerSecond() {
    return shape.cores() * StandardWorker.flopsPerCoreSecond(type());
  }

  /** The tallest stripe whose result can wait in memory. */
  long mostStripeRows() {
    return isDense()
        ? MOST_STRIPE_ROWS
        : Math.min(MOST_STRIPE_ROWS / 2, Tiling.MOST_BUFFER_BYTES / result.heldRowBytes());
  }

  /** The tallest stripe that fits in so much memory, if each row has buffers of these sizes. */
  long rowsWithin(long bytes, long... rowBytes) {
    long rows = mostStripeRows();
    long sum = result.heldRowBytes();
    for (long each : rowBytes) {
      rows = Math.min(rows, Tiling.MOST_BUFFER_BYTES / Math.max(1, each));
      sum += each;
    }
    return Math.max(0, Math.min(rows, bytes / Math.max(1, sum)));
  }

  /** Turning one finished row of C into its share of the result. */
  double rowOutputSeconds() {
    return result instanceof SelectedResult selected
        ? (double) columns() * SCAN_SECONDS / shape.cores() + selected.slots() * KEEP_SECONDS
        : StandardWorker.writeSeconds(result.directory(), (double) columns() * entryBytes());
  }
}
