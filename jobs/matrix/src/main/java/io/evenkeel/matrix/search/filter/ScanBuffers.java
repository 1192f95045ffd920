package io.evenkeel.matrix.search.filter;

import io.evenkeel.matrix.kernel.HitLimits;
import io.evenkeel.matrix.kernel.Hits;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * What one thread needs for a {@link RoughProduct}.
 *
 * @param product room for the largest, which stays in the second cache
 * @param spare room for a float for each column and for each dimension
 */
record ScanBuffers(Hits hits, ByteBuffer product, ByteBuffer spare, ProductScanner scanner) {
  private static final int PRODUCT_BYTES = HitLimits.MAX_ROWS * HitLimits.MAX_COLUMNS * Float.BYTES;

  static int bytes(int dimension) {
    return Hits.BYTES + PRODUCT_BYTES + spareBytes(dimension);
  }

  /** {@code memory} has {@link #bytes} for each thread. */
  static ScanBuffers of(int thread, int dimension, ByteBuffer memory) {
    int start = thread * bytes(dimension);
    return new ScanBuffers(
        new Hits(memory.slice(start, Hits.BYTES)),
        memory.slice(start + Hits.BYTES, PRODUCT_BYTES).order(ByteOrder.LITTLE_ENDIAN),
        memory
            .slice(start + Hits.BYTES + PRODUCT_BYTES, spareBytes(dimension))
            .order(ByteOrder.LITTLE_ENDIAN),
        new ProductScanner());
  }

  /** Whole cache lines. */
  private static int spareBytes(int dimension) {
    return (HitLimits.MAX_COLUMNS + dimension / 16 * 16 + 16) * Float.BYTES;
  }
}
