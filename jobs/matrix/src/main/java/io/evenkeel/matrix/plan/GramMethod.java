package io.evenkeel.matrix.plan;

import static io.evenkeel.matrix.graph.StandardWorker.ATTEMPT_SECONDS;

import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.Stage;
import io.evenkeel.common.job.Task;
import io.evenkeel.common.job.Work;
import io.evenkeel.common.text.Figures;
import io.evenkeel.matrix.factor.Operand;
import io.evenkeel.matrix.graph.StandardWorker;
import io.evenkeel.matrix.work.GramGrid;
import io.evenkeel.matrix.work.GramSumWork;
import io.evenkeel.matrix.work.GramWork;
import io.evenkeel.matrix.work.Product;
import io.evenkeel.matrix.work.Scaling;
import io.evenkeel.matrix.work.Tiling;
import io.evenkeel.matrix.work.TimeShares;
import java.util.List;
import java.util.Optional;

/**
 * A matrix times its own transpose: the blocks of one triangle, and then rows made from them and
 * their mirror images. While C fits in a worker there is one block, and the file is read once.
 *
 * @param panelDepth how much of the inner dimension is read and multiplied at a time
 */
record GramMethod(Problem problem, Operand a, Operand b, GramGrid grid, int panelDepth)
    implements Method {

  private static final int MOST_CELLS = 4096;
  private static final int LEAST_DEPTH = 384;
  private static final long PANEL_BYTES = 4 << 20;

  /** Each stored line of a panel should repay its request. */
  private static final long LINE_BYTES = 64 << 10;

  /** More cells balance better, which is worth this much of the estimated time. */
  private static final double PRICE_OF_BALANCE = 1.03;

  private static final double MIRROR_SECONDS = 2e-9;

  static Optional<Method> plan(Problem problem, Operand a, Operand b) {
    if (problem.inner() == 0 || sumRows(problem) == 0) {
      return Optional.empty();
    }
    // Blocks on the disk would be the whole of C, which a selection is meant to avoid.
    int mostAcross = problem.isDense() ? (int) Math.sqrt(MOST_CELLS) : 1;
    Method chosen = null;
    double least = Double.POSITIVE_INFINITY;
    for (int across = 1; across <= Math.min(mostAcross, a.rows()); across++) {
      long side = Sizes.divideUp(a.rows(), across);
      int depth = panelDepth(problem, b, side);
      for (long segments = 1;
          depth > 0 && segments <= Math.min(MOST_CELLS, problem.inner());
          segments =
              segments < problem.workers()
                  ? Math.min(2 * segments, problem.workers())
                  : 2 * segments) {
        GramGrid grid = new GramGrid(a.rows(), (int) side, problem.inner(), (int) segments);
        Method method = new GramMethod(problem, a, b, grid, depth);
        double seconds = method.estimate().seconds();
        boolean balances =
            across == 1 && problem.workers() > 1 && segments <= 8L * problem.workers();
        if (grid.cells() <= MOST_CELLS && seconds < least * (balances ? PRICE_OF_BALANCE : 1)) {
          chosen = method;
          least = Math.min(least, seconds);
        }
      }
    }
    return Optional.ofNullable(chosen);
  }

  @Override
  public AlgorithmCost estimate() {
    int below = grid.cells() - grid.diagonalCells();
    double cellSeconds = grid.diagonalCells() * cellSeconds(true) + below * cellSeconds(false);
    double rounds = (double) Sizes.divideUp(grid.cells(), problem.workers());
    Tiling tiling = tiling();
    long bufferBytes = tiling.bufferBytes(grid.side(), problem.type());
    String segments = Figures.count(grid.segments(), "segment") + " of the inner dimension";
    return new AlgorithmCost(
        below == 0
            ? "half of the symmetric result in " + segments + ", then their sum"
            : "half of the symmetric result in %s and %s, then their mirror images"
                .formatted(Figures.count(grid.cells() / grid.segments(), "block"), segments),
        grid.cells(),
        grid.side(),
        1,
        grid.segments(),
        Math.max(
            bufferBytes,
            sums().largest()
                * (grid.size() * problem.entryBytes() + problem.result().heldRowBytes())),
        (grid.diagonalCells() + 2.0 * below)
            * panels()
            * Reads.of(b).bytes(panelDepth, grid.side()),
        grid.segments() * grid.size() * grid.size() * problem.entryBytes(),
        (double) grid.size() * (double) (grid.size() + 1) * (double) grid.inner(),
        Math.max(cellSeconds(below == 0), rounds * cellSeconds / grid.cells())
            + CostModel.firstTouchSeconds(bufferBytes)
            + sums().seconds(problem.workers()));
  }

  @Override
  public List<Task> tasks(Scaling scaling) {
    Product product = new Product(a, b, scaling, tiling(), new TimeShares(0, 0), problem.result());
    Work work = new GramWork(product, grid);
    Task diagonal =
        new Task(stage("multiply-diagonal", work, true), new Range(0, grid.diagonalCells()));
    return grid.blocksAcross() == 1
        ? List.of(diagonal)
        : List.of(
            diagonal,
            new Task(
                stage("multiply-triangle", work, false),
                new Range(grid.diagonalCells(), grid.cells())));
  }

  @Override
  public Optional<Task> sum(List<String> partials) {
    return Optional.of(
        sums().task("multiply-sum", "sum", new GramSumWork(grid, partials, problem.result())));
  }

  private Stage stage(String name, Work work, boolean diagonal) {
    return new Stage(name, "multiply", work, 0, cellSeconds(diagonal), 1, 1, true);
  }

  private Tiling tiling() {
    return new Tiling(grid.side(), panelDepth, panelDepth, grid.side());
  }

  private double panels() {
    return (double) grid.inner() / grid.segments() / panelDepth;
  }

  private double cellSeconds(boolean diagonal) {
    double halves = diagonal ? 1 : 2;
    double entries = (double) grid.side() * grid.side();
    double entriesRead = panels() * panelDepth * grid.side();
    double passes =
        2 * entriesRead * (CostModel.CHECK_SECONDS + CostModel.PACK_SECONDS)
            + entries * CostModel.CHECK_SECONDS;
    return ATTEMPT_SECONDS
        + halves * panels() * Reads.of(b).seconds(panelDepth, grid.side())
        + halves * entriesRead * grid.side() / problem.flopsPerSecond()
        + passes / problem.shape().cores()
        + entries * MIRROR_SECONDS
        + StandardWorker.writeSeconds(
            problem.result().directory(), halves * entries * problem.entryBytes());
  }

  private Pieces sums() {
    double entries = (double) grid.size() * grid.segments();
    double rowSeconds =
        StandardWorker.readSeconds(problem.result().directory(), entries * problem.entryBytes())
            + entries * CostModel.CHECK_SECONDS
            + problem.rowOutputSeconds();
    return Pieces.cut(
        grid.size(), sumRows(problem), ATTEMPT_SECONDS, rowSeconds, problem.workers());
  }

  private static long sumRows(Problem problem) {
    return problem.rowsWithin(
        problem.shape().bufferBytes(), problem.columns() * problem.entryBytes());
  }

  /** Not positive if a block of this side leaves no room for three panels. */
  private static int panelDepth(Problem problem, Operand b, long side) {
    int entryBytes = problem.entryBytes();
    long mostEntries = Tiling.MOST_BUFFER_BYTES / entryBytes;
    if (side > mostEntries / side) {
      return 0;
    }
    long spare = problem.shape().bufferBytes() / entryBytes - side * side;
    long wanted =
        Math.max(
            b.rowMajor() ? LEAST_DEPTH : LINE_BYTES / entryBytes, PANEL_BYTES / entryBytes / side);
    long depth =
        Math.min(
            Math.min(wanted, TiledPlanner.MOST_DEPTH), Math.min(spare / 3, mostEntries) / side);
    return depth < Math.min(LEAST_DEPTH, problem.inner())
        ? 0
        : (int) Math.min(depth, problem.inner());
  }
}
