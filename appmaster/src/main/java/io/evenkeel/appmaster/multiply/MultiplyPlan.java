package io.evenkeel.appmaster.multiply;

import io.evenkeel.appmaster.cost.StandardWorker;
import io.evenkeel.appmaster.job.Stage;
import io.evenkeel.appmaster.job.Task;
import io.evenkeel.common.files.PinnedFile;
import io.evenkeel.common.job.MultiplyRequest;
import io.evenkeel.common.matrix.NpyHeader;
import io.evenkeel.common.matrix.Shape;
import io.evenkeel.common.text.Figures;
import io.evenkeel.common.work.DenseResult;
import io.evenkeel.common.work.Product;
import io.evenkeel.common.work.Range;
import io.evenkeel.common.work.SegmentWork;
import io.evenkeel.common.work.StripeWork;
import io.evenkeel.common.work.SumWork;
import io.evenkeel.common.work.Work;
import io.evenkeel.common.work.WorkerShape;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** How a product will be computed, and what that should cost. */
public final class MultiplyPlan {
  /** A sum keeps a double on the heap for each entry of its piece. */
  private static final long MOST_SUM_ENTRIES = 1 << 20;

  private final MultiplyRequest request;
  private final WorkerShape shape;
  private final int workers;
  private final Layout layout;
  private final CostModel costs;

  MultiplyPlan(
      MultiplyRequest request, WorkerShape shape, int workers, Layout layout, CostModel costs) {
    this.request = request;
    this.shape = shape;
    this.workers = workers;
    this.layout = layout;
    this.costs = costs;
  }

  /** The plan in words, a line each. */
  public List<String> describe() {
    return List.of(
        "Product:  (%s) times (%s) gives %s, in %s"
            .formatted(
                Shape.of(rows(), inner()),
                Shape.of(inner(), columns()),
                request.resultShape(),
                request.type()),
        "Plan:     " + describeLayout(),
        "Memory:   %s of buffers in each worker of %s"
            .formatted(Figures.bytes(bufferBytes()), Figures.bytes(shape.memoryBytes())),
        "Reads:    " + Figures.bytes(bytesToRead()),
        "Writes:   "
            + Figures.bytes(bytesToWrite())
            + (scratchBytes() == 0
                ? ""
                : ", through " + Figures.bytes(scratchBytes()) + " of each worker's local disk"),
        "Time:     about %s on %s of %s"
            .formatted(
                Figures.seconds(layout.seconds()),
                Figures.count(workers, "worker"),
                Figures.count(shape.cores(), "core")));
  }

  /** The plan in numbers, by their JSON names. */
  public Map<String, Number> figures() {
    Map<String, Number> figures = new LinkedHashMap<>(productFigures());
    figures.put("tasks", layout.pieces());
    figures.put("stripeRows", layout.stripeRows());
    figures.put("columnBlocks", columnBlocks());
    figures.put("innerSegments", layout.segments());
    figures.put("workerMemoryBytes", shape.memoryBytes());
    figures.put("bufferBytes", bufferBytes());
    figures.put("scratchBytes", scratchBytes());
    figures.put("bytesToRead", bytesToRead());
    figures.put("bytesToWrite", bytesToWrite());
    figures.put("estimatedSeconds", layout.seconds());
    return figures;
  }

  Map<String, Long> productFigures() {
    Map<String, Long> figures = new LinkedHashMap<>();
    figures.put("rows", rows());
    figures.put("columns", columns());
    figures.put("inner", inner());
    // The cast holds a count past 2^63 at the largest long.
    figures.put("flops", (long) (2 * (double) rows() * (double) columns() * (double) inner()));
    figures.put("resultBytes", resultBytes());
    return figures;
  }

  List<PinnedFile> inputs() {
    return List.of(request.a().file(), request.b().file());
  }

  long columns() {
    return request.right().columns();
  }

  int segments() {
    return layout.segments();
  }

  /** The task that does all the multiplying, unless the result is empty. */
  Optional<Task> multiplyTask(DenseResult result) {
    if (layout.pieces() == 0) {
      return Optional.empty();
    }
    PieceCost piece = layout.piece();
    Product product =
        new Product(request.left(), request.right(), layout.tiling(), piece.shares(), result);
    if (segments() > 1) {
      Work work = new SegmentWork(product, segments());
      Stage stage = new Stage("segments", "multiply", work, 0, piece.seconds(), 1, 1, true);
      return Optional.of(new Task(stage, new Range(0, segments())));
    }
    long largest = layout.stripeRows();
    double rowSeconds = (piece.seconds() - piece.fixedSeconds()) / (double) largest;
    // Below this, two thirds of an attempt would go on reading B.
    long worthwhile = (long) (piece.fixedSeconds() / rowSeconds / 2);
    Stage stage =
        new Stage(
            "multiply",
            "multiply",
            new StripeWork(product),
            piece.fixedSeconds(),
            rowSeconds,
            Math.max(1, Math.min(worthwhile, largest / 2)),
            largest,
            true);
    return Optional.of(new Task(stage, new Range(0, rows())));
  }

  /** The task that adds up these attempts' partial products. */
  Task sumTask(List<String> partials, DenseResult result) {
    long entries = rows() * columns();
    long largest = Math.min(entries, MOST_SUM_ENTRIES);
    Stage stage =
        new Stage(
            "sum",
            "sum",
            new SumWork(partials, result),
            StandardWorker.ATTEMPT_SECONDS,
            costs.sumEntrySeconds(segments()),
            Math.min(largest, MOST_SUM_ENTRIES / 16),
            largest,
            true);
    return new Task(stage, new Range(0, entries));
  }

  double sumUnitSeconds() {
    return segments() == 1 ? 0 : (double) (rows() * columns()) * costs.sumEntrySeconds(segments());
  }

  private String describeLayout() {
    if (layout.pieces() == 0) {
      return "nothing to compute, because the result is empty";
    }
    String pieces =
        segments() > 1
            ? Figures.count(segments(), "segment") + " of the inner dimension, then their sum"
            : Figures.count(layout.pieces(), "stripe")
                + " of up to "
                + Figures.count(layout.stripeRows(), "row");
    return columnBlocks() == 1
        ? pieces
        : pieces + ", in " + Figures.count(columnBlocks(), "column block");
  }

  private long rows() {
    return request.left().rows();
  }

  private long inner() {
    return request.left().columns();
  }

  private long columnBlocks() {
    return layout.pieces() == 0
        ? 0
        : MultiplyPlanner.divideUp(columns(), layout.tiling().tileColumns());
  }

  private long bufferBytes() {
    return layout.pieces() == 0
        ? 0
        : layout.tiling().bufferBytes(layout.stripeRows(), request.type());
  }

  private long scratchBytes() {
    return columnBlocks() > 1 ? layout.stripeRows() * columns() * request.type().bytes() : 0;
  }

  private long partialBytes() {
    return segments() == 1 ? 0 : segments() * rows() * columns() * request.type().bytes();
  }

  private long resultBytes() {
    return NpyHeader.encode(request.type(), request.resultShape()).length
        + rows() * columns() * request.type().bytes();
  }

  private long bytesToRead() {
    return Math.round(
        (double) layout.pieces() * layout.piece().bytesRead() + (double) partialBytes());
  }

  private long bytesToWrite() {
    return resultBytes() + partialBytes();
  }
}
