package io.evenkeel.common.work;

/**
 * Computes all of a small product over a segment of its inner dimension. A unit is a segment, and
 * its part is the bare entries of that partial product.
 */
public record SegmentWork(Product product, int segments) implements Work {
  /** Where a segment begins in the inner dimension, and so where the one before it ends. */
  public long start(long segment) {
    return product.inner() * segment / segments;
  }
}
