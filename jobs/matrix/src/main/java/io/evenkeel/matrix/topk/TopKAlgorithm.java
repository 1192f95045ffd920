package io.evenkeel.matrix.topk;

import io.evenkeel.common.job.Task;
import io.evenkeel.matrix.dense.TiledProduct;
import io.evenkeel.matrix.dense.Tiling;
import io.evenkeel.matrix.factor.DenseFactor;
import io.evenkeel.matrix.factor.ReadCost;
import io.evenkeel.matrix.factor.Scaling;
import io.evenkeel.matrix.graph.StandardWorker;
import io.evenkeel.matrix.kernel.BufferPool;
import io.evenkeel.matrix.product.Algorithm;
import io.evenkeel.matrix.product.AlgorithmCost;
import io.evenkeel.matrix.product.EvenSplit;
import io.evenkeel.matrix.product.ProductContext;
import io.evenkeel.matrix.result.ProgressWeights;
import java.util.List;
import java.util.Optional;

/** Selected entries of dense factors with a short inner dimension, such as embeddings. */
public record TopKAlgorithm(
    ProductContext context, DenseFactor a, DenseFactor b, int panelColumns, EvenSplit stripes)
    implements Algorithm {

  /** Beyond this, the passes over a large tile cost little beside its arithmetic. */
  private static final int MAX_INNER = 4096;

  private static final long PANEL_BYTES = 4 << 20;

  /** Narrower panels of a B that is stored by rows would be mostly requests. */
  private static final long LINE_BYTES = 1 << 20;

  public static Optional<Algorithm> plan(ProductContext context, DenseFactor a, DenseFactor b) {
    if (context.isDense() || context.inner() == 0 || context.inner() > MAX_INNER) {
      return Optional.empty();
    }
    long vectorBytes = context.inner() * context.entryBytes();
    long spare = context.shape().bufferBytes() - threadBytes(context);
    long wanted =
        b.rowMajor()
            ? LINE_BYTES / context.entryBytes()
            : Math.max(1, PANEL_BYTES / vectorBytes / TopKWork.TILE_COLUMNS)
                * TopKWork.TILE_COLUMNS;
    long room = Math.min(spare / 4, BufferPool.MAX_BUFFER_BYTES) / vectorBytes;
    long width = Math.min(b.columns(), Math.min(wanted, room));
    long rows = context.rowsWithin(spare - 2 * width * vectorBytes, vectorBytes);
    if (width < 1 || rows < 1) {
      return Optional.empty();
    }
    double panels = (double) b.columns() / (double) width;
    double entriesOfB = (double) b.rows() * (double) b.columns();
    double fixed =
        StandardWorker.ATTEMPT_SECONDS
            + panels * ReadCost.of(b).seconds(b.rows(), width)
            + entriesOfB * StandardWorker.CHECK_SECONDS / context.shape().cores();
    double rowSeconds =
        ReadCost.of(a).seconds(rows, a.columns()) / (double) rows
            + 2 * entriesOfB / context.flopsPerSecond()
            + context.rowOutputSeconds();
    EvenSplit stripes = EvenSplit.cut(a.rows(), rows, fixed, rowSeconds, context.workers());
    return Optional.of(new TopKAlgorithm(context, a, b, (int) width, stripes));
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
        threadBytes(context)
            + tiling().chunkBytes(stripes.largest(), context.type())
            + 2 * tiling().panelBytes(context.type())
            + stripes.largest() * context.result().heldRowBytes(),
        (double) stripes.count()
            * (ReadCost.of(a).bytes(stripes.largest(), a.columns())
                + panels * ReadCost.of(b).bytes(b.rows(), panelColumns)),
        0,
        2 * (double) a.rows() * (double) b.columns() * (double) a.columns(),
        stripes.seconds(context.workers()));
  }

  @Override
  public List<Task> tasks(Scaling scaling) {
    TiledProduct product =
        new TiledProduct(a, b, scaling, tiling(), new ProgressWeights(0, 0), context.result());
    return List.of(stripes.task("multiply", "multiply", new TopKWork(product)));
  }

  private Tiling tiling() {
    return new Tiling(panelColumns, (int) b.rows(), (int) b.rows(), panelColumns);
  }

  private static long threadBytes(ProductContext context) {
    return (long) context.shape().cores() * TopKWork.threadBytes(context.type());
  }
}
