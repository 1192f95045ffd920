package io.evenkeel.matrix.search.filter;

import io.evenkeel.matrix.kernel.HitLimits;
import java.io.IOException;
import java.nio.ByteBuffer;

/**
 * A fast product of two tiles in low precision, with a proven error. It gives integers, each of
 * which is {@link #zero} plus a dot product in units of the two rows' steps multiplied.
 *
 * <p>If a and b are encoded as â and b̂, then |a·b − â·b̂| ≤ ‖a − â‖‖b̂‖ + ‖a‖‖b − b̂‖. The proof,
 * with the rounding that is added to it, is in docs/nearest-method.md.
 */
interface RoughProduct {
  /** No product is further from {@link #zero}. */
  int MAX_UNITS = 1 << 28;

  /** The corpus gives the product's rows, and the queries give its columns. */
  enum Side {
    /** Its rows share one step, since they are held to one limit. */
    CORPUS,
    /** Each may have a step of its own. */
    QUERIES,
    /** Queries that are also the corpus of the other side's rows, and so share one step. */
    MIRRORED_QUERIES
  }

  /**
   * A tile as a kernel takes it.
   *
   * @param steps for each row, what one unit of its encoding stands for
   * @param errors for each row, at least its distance from its encoding
   * @param sum of the encoded rows, for the check
   */
  @SuppressWarnings(
      "ArrayRecordComponent") // It is never compared, and the arrays are read in inner loops.
  record Encoded(
      ByteBuffer data,
      double[] steps,
      double maxStep,
      double[] errors,
      double maxError,
      double[] sum) {
    Encoded(ByteBuffer data, double[] steps, double[] errors, double[] sum) {
      this(data, steps, Tile.max(steps), errors, Tile.max(errors), sum);
    }

    int rows() {
      return steps.length;
    }
  }

  Encoded encode(Tile tile, Side side);

  /**
   * Multiplies two tiles, and lists in the buffers' hits every entry that exceeds either of its
   * limits.
   *
   * @throws IOException if the product fails its check
   */
  void scan(
      Encoded corpus, Encoded queries, HitLimits limits, HitLimits otherLimits, ScanBuffers buffers)
      throws IOException;

  int zero();

  /** The most units by which the kernel's own rounding can move a product. */
  int roundingUnits();

  static IOException failedCheck(String kernel) {
    return new IOException(
        "The rough product failed its check: the kernel (%s) or this node's hardware computed it wrongly"
            .formatted(kernel));
  }
}
