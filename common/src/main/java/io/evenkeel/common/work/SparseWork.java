package io.evenkeel.common.work;

import io.evenkeel.common.matrix.Factor;

/**
 * Computes rows of a product with a sparse factor. If A is sparse, the units are its {@link
 * SparseMatrix#weight}, so that equal ranges are equal work. Otherwise a unit is a row.
 *
 * @param rowWeight the units that a row of A has besides one for each entry
 * @param width the most columns of C that are computed at a time
 * @param held how much of the other factor is in memory at a time: rows of a dense B, columns of a
 *     dense A, or entries of a sparse B beside a sparse A
 */
public record SparseWork(
    Factor a, Factor b, Scaling scaling, long rowWeight, int width, int held, ProductResult result)
    implements Work {
  /** Each thread has buffers on the heap. */
  public static final int MOST_THREADS = 16;
}
