package io.evenkeel.matrix.multiply;

import io.evenkeel.common.Quantities;
import io.evenkeel.common.job.Task;
import io.evenkeel.common.settings.WorkerShape;
import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.matrix.dense.TiledPlanner;
import io.evenkeel.matrix.factor.DenseFactor;
import io.evenkeel.matrix.factor.Factor;
import io.evenkeel.matrix.factor.Scaling;
import io.evenkeel.matrix.factor.SparseFactor;
import io.evenkeel.matrix.gram.GramAlgorithm;
import io.evenkeel.matrix.graph.Dataset;
import io.evenkeel.matrix.norm.NormPlan;
import io.evenkeel.matrix.product.Algorithm;
import io.evenkeel.matrix.product.AlgorithmCost;
import io.evenkeel.matrix.product.ProductContext;
import io.evenkeel.matrix.product.ProductSpec;
import io.evenkeel.matrix.result.DenseResult;
import io.evenkeel.matrix.result.SelectedResult;
import io.evenkeel.matrix.sparse.SparsePlanner;
import io.evenkeel.matrix.topk.TopKAlgorithm;
import java.net.URI;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** How a product will be computed, and what that should cost. */
public final class ProductPlan implements Dataset {
  /** A result that is symmetric to the last bit is worth this much. */
  private static final double SYMMETRY_SECONDS = 0.1;

  private final ProductContext context;
  private final NormPlan norms;
  private final Algorithm algorithm;
  private final AlgorithmCost estimate;

  private ProductPlan(ProductContext context) {
    this.context = context;
    this.norms = new NormPlan(context.spec(), context.result().directory(), context.workers());
    this.algorithm = choose(context);
    this.estimate = algorithm.estimate();
  }

  /**
   * Does no I/O, and gives the same plan for the same arguments.
   *
   * @param directory where the attempts write
   * @throws BadInputException if the workers are too small for it
   */
  public static ProductPlan of(ProductSpec spec, WorkerShape shape, int workers, URI directory) {
    return new ProductPlan(
        new ProductContext(spec, spec.result(directory), shape, Math.max(1, workers)));
  }

  /** The plan in words, a line each. */
  public List<String> describe() {
    ProductSpec spec = context.spec();
    return List.of(
        "Product:  (%s) times (%s) gives %s, in %s"
            .formatted(
                describe(spec.left()), describe(spec.right()), spec.resultShape(), spec.type()),
        "Plan:     "
            + (norms.tasks().isEmpty() ? "" : "the vectors' lengths, then ")
            + estimate.description()
            + (estimate.columnBlocks() > 1
                ? ", in " + Quantities.count(estimate.columnBlocks(), "column block")
                : ""),
        "Memory:   %s of buffers in each worker of %s"
            .formatted(
                Quantities.bytes(estimate.bufferBytes()),
                Quantities.bytes(context.shape().memoryBytes())),
        "Reads:    " + Quantities.bytes(bytesToRead()),
        "Writes:   "
            + Quantities.bytes(bytesToWrite())
            + (spec.selection() != null && spec.selection().topK() == 0
                ? ", and the entries that are found"
                : "")
            + (scratchBytes() == 0
                ? ""
                : ", through " + Quantities.bytes(scratchBytes()) + " of each worker's local disk"),
        "Time:     about %s on %s of %s"
            .formatted(
                Quantities.seconds(seconds()),
                Quantities.count(context.workers(), "worker"),
                Quantities.count(context.shape().cores(), "core")));
  }

  /** The plan in numbers, by their JSON names. */
  public Map<String, Number> statistics() {
    Map<String, Number> statistics = new LinkedHashMap<>(jobStatistics());
    if (context.result() instanceof DenseResult dense) {
      statistics.put("resultBytes", dense.bytes());
    }
    statistics.put("tasks", estimate.attempts());
    statistics.put("stripeRows", estimate.stripeRows());
    statistics.put("columnBlocks", estimate.columnBlocks());
    statistics.put("innerSegments", estimate.segments());
    statistics.put("workerMemoryBytes", context.shape().memoryBytes());
    statistics.put("bufferBytes", estimate.bufferBytes());
    statistics.put("scratchBytes", scratchBytes());
    statistics.put("bytesToRead", bytesToRead());
    statistics.put("bytesToWrite", bytesToWrite());
    statistics.put("estimatedSeconds", seconds());
    return statistics;
  }

  @Override
  public Stream<String> workingFiles() {
    return spec().workingFiles();
  }

  Map<String, Long> jobStatistics() {
    Map<String, Long> statistics = new LinkedHashMap<>();
    statistics.put("rows", context.rows());
    statistics.put("columns", context.columns());
    statistics.put("inner", context.inner());
    // The cast holds a count past 2^63 at the largest long.
    statistics.put("flops", (long) estimate.flops());
    return statistics;
  }

  ProductContext context() {
    return context;
  }

  ProductSpec spec() {
    return context.spec();
  }

  Algorithm algorithm() {
    return algorithm;
  }

  private static Algorithm choose(ProductContext context) {
    ProductSpec spec = context.spec();
    if (spec.rows() == 0 || spec.columns() == 0) {
      return new NothingToCompute();
    }
    if (!(spec.left() instanceof DenseFactor a && spec.right() instanceof DenseFactor b)) {
      return SparsePlanner.plan(context);
    }
    Algorithm general =
        TopKAlgorithm.plan(context, a, b).orElseGet(() -> TiledPlanner.plan(context, a, b));
    if (!spec.isSymmetric()) {
      return general;
    }
    // With a short inner dimension, mirroring an entry costs more than computing it.
    return GramAlgorithm.plan(context, a, b)
        .filter(gram -> gram.estimate().seconds() < general.estimate().seconds() + SYMMETRY_SECONDS)
        .orElse(general);
  }

  private static String describe(Factor factor) {
    return Shape.of(factor.rows(), factor.columns())
        + (factor instanceof SparseFactor sparse
            ? ", " + Quantities.count(sparse.matrix().entries(), "nonzero")
            : "");
  }

  private double seconds() {
    return norms.seconds() + estimate.seconds();
  }

  private long scratchBytes() {
    return context.isDense() && estimate.columnBlocks() > 1
        ? estimate.stripeRows() * context.columns() * context.entryBytes()
        : 0;
  }

  private long bytesToRead() {
    return Math.round(
        norms.bytesRead() + estimate.factorBytesRead() + (double) estimate.partialBytes());
  }

  /** How many entries pass a threshold cannot be known beforehand. */
  private long bytesToWrite() {
    if (context.result() instanceof SelectedResult selected) {
      long rowEntries = Math.min(selected.selection().topK(), context.columns());
      return estimate.partialBytes()
          + context.rows() * (Long.BYTES + rowEntries * (Integer.BYTES + context.entryBytes()));
    }
    return estimate.partialBytes() + ((DenseResult) context.result()).bytes();
  }

  private record NothingToCompute() implements Algorithm {
    @Override
    public AlgorithmCost estimate() {
      return new AlgorithmCost(
          "nothing to compute, because the result is empty", 0, 0, 0, 1, 0, 0, 0, 0, 0);
    }

    @Override
    public List<Task> tasks(Scaling scaling) {
      return List.of();
    }
  }
}
