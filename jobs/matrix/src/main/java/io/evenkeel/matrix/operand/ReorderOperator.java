package io.evenkeel.matrix.operand;

import io.evenkeel.common.job.Stage;
import io.evenkeel.common.job.Task;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.formats.matrix.SparseMatrix;
import io.evenkeel.formats.spi.OutputFormat;
import io.evenkeel.matrix.algorithm.ProductSpec;
import io.evenkeel.matrix.factor.Factor;
import io.evenkeel.matrix.factor.Scaling;
import io.evenkeel.matrix.factor.SparseFactor;
import io.evenkeel.matrix.graph.Estimate;
import io.evenkeel.matrix.graph.MatrixHandle;
import io.evenkeel.matrix.graph.Operator;
import io.evenkeel.matrix.graph.Plan;
import io.evenkeel.matrix.graph.PlanContext;
import io.evenkeel.matrix.join.IdMatches;
import io.evenkeel.matrix.join.Overlap;
import io.evenkeel.matrix.product.ProductPlan;
import java.util.List;
import java.util.function.Predicate;

/**
 * Moves a matrix's rows or columns to where a join has placed their ids. That is a product with the
 * join's matrix of ones, so it works at any size. Each value arrives unchanged, unless ids repeat
 * and their values are summed, and an id that the matrix lacks gets zeros.
 *
 * @param matches new rows by old ones, or old columns by new ones
 * @param needed by how the lists compare. Otherwise the matrix passes through
 */
record ReorderOperator(
    Operator<MatrixHandle> input,
    Operand operand,
    Operator<IdMatches> matches,
    Operator<Overlap> overlap,
    Predicate<Overlap> needed,
    ElementType type)
    implements Operator<MatrixHandle> {
  @Override
  public List<Operator<?>> inputs() {
    return List.of(input, matches, overlap);
  }

  @Override
  public Estimate<MatrixHandle> estimate(PlanContext context) {
    MatrixHandle matrix = context.outputOf(input);
    return Estimate.free(
        needed.test(context.outputOf(overlap)) ? matrix.expectedAs(shape(context)) : matrix);
  }

  @Override
  public Plan<MatrixHandle> plan(PlanContext context) {
    MatrixHandle matrix = context.outputOf(input);
    if (!needed.test(context.outputOf(overlap))) {
      return Plan.noTasks(matrix);
    }
    Factor ones = new SparseFactor(context.outputOf(matches).matrix());
    Factor old = Factor.of(matrix);
    boolean rows = operand.innerIsLoadedRows();
    MatrixHandle.Ids ids =
        new MatrixHandle.Ids(
            rows ? null : matrix.ids().rows(), rows ? matrix.ids().columns() : null);
    ProductSpec spec =
        new ProductSpec(
            rows ? ones : old,
            rows ? old : ones,
            OutputFormat.intermediate(type),
            shape(context),
            false,
            matrix instanceof MatrixHandle.Sparse,
            ids);
    ProductPlan product =
        ProductPlan.of(spec, context.shape(), context.workers(), context.directory());
    return new Plan<>(
        product.tasks(Scaling.NONE).stream().map(this::renamed).toList(),
        results -> product.matrix(results, context));
  }

  private Shape shape(PlanContext context) {
    SparseMatrix ones = context.outputOf(matches).matrix();
    return operand.withInnerLength(
        context.outputOf(input).shape(),
        operand.innerIsLoadedRows() ? ones.rows() : ones.columns());
  }

  /** The job's own product has the stage's usual name. */
  private Task renamed(Task task) {
    Stage old = task.stage();
    return new Task(
        new Stage(
            "reorder-" + operand.name() + "-" + old.name(),
            old.type(),
            old.work(),
            old.pieceSeconds(),
            old.unitSeconds(),
            old.smallestPiece(),
            old.largestPiece(),
            old.repeatable()),
        task.range());
  }
}
