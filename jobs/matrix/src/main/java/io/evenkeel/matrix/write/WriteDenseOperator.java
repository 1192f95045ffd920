package io.evenkeel.matrix.write;

import io.evenkeel.common.job.AcceptedResult;
import io.evenkeel.common.job.Task;
import io.evenkeel.formats.io.PartedFile;
import io.evenkeel.formats.matrix.RowIds;
import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.formats.matrix.StoredArray;
import io.evenkeel.formats.spi.Encoder;
import io.evenkeel.formats.spi.OutputFormat;
import io.evenkeel.matrix.graph.Estimate;
import io.evenkeel.matrix.graph.MatrixHandle;
import io.evenkeel.matrix.graph.Operator;
import io.evenkeel.matrix.graph.Plan;
import io.evenkeel.matrix.graph.PlanContext;
import java.util.List;
import java.util.Optional;

/** Writes every entry of a matrix row by row. A column-major format is given the transpose. */
record WriteDenseOperator(
    Operator<MatrixHandle> input,
    Operator<HeaderOperator.Header> header,
    String name,
    OutputFormat format)
    implements Operator<FooterOperator.Body> {
  @Override
  public List<Operator<?>> inputs() {
    return List.of(input, header);
  }

  @Override
  public Estimate<FooterOperator.Body> estimate(PlanContext context) {
    MatrixHandle matrix = context.outputOf(input);
    long entries = matrix.shape().entries();
    return Estimate.formatting(
        body(context, context.expectedFile(name, Writing.minBytes(entries, format)), List.of()),
        partsInFormat(matrix).isPresent()
            ? 0
            : (double) entries * Writing.entrySeconds(format, context.directory()));
  }

  @Override
  public Plan<FooterOperator.Body> plan(PlanContext context) {
    MatrixHandle matrix = context.outputOf(input);
    return partsInFormat(matrix)
        .map(parts -> Plan.noTasks(body(context, parts, List.of())))
        .orElseGet(
            () ->
                new Plan<>(
                    tasks(matrix, context),
                    results -> body(context, context.fileOf(results), results)));
  }

  private List<Task> tasks(MatrixHandle matrix, PlanContext context) {
    Encoder.Table table = context.outputOf(header).table();
    RowIds rowIds = matrix.ids().rows();
    if (matrix instanceof MatrixHandle.Dense dense) {
      return Writing.byRows(dense.array(), table, rowIds, name, format, context);
    }
    DensePart part =
        DensePart.of(matrix.shape(), table, rowIds, false, format, context.directory());
    return part.tasks(name, new ExpandWork(((MatrixHandle.Sparse) matrix).matrix(), part), context);
  }

  /** The matrix's working file, if that is already what follows the header. */
  private Optional<PartedFile> partsInFormat(MatrixHandle matrix) {
    return format.writesBinary()
            && matrix instanceof MatrixHandle.Dense dense
            && dense.array().file() instanceof PartedFile parts
            && dense
                .array()
                .equals(
                    StoredArray.bare(parts, format.type(), dense.shape(), StoredArray.Order.ROWS))
        ? Optional.of(parts)
        : Optional.empty();
  }

  private FooterOperator.Body body(
      PlanContext context, PartedFile file, List<AcceptedResult> results) {
    MatrixHandle matrix = context.outputOf(input);
    Shape shape =
        format.has(Encoder.Trait.COLUMN_MAJOR) ? matrix.shape().transposed() : matrix.shape();
    return new FooterOperator.Body(
        new Encoder.Schema(shape, format.type(), null, context.outputOf(header).table()),
        file,
        results);
  }
}
