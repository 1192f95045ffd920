package io.evenkeel.matrix.dense;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.IntStream;

/**
 * All of B, as a successful attempt left it in its worker's buffers. The next attempt at the same
 * product reads none of it, and checks its tiles against B as it was first read.
 *
 * @param buffers one for each panel, in the order of their use
 * @param checkSeed gives the check's vectors x
 * @param panelSums B·x for each chunk of each tile, in the same order
 */
record KeptPanels(
    TiledProduct product,
    List<ByteBuffer> buffers,
    String checkSeed,
    List<BoundedVector> panelSums) {

  /** Whether these are the same buffers, and not merely equal ones. */
  @SuppressWarnings("ReferenceEquality")
  boolean serves(TiledProduct wanted, List<ByteBuffer> reserved) {
    return product.equals(wanted)
        && IntStream.range(0, buffers.size()).allMatch(i -> buffers.get(i) == reserved.get(i));
  }
}
