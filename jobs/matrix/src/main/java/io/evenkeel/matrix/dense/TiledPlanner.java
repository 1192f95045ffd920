package io.evenkeel.matrix.dense;

import static io.evenkeel.matrix.algorithm.PartSizes.divideUp;
import static io.evenkeel.matrix.algorithm.PartSizes.evenParts;
import static java.util.Objects.requireNonNull;

import io.evenkeel.matrix.algorithm.Algorithm;
import io.evenkeel.matrix.algorithm.PartSizes;
import io.evenkeel.matrix.algorithm.ProductContext;
import io.evenkeel.matrix.dense.TiledAlgorithm.Partitioning;
import io.evenkeel.matrix.factor.DenseFactor;
import io.evenkeel.matrix.graph.StandardCosts;
import io.evenkeel.matrix.kernel.BufferPool;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Chooses every size of a dense product: it tries a few thousand partitionings that fit in memory.
 */
public final class TiledPlanner {

  private static final int MAX_SEGMENTS = 4096;

  /** More segments balance better, which is worth this much of the estimated time. */
  private static final double BALANCE_ALLOWANCE = 1.03;

  /**
   * With so many, a worker that slows to a quarter mostly gives up stripes that it has not begun.
   */
  private static final int STRIPES_PER_WORKER = 4;

  /** That is worth this much of the estimated time. */
  private static final double STRIPES_ALLOWANCE = 1.03;

  /** In a shorter job there is no time to learn speeds. */
  private static final double MIN_BALANCED_SECONDS = 1;

  private static final int MAX_PANELS_IN_MEMORY = 1024;

  /** The most of B that a worker keeps on its disk, as a multiple of its memory. */
  private static final int MAX_DISK_TO_MEMORY = 8;

  /** The depth at which OpenBLAS runs at full speed. */
  private static final int KERNEL_DEPTH = 384;

  private static final long SMALL_PANEL_BYTES = 4 << 20;

  private final ProductContext context;
  private final TiledCostModel costs;
  private final int workers;
  private final long rows;
  private final long inner;
  private final long columns;
  private final boolean rowMajorB;
  private final int entryBytes;
  private final long budgetEntries;

  private TiledPlanner(ProductContext context, DenseFactor a, DenseFactor b) {
    this.context = context;
    this.costs = new TiledCostModel(context, a, b);
    this.workers = context.workers();
    this.rows = a.rows();
    this.inner = a.columns();
    this.columns = b.columns();
    this.rowMajorB = b.rowMajor();
    this.entryBytes = context.entryBytes();
    this.budgetEntries = context.shape().bufferBytes() / entryBytes;
  }

  public static Algorithm plan(ProductContext context, DenseFactor a, DenseFactor b) {
    TiledPlanner planner = new TiledPlanner(context, a, b);
    return new TiledAlgorithm(context, a, b, planner.keepingB(planner.choose()), planner.costs);
  }

  private Partitioning choose() {
    Partitioning chosen = null;
    for (long stripeRows : evenParts(divideUp(rows, workers), context.maxStripeRows())) {
      chosen = faster(chosen, best(stripeRows, 1));
    }
    // One row, one column and one step of depth fit in any worker.
    requireNonNull(chosen);

    if (workers == 1 || rows > context.maxStripeRows()) {
      return chosen;
    }
    double secondsToBeat = chosen.seconds();
    long maxSegments = Math.min(inner, MAX_SEGMENTS);
    for (long wanted = Math.min(workers, maxSegments);
        wanted > 1 && wanted <= maxSegments;
        wanted *= 4) {
      Partitioning split = best(rows, (int) wanted);
      if (split != null && split.seconds() < secondsToBeat) {
        chosen = split;
        secondsToBeat = Math.min(secondsToBeat, split.seconds() * BALANCE_ALLOWANCE);
      }
    }
    return chosen;
  }

  /**
   * Cuts each worker's rows into several stripes, if it can keep B from one to the next at little
   * cost. The panels stay as they were, and with them the order of each sum.
   */
  private Partitioning keepingB(Partitioning plain) {
    // The check keeps two doubles on the heap for each row of B in each tile.
    double checkEntries = (double) inner * (double) divideUp(columns, plain.tiling().tileColumns());
    if (plain.segments() > 1
        || inner == 0
        || checkEntries > FreivaldsCheck.MAX_LENGTH
        || plain.seconds() < MIN_BALANCED_SECONDS) {
      return plain;
    }
    long share = divideUp(rows, workers);
    for (int each = workers == 1 ? 1 : STRIPES_PER_WORKER; each > 0; each--) {
      long tallest = Math.min(plain.stripeRows(), divideUp(share, each));
      Partitioning cut = partitioning(tallest, 1, keeping(plain.tiling(), tallest));
      cut = requireNonNull(faster(cut, withWholeRowsOfA(plain.tiling(), tallest)));
      Tiling tiling = cut.tiling();
      double onDisk = (double) tiling.panelsOnDisk() * (double) tiling.panelBytes(context.type());
      // The extra attempts are sent ahead, so no worker waits for them.
      double handingOut =
          StandardCosts.ATTEMPT_SECONDS * (double) (cut.attempts() - plain.attempts()) / workers;
      if (cut.attempts() > workers
          && onDisk <= MAX_DISK_TO_MEMORY * (double) context.shape().memoryBytes()
          && cut.seconds() - handingOut <= plain.seconds() * STRIPES_ALLOWANCE) {
        return cut;
      }
    }
    return plain;
  }

  /** Stripes short enough to read their rows of A once and in one run, if the panels allow that. */
  private @Nullable Partitioning withWholeRowsOfA(Tiling plain, long tallest) {
    if (plain.chunkDepth() % plain.panelDepth() != 0) {
      return null;
    }
    Tiling deep =
        new Tiling(plain.tileColumns(), (int) inner, plain.panelDepth(), plain.panelColumns());
    long forRows = context.shape().bufferBytes() - deep.bufferBytes(0, context.type());
    long fits =
        context.rowsWithin(
            forRows, deep.tileBytes(1, context.type()), deep.chunkBytes(1, context.type()));
    if (fits == 0) {
      return null;
    }
    long stripeRows = PartSizes.evenPart(divideUp(rows, workers), Math.min(tallest, fits));
    return partitioning(stripeRows, 1, keeping(deep, stripeRows));
  }

  /** Keeps in memory as many panels as stripes of this height leave room for. */
  private Tiling keeping(Tiling plain, long stripeRows) {
    long spare = context.shape().bufferBytes() - plain.bufferBytes(stripeRows, context.type());
    long more = spare / plain.panelBytes(context.type());
    // The two buffers that panels take turns in are not needed if every panel has its own.
    long inMemory =
        plain.panels(inner, columns) <= Math.min(more + 2, MAX_PANELS_IN_MEMORY) ? more + 2 : more;
    return plain.keeping(inner, columns, (int) Math.min(inMemory, MAX_PANELS_IN_MEMORY));
  }

  private @Nullable Partitioning best(long stripeRows, int segments) {
    long depth = divideUp(inner, segments);
    long maxEntries = BufferPool.MAX_BUFFER_BYTES / entryBytes;
    Partitioning best = null;
    for (long width :
        evenParts(columns, Math.min(FreivaldsCheck.MAX_LENGTH, maxEntries / stripeRows))) {
      long spare = budgetEntries - stripeRows * width;
      long deepest =
          Math.min(
              Math.min(Math.max(1, depth), FreivaldsCheck.MAX_LENGTH), maxEntries / stripeRows);
      for (Tiling tiling : tilings(stripeRows, width, deepest, spare)) {
        if (tiling.panelBytes(context.type()) <= BufferPool.MAX_BUFFER_BYTES) {
          best = faster(best, partitioning(stripeRows, segments, tiling));
        }
      }
    }
    return best;
  }

  /** Ways to spend the memory that a tile leaves. A panel is always a run of B's stored lines. */
  private List<Tiling> tilings(long stripeRows, long width, long deepest, long spare) {
    List<Tiling> tilings = new ArrayList<>();
    long inSmallPanel = Math.max(1, SMALL_PANEL_BYTES / entryBytes / (rowMajorB ? width : deepest));
    for (long wanted : new long[] {inSmallPanel, 24, 96, KERNEL_DEPTH, 2 * KERNEL_DEPTH, 4096}) {
      long lines = Math.min(wanted, rowMajorB ? deepest : width);
      long fits =
          rowMajorB ? (spare - 2 * lines * width) / stripeRows : spare / (stripeRows + 2 * lines);
      long step = rowMajorB ? lines : Math.min(KERNEL_DEPTH, Math.max(1, fits));
      for (long depth = Math.min(deepest, fits); depth >= Math.min(step, deepest); depth /= 4) {
        int chunk = (int) (depth == deepest ? depth : depth / step * step);
        tilings.add(
            rowMajorB
                ? new Tiling((int) width, chunk, (int) lines, (int) width)
                : new Tiling((int) width, chunk, chunk, (int) lines));
      }
    }
    return tilings;
  }

  private Partitioning partitioning(long stripeRows, int segments, Tiling tiling) {
    TiledCostModel.AttemptCost cost = costs.attempt(stripeRows, divideUp(inner, segments), tiling);
    long attempts = segments * divideUp(rows, stripeRows);
    double seconds =
        cost.setupSeconds()
            + (double) divideUp(attempts, workers) * cost.seconds()
            + StandardCosts.firstTouchSeconds(tiling.bufferBytes(stripeRows, context.type()));
    if (segments > 1) {
      double entries = (double) (rows * columns);
      seconds +=
          StandardCosts.ATTEMPT_SECONDS + entries * costs.sumEntrySeconds(segments) / workers;
    }
    return new Partitioning(stripeRows, segments, tiling, attempts, cost, seconds);
  }

  private static @Nullable Partitioning faster(
      @Nullable Partitioning best, @Nullable Partitioning other) {
    return best == null || (other != null && other.seconds() < best.seconds()) ? other : best;
  }
}
