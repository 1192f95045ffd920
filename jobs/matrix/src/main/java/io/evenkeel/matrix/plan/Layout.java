package io.evenkeel.matrix.plan;

import io.evenkeel.matrix.work.Tiling;

/**
 * One way to share out a product and go through it.
 *
 * @param stripeRows the most rows that an attempt gets
 * @param segments how many ways the inner dimension is split; if more than one, a stripe is all of
 *     C
 * @param pieces how many attempts that makes, if none is cut smaller
 * @param seconds the estimated time of the job
 */
record Layout(
    long stripeRows, int segments, Tiling tiling, long pieces, PieceCost piece, double seconds) {}
