package io.evenkeel.matrix.plan;

import static io.evenkeel.matrix.plan.Sizes.divideUp;
import static io.evenkeel.matrix.plan.Sizes.evenParts;
import static java.util.Objects.requireNonNull;

import io.evenkeel.matrix.factor.Operand;
import io.evenkeel.matrix.graph.StandardWorker;
import io.evenkeel.matrix.work.Tiling;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Chooses every size of a dense product: it tries a few thousand layouts that fit in memory. */
final class TiledPlanner {
  // The check keeps two doubles on the heap for each column and step of depth.
  private static final long MOST_COLUMNS = 1 << 18;
  static final long MOST_DEPTH = 1 << 18;

  private static final int MOST_SEGMENTS = 4096;

  /** More segments balance better, which is worth this much of the estimated time. */
  private static final double PRICE_OF_BALANCE = 1.03;

  /** The depth at which OpenBLAS runs at full speed. */
  private static final int KERNEL_DEPTH = 384;

  private static final long SMALL_PANEL_BYTES = 4 << 20;

  private final Problem problem;
  private final CostModel costs;
  private final int workers;
  private final long rows;
  private final long inner;
  private final long columns;
  private final boolean rowMajorB;
  private final int entryBytes;
  private final long budgetEntries;

  private TiledPlanner(Problem problem, Operand a, Operand b) {
    this.problem = problem;
    this.costs = new CostModel(problem, a, b);
    this.workers = problem.workers();
    this.rows = a.rows();
    this.inner = a.columns();
    this.columns = b.columns();
    this.rowMajorB = b.rowMajor();
    this.entryBytes = problem.entryBytes();
    this.budgetEntries = problem.shape().bufferBytes() / entryBytes;
  }

  static Method plan(Problem problem, Operand a, Operand b) {
    TiledPlanner planner = new TiledPlanner(problem, a, b);
    return new TiledMethod(problem, a, b, planner.choose(), planner.costs);
  }

  private Layout choose() {
    Layout chosen = null;
    for (long stripeRows : evenParts(divideUp(rows, workers), problem.mostStripeRows())) {
      chosen = faster(chosen, best(stripeRows, 1));
    }
    // One row, one column and one step of depth fit in any worker.
    requireNonNull(chosen);
    // A selection needs complete sums.
    if (workers == 1 || !problem.isDense() || rows > problem.mostStripeRows()) {
      return chosen;
    }
    double secondsToBeat = chosen.seconds();
    long mostSegments = Math.min(inner, MOST_SEGMENTS);
    for (long wanted = Math.min(workers, mostSegments);
        wanted > 1 && wanted <= mostSegments;
        wanted *= 4) {
      Layout split = best(rows, (int) wanted);
      if (split != null && split.seconds() < secondsToBeat) {
        chosen = split;
        secondsToBeat = Math.min(secondsToBeat, split.seconds() * PRICE_OF_BALANCE);
      }
    }
    return chosen;
  }

  private @Nullable Layout best(long stripeRows, int segments) {
    long depth = divideUp(inner, segments);
    long mostEntries = Tiling.MOST_BUFFER_BYTES / entryBytes;
    Layout best = null;
    for (long width : evenParts(columns, Math.min(MOST_COLUMNS, mostEntries / stripeRows))) {
      long spare =
          budgetEntries
              - stripeRows * (width + divideUp(problem.result().heldRowBytes(), entryBytes));
      long deepest = Math.min(Math.min(Math.max(1, depth), MOST_DEPTH), mostEntries / stripeRows);
      for (Tiling tiling : tilings(stripeRows, width, deepest, spare)) {
        if (tiling.panelBytes(problem.type()) <= Tiling.MOST_BUFFER_BYTES) {
          best = faster(best, layout(stripeRows, segments, tiling));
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

  private Layout layout(long stripeRows, int segments, Tiling tiling) {
    PieceCost piece = costs.piece(stripeRows, divideUp(inner, segments), tiling);
    long pieces = segments * divideUp(rows, stripeRows);
    double seconds =
        (double) divideUp(pieces, workers) * piece.seconds()
            + CostModel.firstTouchSeconds(tiling.bufferBytes(stripeRows, problem.type()));
    if (segments > 1) {
      double entries = (double) (rows * columns);
      seconds +=
          StandardWorker.ATTEMPT_SECONDS + entries * costs.sumEntrySeconds(segments) / workers;
    }
    return new Layout(stripeRows, segments, tiling, pieces, piece, seconds);
  }

  private static @Nullable Layout faster(@Nullable Layout best, @Nullable Layout other) {
    return best == null || (other != null && other.seconds() < best.seconds()) ? other : best;
  }
}
