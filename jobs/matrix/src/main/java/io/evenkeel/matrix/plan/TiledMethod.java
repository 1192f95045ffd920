package io.evenkeel.matrix.plan;

import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.Stage;
import io.evenkeel.common.job.Task;
import io.evenkeel.common.job.Work;
import io.evenkeel.common.text.Figures;
import io.evenkeel.matrix.factor.Operand;
import io.evenkeel.matrix.graph.StandardWorker;
import io.evenkeel.matrix.work.DenseResult;
import io.evenkeel.matrix.work.Product;
import io.evenkeel.matrix.work.Scaling;
import io.evenkeel.matrix.work.SegmentWork;
import io.evenkeel.matrix.work.StripeWork;
import io.evenkeel.matrix.work.SumWork;
import java.util.List;
import java.util.Optional;

/** Any dense factors: in stripes of rows, or in segments of the inner dimension and then a sum. */
record TiledMethod(Problem problem, Operand a, Operand b, Layout layout, CostModel costs)
    implements Method {

  /** A sum keeps a double on the heap for each entry of its piece. */
  private static final long MOST_SUM_ENTRIES = 1 << 20;

  @Override
  public AlgorithmCost estimate() {
    boolean split = layout.segments() > 1;
    return new AlgorithmCost(
        split
            ? Figures.count(layout.segments(), "segment")
                + " of the inner dimension, then their sum"
            : AlgorithmCost.stripes(layout.pieces(), layout.stripeRows()),
        layout.pieces(),
        layout.stripeRows(),
        Sizes.divideUp(b.columns(), layout.tiling().tileColumns()),
        layout.segments(),
        layout.tiling().bufferBytes(layout.stripeRows(), problem.type())
            + layout.stripeRows() * problem.result().heldRowBytes(),
        (double) layout.pieces() * layout.piece().bytesRead(),
        split ? layout.segments() * a.rows() * b.columns() * problem.entryBytes() : 0,
        2 * (double) a.rows() * (double) b.columns() * (double) a.columns(),
        layout.seconds());
  }

  @Override
  public List<Task> tasks(Scaling scaling) {
    PieceCost piece = layout.piece();
    Product product = new Product(a, b, scaling, layout.tiling(), piece.shares(), problem.result());
    if (layout.segments() > 1) {
      Work work = new SegmentWork(product, layout.segments());
      Stage stage =
          new Stage("multiply-segments", "multiply", work, 0, piece.seconds(), 1, 1, true);
      return List.of(new Task(stage, new Range(0, layout.segments())));
    }
    double rowSeconds = (piece.seconds() - piece.fixedSeconds()) / (double) layout.stripeRows();
    Pieces stripes = new Pieces(a.rows(), layout.stripeRows(), piece.fixedSeconds(), rowSeconds);
    return List.of(stripes.task("multiply", "multiply", new StripeWork(product)));
  }

  @Override
  public Optional<Task> sum(List<String> partials) {
    if (layout.segments() == 1) {
      return Optional.empty();
    }
    long entries = a.rows() * b.columns();
    long largest = Math.min(entries, MOST_SUM_ENTRIES);
    Stage stage =
        new Stage(
            "multiply-sum",
            "sum",
            new SumWork(partials, (DenseResult) problem.result()),
            StandardWorker.ATTEMPT_SECONDS,
            costs.sumEntrySeconds(layout.segments()),
            Math.min(largest, MOST_SUM_ENTRIES / 16),
            largest,
            true);
    return Optional.of(new Task(stage, new Range(0, entries)));
  }
}
