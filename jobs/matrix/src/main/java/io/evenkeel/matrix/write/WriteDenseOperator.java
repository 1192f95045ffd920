package io.evenkeel.matrix.write;

import io.evenkeel.common.files.PartedFile;
import io.evenkeel.common.job.Task;
import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.formats.text.Notation;
import io.evenkeel.formats.text.OutputFormat;
import io.evenkeel.formats.text.StoredArray;
import io.evenkeel.matrix.graph.Estimate;
import io.evenkeel.matrix.graph.MatrixHandle;
import io.evenkeel.matrix.graph.Operator;
import io.evenkeel.matrix.graph.Plan;
import io.evenkeel.matrix.graph.PlanContext;
import io.evenkeel.matrix.graph.ResultFile;
import io.evenkeel.matrix.work.FormatWork;
import java.util.List;
import java.util.Optional;

/** Writes every entry of a matrix row by row. For Matrix Market, it is given the transpose. */
record WriteDenseOperator(Operator<MatrixHandle> input, String name, OutputFormat format)
    implements Operator<ResultFile> {
  @Override
  public List<Operator<?>> inputs() {
    return List.of(input);
  }

  @Override
  public Estimate<ResultFile> estimate(PlanContext context) {
    MatrixHandle matrix = context.outputOf(input);
    long entries = matrix.shape().entries();
    return Estimate.formatting(
        result(matrix, context.expectedFile(name, Writing.minBytes(entries, format))),
        partsInFormat(matrix).isPresent()
            ? 0
            : (double) entries * Writing.entrySeconds(format, context.directory()));
  }

  @Override
  public Plan<ResultFile> plan(PlanContext context) {
    MatrixHandle matrix = context.outputOf(input);
    return partsInFormat(matrix)
        .map(parts -> Plan.noTasks(result(matrix, parts)))
        .orElseGet(
            () ->
                new Plan<>(
                    tasks(matrix, context), results -> result(matrix, context.fileOf(results))));
  }

  private List<Task> tasks(MatrixHandle matrix, PlanContext context) {
    if (matrix instanceof MatrixHandle.Dense dense) {
      return Writing.byRows(dense.array(), name, format, context);
    }
    return context.divisible(
        "write-" + name,
        "write",
        new FormatWork.Expand(((MatrixHandle.Sparse) matrix).matrix(), format, context.directory()),
        matrix.shape().entries(),
        0,
        Writing.entrySeconds(format, context.directory()));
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

  private ResultFile result(MatrixHandle matrix, PartedFile body) {
    Shape shape =
        format.notation() == Notation.MARKET ? matrix.shape().transposed() : matrix.shape();
    byte[] header = format.denseHeader(shape);
    return format.writesBinary()
        ? new ResultFile(header, body, header.length + shape.entries() * format.type().bytes())
        : new ResultFile(header, body);
  }
}
