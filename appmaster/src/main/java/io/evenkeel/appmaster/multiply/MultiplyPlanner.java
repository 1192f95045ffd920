package io.evenkeel.appmaster.multiply;

import static java.util.Objects.requireNonNull;

import io.evenkeel.appmaster.cost.StandardWorker;
import io.evenkeel.common.job.MultiplyRequest;
import io.evenkeel.common.work.Tiling;
import io.evenkeel.common.work.TimeShares;
import io.evenkeel.common.work.WorkerShape;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Chooses every size of a multiplication: it tries a few thousand layouts that fit in memory. */
public final class MultiplyPlanner {
  // The check keeps two doubles on the heap for each row, column and step of depth.
  private static final long MOST_ROWS = 1 << 20;
  private static final long MOST_COLUMNS = 1 << 18;
  private static final long MOST_DEPTH = 1 << 18;

  private static final int MOST_SEGMENTS = 4096;

  /** More segments balance better, which is worth this much of the estimated time. */
  private static final double PRICE_OF_BALANCE = 1.03;

  /** The depth at which OpenBLAS runs at full speed. */
  private static final int KERNEL_DEPTH = 384;

  private static final long SMALL_PANEL_BYTES = 4 << 20;

  private final MultiplyRequest request;
  private final CostModel costs;
  private final int workers;
  private final long rows;
  private final long inner;
  private final long columns;
  private final boolean rowMajorB;
  private final int entryBytes;
  private final long budgetEntries;

  private MultiplyPlanner(MultiplyRequest request, WorkerShape shape, int workers) {
    this.request = request;
    this.costs = new CostModel(request, shape.cores());
    this.workers = workers;
    this.rows = request.left().rows();
    this.inner = request.left().columns();
    this.columns = request.right().columns();
    this.rowMajorB = request.right().rowMajor();
    this.entryBytes = request.type().bytes();
    this.budgetEntries = shape.bufferBytes() / entryBytes;
  }

  /** Does no I/O, and gives the same plan for the same arguments. */
  public static MultiplyPlan plan(MultiplyRequest request, WorkerShape shape, int workers) {
    MultiplyPlanner planner = new MultiplyPlanner(request, shape, Math.max(1, workers));
    return new MultiplyPlan(request, shape, planner.workers, planner.choose(), planner.costs);
  }

  private Layout choose() {
    if (rows == 0 || columns == 0) {
      return new Layout(
          0, 1, new Tiling(1, 1, 1, 1), 0, new PieceCost(0, 0, 0, new TimeShares(0, 0)), 0);
    }
    Layout chosen = null;
    for (long stripeRows : evenParts(divideUp(rows, workers), MOST_ROWS)) {
      chosen = faster(chosen, best(stripeRows, 1));
    }
    // One row, one column and one step of depth fit in any worker.
    requireNonNull(chosen);
    if (workers == 1 || rows > MOST_ROWS) {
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
      long spare = budgetEntries - stripeRows * width;
      long deepest = Math.min(Math.min(Math.max(1, depth), MOST_DEPTH), mostEntries / stripeRows);
      for (Tiling tiling : tilings(stripeRows, width, deepest, spare)) {
        if (tiling.panelBytes(request.type()) <= Tiling.MOST_BUFFER_BYTES) {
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
            + costs.firstTouchSeconds(tiling.bufferBytes(stripeRows, request.type()));
    if (segments > 1) {
      double entries = (double) (rows * columns);
      seconds +=
          StandardWorker.ATTEMPT_SECONDS + entries * costs.sumEntrySeconds(segments) / workers;
    }
    return new Layout(stripeRows, segments, tiling, pieces, piece, seconds);
  }

  /** Ever smaller lengths, down to 1, that each cut the total into nearly equal parts. */
  private static List<Long> evenParts(long total, long longest) {
    List<Long> lengths = new ArrayList<>();
    long limit = Math.min(total, longest);
    while (limit >= 1) {
      long length = divideUp(total, divideUp(total, limit));
      lengths.add(length);
      limit = length * 3 / 4;
    }
    return lengths;
  }

  private static @Nullable Layout faster(@Nullable Layout best, @Nullable Layout other) {
    return best == null || (other != null && other.seconds() < best.seconds()) ? other : best;
  }

  static long divideUp(long dividend, long divisor) {
    return (dividend + divisor - 1) / divisor;
  }
}
