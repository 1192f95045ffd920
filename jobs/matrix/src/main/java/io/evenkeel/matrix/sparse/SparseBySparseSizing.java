package io.evenkeel.matrix.sparse;

import io.evenkeel.formats.matrix.SparseMatrix;
import io.evenkeel.matrix.algorithm.PartSizes;
import io.evenkeel.matrix.algorithm.ProductContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Holds a block of B's columns, and reads its rows of A once for each block. */
record SparseBySparseSizing(
    ProductContext context, SparseLimits limits, SparseMatrix a, SparseMatrix b)
    implements SparseSizing {
  /** A term of two sparse factors, and its share of writing the sum. */
  private static final double SPARSE_TERM_SECONDS = 2e-8;

  /** The same, in a block too wide for a {@link BitmapAccumulator}. */
  private static final double SORTED_TERM_SECONDS = 6e-8;

  /** A list of entries may also have all the columns in one block, whose terms are then sorted. */
  @Override
  public List<Long> widths() {
    List<Long> widths = new ArrayList<>(PartSizes.evenParts(context.columns(), limits.widest()));
    if (!context.isDense() && context.columns() > limits.widest()) {
      widths.add(context.columns());
    }
    return widths;
  }

  @Override
  public Optional<SparseAlgorithm> candidate(long width, long heldBytes) {
    long room = ColumnBlock.capacityWithin(b.rows(), heldBytes);
    long held = Math.max(1, Math.min(room, b.entries()));
    // A block is at least one column, which may have an entry in every row that has any.
    if (room < Math.max(1, b.filledRows())) {
      return Optional.empty();
    }
    long blocks =
        Math.max(
            PartSizes.divideUp(context.columns(), width),
            b.entries() <= held
                ? 1
                : (long) Math.ceil((double) b.entries() / ColumnBlock.FILL / (double) held));
    double termsPerEntry = (double) b.entries() / (double) Math.max(1, b.filledRows());
    double termSeconds = width > limits.widest() ? SORTED_TERM_SECONDS : SPARSE_TERM_SECONDS;
    WeightedStripes.Costs costs =
        new WeightedStripes.Costs(
            (double) blocks * SparseCosts.scanSeconds(b),
            (double) blocks * (double) b.bytes(),
            (double) blocks,
            ((double) blocks * SparseCosts.JUMP_SECONDS + termsPerEntry * termSeconds)
                / limits.threads(),
            context.isDense()
                ? context.rowOutputSeconds()
                    + SparseCosts.tileRowSeconds(context, context.columns(), width)
                : (double) blocks * 4 * SparseCosts.JUMP_SECONDS,
            2 * (double) a.entries() * termsPerEntry);
    long tileRowBytes = context.isDense() ? width * context.entryBytes() : 0;
    return new WeightedStripes(context, limits, a)
        .cut(
            width,
            held,
            ColumnBlock.indexBytes(b.rows(), held) + held * ColumnBlock.ENTRY_BYTES,
            tileRowBytes,
            blocks,
            costs);
  }
}
