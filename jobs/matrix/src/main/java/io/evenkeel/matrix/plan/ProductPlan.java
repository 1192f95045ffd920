package io.evenkeel.matrix.plan;

import io.evenkeel.common.job.Task;
import io.evenkeel.common.settings.WorkerShape;
import io.evenkeel.common.text.Figures;
import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.matrix.factor.Factor;
import io.evenkeel.matrix.factor.Operand;
import io.evenkeel.matrix.factor.SparseFactor;
import io.evenkeel.matrix.graph.Dataset;
import io.evenkeel.matrix.work.DenseResult;
import io.evenkeel.matrix.work.Scaling;
import io.evenkeel.matrix.work.SelectedResult;
import java.net.URI;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** How a product will be computed, and what that should cost. */
public final class ProductPlan implements Dataset {
  /** A result that is symmetric to the last bit is worth this much. */
  private static final double SYMMETRY_SECONDS = 0.1;

  private final Problem problem;
  private final Measuring measuring;
  private final Method method;
  private final AlgorithmCost estimate;

  private ProductPlan(Problem problem) {
    this.problem = problem;
    this.measuring = new Measuring(problem);
    this.method = choose(problem);
    this.estimate = method.estimate();
  }

  /**
   * Does no I/O, and gives the same plan for the same arguments.
   *
   * @param directory where the attempts write
   * @throws BadInputException if the workers are too small for it
   */
  public static ProductPlan of(ProductSpec spec, WorkerShape shape, int workers, URI directory) {
    return new ProductPlan(new Problem(spec, spec.result(directory), shape, Math.max(1, workers)));
  }

  /** The plan in words, a line each. */
  public List<String> describe() {
    ProductSpec spec = problem.spec();
    return List.of(
        "Product:  (%s) times (%s) gives %s, in %s"
            .formatted(
                describe(spec.left()), describe(spec.right()), spec.resultShape(), spec.type()),
        "Plan:     "
            + (measuring.tasks().isEmpty() ? "" : "the vectors' lengths, then ")
            + estimate.layout()
            + (estimate.columnBlocks() > 1
                ? ", in " + Figures.count(estimate.columnBlocks(), "column block")
                : ""),
        "Memory:   %s of buffers in each worker of %s"
            .formatted(
                Figures.bytes(estimate.bufferBytes()),
                Figures.bytes(problem.shape().memoryBytes())),
        "Reads:    " + Figures.bytes(bytesToRead()),
        "Writes:   "
            + Figures.bytes(bytesToWrite())
            + (spec.selection() != null && spec.selection().topK() == 0
                ? ", and the entries that are found"
                : "")
            + (scratchBytes() == 0
                ? ""
                : ", through " + Figures.bytes(scratchBytes()) + " of each worker's local disk"),
        "Time:     about %s on %s of %s"
            .formatted(
                Figures.seconds(seconds()),
                Figures.count(problem.workers(), "worker"),
                Figures.count(problem.shape().cores(), "core")));
  }

  /** The plan in numbers, by their JSON names. */
  public Map<String, Number> figures() {
    Map<String, Number> figures = new LinkedHashMap<>(jobFigures());
    if (problem.result() instanceof DenseResult dense) {
      figures.put("resultBytes", dense.bytes());
    }
    figures.put("tasks", estimate.pieces());
    figures.put("stripeRows", estimate.stripeRows());
    figures.put("columnBlocks", estimate.columnBlocks());
    figures.put("innerSegments", estimate.segments());
    figures.put("workerMemoryBytes", problem.shape().memoryBytes());
    figures.put("bufferBytes", estimate.bufferBytes());
    figures.put("scratchBytes", scratchBytes());
    figures.put("bytesToRead", bytesToRead());
    figures.put("bytesToWrite", bytesToWrite());
    figures.put("estimatedSeconds", seconds());
    return figures;
  }

  @Override
  public Stream<String> workingFiles() {
    ProductSpec spec = problem.spec();
    return Stream.of(spec.left(), spec.right(), spec.ids()).flatMap(Dataset::workingFiles);
  }

  Map<String, Long> jobFigures() {
    Map<String, Long> figures = new LinkedHashMap<>();
    figures.put("rows", problem.rows());
    figures.put("columns", problem.columns());
    figures.put("inner", problem.inner());
    // The cast holds a count past 2^63 at the largest long.
    figures.put("flops", (long) estimate.flops());
    return figures;
  }

  Problem problem() {
    return problem;
  }

  Measuring measuring() {
    return measuring;
  }

  Method method() {
    return method;
  }

  private static Method choose(Problem problem) {
    ProductSpec spec = problem.spec();
    if (spec.rows() == 0 || spec.columns() == 0) {
      return new NothingToCompute();
    }
    if (!(spec.left() instanceof Operand a && spec.right() instanceof Operand b)) {
      return SparsePlanner.plan(problem);
    }
    Method general =
        SiftMethod.plan(problem, a, b).orElseGet(() -> TiledPlanner.plan(problem, a, b));
    if (!spec.isSymmetric()) {
      return general;
    }
    // With a short inner dimension, mirroring an entry costs more than computing it.
    return GramMethod.plan(problem, a, b)
        .filter(gram -> gram.estimate().seconds() < general.estimate().seconds() + SYMMETRY_SECONDS)
        .orElse(general);
  }

  private static String describe(Factor factor) {
    return Shape.of(factor.rows(), factor.columns())
        + (factor instanceof SparseFactor sparse
            ? ", " + Figures.count(sparse.matrix().entries(), "nonzero")
            : "");
  }

  private double seconds() {
    return measuring.seconds() + estimate.seconds();
  }

  private long scratchBytes() {
    return problem.isDense() && estimate.columnBlocks() > 1
        ? estimate.stripeRows() * problem.columns() * problem.entryBytes()
        : 0;
  }

  private long bytesToRead() {
    return Math.round(
        measuring.bytesRead() + estimate.factorBytesRead() + (double) estimate.partialBytes());
  }

  /** How many entries pass a threshold cannot be known beforehand. */
  private long bytesToWrite() {
    if (problem.result() instanceof SelectedResult selected) {
      long rowEntries = Math.min(selected.selection().topK(), problem.columns());
      return estimate.partialBytes()
          + problem.rows() * (Long.BYTES + rowEntries * (Integer.BYTES + problem.entryBytes()));
    }
    return estimate.partialBytes() + ((DenseResult) problem.result()).bytes();
  }

  private record NothingToCompute() implements Method {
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
