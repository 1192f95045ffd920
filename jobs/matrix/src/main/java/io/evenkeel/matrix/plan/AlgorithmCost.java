package io.evenkeel.matrix.plan;

import io.evenkeel.common.text.Figures;

/**
 * What a {@link Method} should take.
 *
 * @param layout in words
 * @param pieces how many attempts multiply, if none is cut smaller
 * @param stripeRows the most rows that an attempt gets
 * @param segments how many ways the inner dimension is split
 * @param partialBytes what is written for a sum, and read again
 */
record AlgorithmCost(
    String layout,
    long pieces,
    long stripeRows,
    long columnBlocks,
    int segments,
    long bufferBytes,
    double factorBytesRead,
    long partialBytes,
    double flops,
    double seconds) {

  static String stripes(long pieces, long stripeRows) {
    return Figures.count(pieces, "stripe") + " of up to " + Figures.count(stripeRows, "row");
  }
}
