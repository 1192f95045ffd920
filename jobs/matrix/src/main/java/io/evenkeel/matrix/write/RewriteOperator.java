package io.evenkeel.matrix.write;

import io.evenkeel.formats.io.PartedFile;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.matrix.StoredArray;
import io.evenkeel.formats.spi.Encoder;
import io.evenkeel.formats.spi.OutputFormat;
import io.evenkeel.matrix.graph.Estimate;
import io.evenkeel.matrix.graph.MatrixHandle;
import io.evenkeel.matrix.graph.Operator;
import io.evenkeel.matrix.graph.Plan;
import io.evenkeel.matrix.graph.PlanContext;
import java.util.List;
import java.util.function.Predicate;

/**
 * Copies a dense matrix into a type that kernels take: by columns if it is stored so, or else by
 * rows.
 *
 * @param needed which arrays to copy. Any other matrix passes through
 * @param lines what {@code --dry-run} says of a copy
 */
public record RewriteOperator(
    Operator<MatrixHandle> input,
    String name,
    ElementType type,
    Predicate<StoredArray> needed,
    List<String> lines)
    implements Operator<MatrixHandle> {
  @Override
  public List<Operator<?>> inputs() {
    return List.of(input);
  }

  @Override
  public Estimate<MatrixHandle> estimate(PlanContext context) {
    MatrixHandle matrix = context.outputOf(input);
    if (!(matrix instanceof MatrixHandle.Dense dense && needed.test(dense.array()))) {
      return Estimate.free(matrix);
    }
    long entries = dense.array().entries();
    return Estimate.formatting(
        copy(dense, context.expectedFile(name, entries * type.bytes())),
        (double) entries * Writing.entrySeconds(OutputFormat.binary(type), context.directory()),
        lines.toArray(String[]::new));
  }

  @Override
  public Plan<MatrixHandle> plan(PlanContext context) {
    MatrixHandle matrix = context.outputOf(input);
    if (!(matrix instanceof MatrixHandle.Dense dense && needed.test(dense.array()))) {
      return Plan.noTasks(matrix);
    }
    StoredArray stored = isByColumns(dense) ? dense.array().transposed() : dense.array();
    return new Plan<>(
        Writing.byRows(stored, Encoder.Table.NONE, null, name, OutputFormat.binary(type), context),
        results -> copy(dense, context.fileOf(results)));
  }

  private MatrixHandle copy(MatrixHandle.Dense dense, PartedFile file) {
    StoredArray.Order order =
        isByColumns(dense) ? StoredArray.Order.COLUMNS : StoredArray.Order.ROWS;
    return dense.storedAs(StoredArray.bare(file, type, dense.shape(), order));
  }

  private static boolean isByColumns(MatrixHandle.Dense dense) {
    return dense.array().order() == StoredArray.Order.COLUMNS;
  }
}
