package io.evenkeel.matrix.dense;

import io.evenkeel.common.Quantities;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.Stage;
import io.evenkeel.common.job.Task;
import io.evenkeel.common.job.Work;
import io.evenkeel.matrix.algorithm.Algorithm;
import io.evenkeel.matrix.algorithm.AlgorithmCost;
import io.evenkeel.matrix.algorithm.EvenSplitCost;
import io.evenkeel.matrix.algorithm.PartSizes;
import io.evenkeel.matrix.algorithm.ProductContext;
import io.evenkeel.matrix.factor.DenseFactor;
import io.evenkeel.matrix.factor.Scaling;
import io.evenkeel.matrix.graph.StandardCosts;
import java.util.List;
import java.util.Optional;

/** Any dense factors: in stripes of rows, or in segments of the inner dimension and then a sum. */
record TiledAlgorithm(
    ProductContext context, DenseFactor a, DenseFactor b, Partitioning sizes, TiledCostModel costs)
    implements Algorithm {

  /**
   * One choice of all the sizes.
   *
   * @param stripeRows the most rows that an attempt gets
   * @param segments how many ways the inner dimension is split; if more than one, a stripe is all
   *     of C
   * @param attempts how many that makes, if none is cut smaller
   * @param seconds the estimated time of the job
   */
  record Partitioning(
      long stripeRows,
      int segments,
      Tiling tiling,
      long attempts,
      TiledCostModel.AttemptCost cost,
      double seconds) {}

  /** A sum keeps a double on the heap for each entry of its piece. */
  private static final long MAX_SUM_ENTRIES = 1 << 20;

  @Override
  public AlgorithmCost estimate() {
    boolean split = sizes.segments() > 1;
    return new AlgorithmCost(
        split
            ? Quantities.count(sizes.segments(), "segment")
                + " of the inner dimension, then their sum"
            : AlgorithmCost.stripes(sizes.attempts(), sizes.stripeRows()) + whereBIsKept(),
        sizes.attempts(),
        sizes.stripeRows(),
        PartSizes.divideUp(b.columns(), sizes.tiling().tileColumns()),
        sizes.segments(),
        sizes.tiling().bufferBytes(sizes.stripeRows(), context.type()),
        (double) sizes.attempts() * sizes.cost().bytesRead()
            + (double) Math.min(sizes.attempts(), context.workers()) * sizes.cost().setupBytes(),
        split ? sizes.segments() * a.rows() * b.columns() * context.entryBytes() : 0,
        2 * (double) a.rows() * (double) b.columns() * (double) a.columns(),
        sizes.seconds());
  }

  private String whereBIsKept() {
    Tiling tiling = sizes.tiling();
    if (tiling.panelsOnDisk() > 0) {
      long bytes = tiling.panelsOnDisk() * tiling.panelBytes(context.type());
      return ", with B kept by each worker, " + Quantities.bytes(bytes) + " of it on its disk";
    }
    return tiling.keepsPanels() ? ", with B kept in memory" : "";
  }

  @Override
  public List<Task> tasks(Scaling scaling) {
    TiledCostModel.AttemptCost cost = sizes.cost();
    TiledProduct product =
        new TiledProduct(a, b, scaling, sizes.tiling(), cost.weights(), context.denseResult());
    if (sizes.segments() > 1) {
      Work work = new PartialProductWork(product, sizes.segments());
      Stage stage = new Stage("multiply-segments", "multiply", work, 0, cost.seconds(), 1, 1, true);
      return List.of(new Task(stage, new Range(0, sizes.segments())));
    }
    double rowSeconds = (cost.seconds() - cost.fixedSeconds()) / (double) sizes.stripeRows();
    EvenSplitCost stripes =
        new EvenSplitCost(a.rows(), sizes.stripeRows(), cost.fixedSeconds(), rowSeconds);
    Task all = stripes.task("multiply", "multiply", new StripeWork(product));
    return List.of(new Task(all.stage().withSetup(cost.setupSeconds()), all.range()));
  }

  @Override
  public Optional<Task> sum(List<String> partials) {
    if (sizes.segments() == 1) {
      return Optional.empty();
    }
    long entries = a.rows() * b.columns();
    long largest = Math.min(entries, MAX_SUM_ENTRIES);
    Stage stage =
        new Stage(
            "multiply-sum",
            "sum",
            new SumWork(partials, context.denseResult()),
            StandardCosts.ATTEMPT_SECONDS,
            costs.sumEntrySeconds(sizes.segments()),
            Math.min(largest, MAX_SUM_ENTRIES / 16),
            largest,
            true);
    return Optional.of(new Task(stage, new Range(0, entries)));
  }
}
