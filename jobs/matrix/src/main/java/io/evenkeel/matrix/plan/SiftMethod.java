package io.evenkeel.matrix.plan;

import io.evenkeel.common.job.Task;
import io.evenkeel.matrix.factor.Operand;
import io.evenkeel.matrix.graph.StandardWorker;
import io.evenkeel.matrix.work.Product;
import io.evenkeel.matrix.work.Scaling;
import io.evenkeel.matrix.work.SiftWork;
import io.evenkeel.matrix.work.Tiling;
import io.evenkeel.matrix.work.TimeShares;
import java.util.List;
import java.util.Optional;

/** Selected entries of dense factors with a short inner dimension, such as embeddings. */
record SiftMethod(Problem problem, Operand a, Operand b, int panelColumns, Pieces stripes)
    implements Method {

  /** Beyond this, the passes over a large tile cost little beside its arithmetic. */
  private static final int MOST_INNER = 4096;

  private static final long PANEL_BYTES = 4 << 20;

  /** Narrower panels of a B that is stored by rows would be mostly requests. */
  private static final long LINE_BYTES = 1 << 20;

  static Optional<Method> plan(Problem problem, Operand a, Operand b) {
    if (problem.isDense() || problem.inner() == 0 || problem.inner() > MOST_INNER) {
      return Optional.empty();
    }
    long vectorBytes = problem.inner() * problem.entryBytes();
    long spare = problem.shape().bufferBytes() - threadBytes(problem);
    long wanted =
        b.rowMajor()
            ? LINE_BYTES / problem.entryBytes()
            : Math.max(1, PANEL_BYTES / vectorBytes / SiftWork.TILE_COLUMNS)
                * SiftWork.TILE_COLUMNS;
    long room = Math.min(spare / 4, Tiling.MOST_BUFFER_BYTES) / vectorBytes;
    long width = Math.min(b.columns(), Math.min(wanted, room));
    long rows = problem.rowsWithin(spare - 2 * width * vectorBytes, vectorBytes);
    if (width < 1 || rows < 1) {
      return Optional.empty();
    }
    double panels = (double) b.columns() / (double) width;
    double entriesOfB = (double) b.rows() * (double) b.columns();
    double fixed =
        StandardWorker.ATTEMPT_SECONDS
            + panels * Reads.of(b).seconds(b.rows(), width)
            + entriesOfB * CostModel.CHECK_SECONDS / problem.shape().cores();
    double rowSeconds =
        Reads.of(a).seconds(rows, a.columns()) / (double) rows
            + 2 * entriesOfB / problem.flopsPerSecond()
            + problem.rowOutputSeconds();
    Pieces stripes = Pieces.cut(a.rows(), rows, fixed, rowSeconds, problem.workers());
    return Optional.of(new SiftMethod(problem, a, b, (int) width, stripes));
  }

  @Override
  public AlgorithmCost estimate() {
    double panels = (double) b.columns() / panelColumns;
    return new AlgorithmCost(
        AlgorithmCost.stripes(stripes.count(), stripes.largest()) + ", searched tile by tile",
        stripes.count(),
        stripes.largest(),
        1,
        1,
        threadBytes(problem)
            + tiling().chunkBytes(stripes.largest(), problem.type())
            + 2 * tiling().panelBytes(problem.type())
            + stripes.largest() * problem.result().heldRowBytes(),
        (double) stripes.count()
            * (Reads.of(a).bytes(stripes.largest(), a.columns())
                + panels * Reads.of(b).bytes(b.rows(), panelColumns)),
        0,
        2 * (double) a.rows() * (double) b.columns() * (double) a.columns(),
        stripes.seconds(problem.workers()));
  }

  @Override
  public List<Task> tasks(Scaling scaling) {
    Product product = new Product(a, b, scaling, tiling(), new TimeShares(0, 0), problem.result());
    return List.of(stripes.task("multiply", "multiply", new SiftWork(product)));
  }

  private Tiling tiling() {
    return new Tiling(panelColumns, (int) b.rows(), (int) b.rows(), panelColumns);
  }

  private static long threadBytes(Problem problem) {
    return (long) problem.shape().cores() * SiftWork.threadBytes(problem.type());
  }
}
