package io.evenkeel.matrix.kernel;

import java.nio.ByteBuffer;

/**
 * Multiplies vectors of bytes exactly, and keeps only the dot products that exceed their limits. It
 * starts no threads, and many may call it at once.
 *
 * <p>No entry exceeds {@link #MAX_ENTRY} in magnitude. For a kernel that {@link #addsIn16Bits},
 * every vector must be small in two more ways:
 *
 * <ul>
 *   <li>The magnitudes of entries 2i and 2i + 1 add up to at most {@link #MAX_PAIR_SUM}. Their two
 *       products then add up to at most 255 × 128.
 *   <li>In each block of {@link #BLOCK} entries, the even pairs together have a Euclidean length of
 *       at most {@link #MAX_HALF_BLOCK_LENGTH}, and so have the odd pairs. By the Cauchy–Schwarz
 *       inequality, the dot product of two such halves is then below 2¹⁵.
 * </ul>
 */
public interface Int8Kernel {
  /** An entry of a left vector is stored without a sign, with this added. */
  int LEFT_ZERO = 128;

  int MAX_ENTRY = 127;
  int MAX_PAIR_SUM = 128;
  int BLOCK = 64;
  int MAX_HALF_BLOCK_LENGTH = 181;

  /** Some of the right vectors are copied to scratch memory of a fixed size. */
  int MAX_DIMENSION = 4096;

  boolean addsIn16Bits();

  /**
   * Lists the entries of a product that exceed either of their limits. It has a row for each left
   * vector, and a column for each right one.
   *
   * @param left a direct buffer that holds exactly its vectors, as {@code right} does
   * @param dimension a multiple of 4
   * @return the sum of all the product's entries, which wraps around
   */
  int scan(
      ByteBuffer left,
      ByteBuffer right,
      int dimension,
      HitLimits limits,
      HitLimits otherLimits,
      Hits hits);
}
