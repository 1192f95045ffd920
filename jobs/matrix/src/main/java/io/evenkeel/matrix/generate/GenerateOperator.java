package io.evenkeel.matrix.generate;

import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.Stage;
import io.evenkeel.common.job.Task;
import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.formats.spi.OutputFormat;
import io.evenkeel.matrix.graph.Estimate;
import io.evenkeel.matrix.graph.MatrixHandle;
import io.evenkeel.matrix.graph.Operator;
import io.evenkeel.matrix.graph.Plan;
import io.evenkeel.matrix.graph.PlanContext;
import io.evenkeel.matrix.graph.StandardCosts;
import io.evenkeel.matrix.result.DenseResult;
import java.util.List;
import java.util.Map;

/** Makes a random matrix, in the parts of a file of raw values. */
record GenerateOperator(Shape shape, OutputFormat format, long seed)
    implements Operator<MatrixHandle> {
  private static final double ENTRY_SECONDS = 1.5e-9;
  private static final long MIN_PIECE_BYTES = 1 << 20;
  private static final long MAX_PIECE_BYTES = 256 << 20;

  /** Pieces grow past their usual size to keep a vast matrix to about this many parts. */
  private static final long MAX_PARTS = 4096;

  @Override
  public List<Operator<?>> inputs() {
    return List.of();
  }

  @Override
  public Estimate<MatrixHandle> estimate(PlanContext context) {
    return Estimate.computing(result(context).expectedMatrix(context), tasks(context));
  }

  @Override
  public Plan<MatrixHandle> plan(PlanContext context) {
    return new Plan<>(
        tasks(context), results -> result(context).matrix(results, MatrixHandle.Ids.NONE, context));
  }

  @Override
  public Map<String, Long> statistics(PlanContext context) {
    return context.outputOf(this).statistics();
  }

  private DenseResult result(PlanContext context) {
    return new DenseResult(context.directory(), format, shape);
  }

  private List<Task> tasks(PlanContext context) {
    long entries = shape.entries();
    if (entries == 0) {
      return List.of();
    }
    int size = format.type().bytes();
    long share = -Math.floorDiv(-entries, context.workers());
    long largest = Math.min(share, Math.max(MAX_PIECE_BYTES / size, entries / MAX_PARTS));
    Stage stage =
        new Stage(
            "generate",
            "generate",
            new GenerateWork(seed, result(context)),
            StandardCosts.ATTEMPT_SECONDS,
            ENTRY_SECONDS + StandardCosts.writeSeconds(context.directory(), size),
            Math.max(1, Math.min(largest / 2, MIN_PIECE_BYTES / size)),
            largest,
            true);
    return List.of(new Task(stage, new Range(0, entries)));
  }
}
