package io.evenkeel.matrix.product;

import io.evenkeel.common.Quantities;
import io.evenkeel.common.job.AcceptedResult;
import io.evenkeel.common.job.Task;
import io.evenkeel.common.settings.WorkerShape;
import io.evenkeel.formats.io.PartedFile;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.formats.matrix.SparsePart;
import io.evenkeel.matrix.algorithm.Algorithm;
import io.evenkeel.matrix.algorithm.AlgorithmCost;
import io.evenkeel.matrix.algorithm.PartSizes;
import io.evenkeel.matrix.algorithm.PlanSummary;
import io.evenkeel.matrix.algorithm.ProductContext;
import io.evenkeel.matrix.algorithm.ProductSpec;
import io.evenkeel.matrix.dense.TiledPlanner;
import io.evenkeel.matrix.factor.DenseFactor;
import io.evenkeel.matrix.factor.Factor;
import io.evenkeel.matrix.factor.Scaling;
import io.evenkeel.matrix.factor.SparseFactor;
import io.evenkeel.matrix.gram.GramAlgorithm;
import io.evenkeel.matrix.graph.MatrixHandle;
import io.evenkeel.matrix.graph.PlanContext;
import io.evenkeel.matrix.norm.NormPlan;
import io.evenkeel.matrix.result.SparseResult;
import io.evenkeel.matrix.sparse.SparsePlanner;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** How a product will be computed, and what that should cost. */
public final class ProductPlan {
  /** A result that is symmetric to the last bit is worth this much. */
  private static final double SYMMETRY_SECONDS = 0.1;

  private final ProductContext context;
  private final NormPlan norms;
  private final Algorithm algorithm;

  private ProductPlan(ProductContext context, Algorithm algorithm) {
    this.context = context;
    this.norms = new NormPlan(context.spec(), context.result().directory(), context.workers());
    this.algorithm = algorithm;
  }

  /**
   * Does no I/O, and gives the same plan for the same arguments.
   *
   * @param directory where the attempts write
   * @throws BadInputException if the workers are too small for it
   */
  public static ProductPlan of(ProductSpec spec, WorkerShape shape, int workers, URI directory) {
    ProductContext context =
        new ProductContext(spec, spec.result(directory), shape, Math.max(1, workers));
    return new ProductPlan(context, choose(context));
  }

  /** As {@link Algorithm#copyTask}. */
  List<Task> copy() {
    return algorithm.copyTask().stream().toList();
  }

  ProductPlan withCopy(PartedFile copy) {
    return new ProductPlan(context, algorithm.withCopy(copy));
  }

  /** The tasks that multiply. With a sparse factor, their parts are the result's. */
  public List<Task> tasks(Scaling scaling) {
    return algorithm.tasks(scaling);
  }

  /** The result that these attempts, in this order, wrote between them. */
  public MatrixHandle matrix(List<AcceptedResult> results, PlanContext graph) {
    return context.result().matrix(results, context.spec().ids(), graph);
  }

  ElementType type() {
    return context.type();
  }

  /** Those that the result needs, besides its parts. */
  Stream<String> workingFiles() {
    return context.spec().ids().workingFiles();
  }

  MatrixHandle expectedMatrix(PlanContext graph) {
    MatrixHandle expected =
        context.result() instanceof SparseResult list
            ? list.withEntries(expectedEntries())
            : context.denseResult().expectedMatrix(graph);
    return expected.withIds(context.spec().ids());
  }

  /** As {@link Algorithm#combine}. */
  List<Task> combine(PartedFile parts) {
    return algorithm.combine(parts).stream().toList();
  }

  /** The plan in words, a line each. */
  List<String> describe() {
    ProductSpec spec = context.spec();
    return summary()
        .lines(
            "Product:  (%s) times (%s) gives %s, in %s"
                .formatted(
                    describe(spec.left()),
                    describe(spec.right()),
                    spec.resultShape(),
                    spec.type()));
  }

  /** The plan in numbers, by their JSON names. */
  Map<String, Number> statistics() {
    Map<String, Long> ofJob = jobStatistics();
    if (context.isDense()) {
      ofJob.put("resultBytes", context.denseResult().bytes());
    }
    ofJob.put("gridColumns", (long) algorithm.gridColumns());
    return summary().statistics(ofJob);
  }

  Map<String, Long> jobStatistics() {
    return summary().jobStatistics(context.rows(), context.columns(), context.inner());
  }

  /** How many terms fall on one entry cannot be known, so each is taken to have its own. */
  private long expectedEntries() {
    return (long)
        Math.min(
            algorithm.estimate().flops() / 2, (double) context.rows() * (double) context.columns());
  }

  private static Algorithm choose(ProductContext context) {
    ProductSpec spec = context.spec();
    if (spec.rows() == 0
        || spec.columns() == 0
        || (spec.sparse() && filledRows(spec.left()) == 0)) {
      return new NothingToCompute();
    }
    if (!(spec.left() instanceof DenseFactor a && spec.right() instanceof DenseFactor b)) {
      return SparsePlanner.plan(context);
    }
    Algorithm general = TiledPlanner.plan(context, a, b);
    if (!spec.isSymmetric()) {
      return general;
    }
    // With a short inner dimension, mirroring an entry costs more than computing it.
    return GramAlgorithm.plan(context, a, b)
        .filter(gram -> gram.estimate().seconds() < general.estimate().seconds() + SYMMETRY_SECONDS)
        .orElse(general);
  }

  private static long filledRows(Factor factor) {
    return factor instanceof SparseFactor sparse ? sparse.matrix().filledRows() : factor.rows();
  }

  private static String describe(Factor factor) {
    return Shape.of(factor.rows(), factor.columns())
        + (factor instanceof SparseFactor sparse
            ? ", " + Quantities.count(sparse.matrix().entries(), "nonzero")
            : "");
  }

  private PlanSummary summary() {
    AlgorithmCost cost = algorithm.estimate();
    boolean spills = context.isDense() && cost.columnBlocks() > 1;
    return new PlanSummary(
        norms.tasks().isEmpty()
            ? cost
            : cost.after("the vectors' lengths", norms.bytesRead(), norms.seconds()),
        context.shape(),
        context.workers(),
        context.isDense()
            ? context.denseResult().bytes()
            : filledRows(context.spec().left()) * SparsePart.SLOT_BYTES,
        spills
            ? cost.stripeRows()
                * PartSizes.divideUp(context.columns(), algorithm.gridColumns())
                * context.entryBytes()
            : 0,
        /* writesMore= */ !context.isDense());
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
