package io.evenkeel.matrix.product;

import io.evenkeel.common.Quantities;

/**
 * What a {@link Algorithm} should take.
 *
 * @param description in words
 * @param attempts how many multiply, if none is cut smaller
 * @param stripeRows the most rows that an attempt gets
 * @param segments how many ways the inner dimension is split
 * @param partialBytes what is written for a sum, and read again
 */
public record AlgorithmCost(
    String description,
    long attempts,
    long stripeRows,
    long columnBlocks,
    int segments,
    long bufferBytes,
    double factorBytesRead,
    long partialBytes,
    double flops,
    double seconds) {

  public static String stripes(long attempts, long stripeRows) {
    return Quantities.count(attempts, "stripe")
        + " of up to "
        + Quantities.count(stripeRows, "row");
  }
}
