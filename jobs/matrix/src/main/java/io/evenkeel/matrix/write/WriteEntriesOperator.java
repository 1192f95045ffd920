package io.evenkeel.matrix.write;

import io.evenkeel.formats.matrix.SparseMatrix;
import io.evenkeel.formats.text.OutputFormat;
import io.evenkeel.matrix.graph.Estimate;
import io.evenkeel.matrix.graph.MatrixHandle;
import io.evenkeel.matrix.graph.Operator;
import io.evenkeel.matrix.graph.Plan;
import io.evenkeel.matrix.graph.PlanContext;
import io.evenkeel.matrix.graph.ResultFile;
import io.evenkeel.matrix.work.FormatWork;
import java.util.List;
import java.util.Map;

/** Lists the entries of a sparse matrix, by their ids where the format can hold those. */
record WriteEntriesOperator(Operator<MatrixHandle> input, String name, OutputFormat format)
    implements Operator<ResultFile> {
  private static final double ID_SECONDS = 3e-8;

  @Override
  public List<Operator<?>> inputs() {
    return List.of(input);
  }

  @Override
  public Estimate<ResultFile> estimate(PlanContext context) {
    long entries = matrix(context).entries();
    return Estimate.formatting(
        new ResultFile(new byte[0], context.expectedFile(name, Writing.minBytes(entries, format))),
        (double) entries * Writing.entrySeconds(format, context.directory()));
  }

  @Override
  public Plan<ResultFile> plan(PlanContext context) {
    SparseMatrix matrix = matrix(context);
    MatrixHandle.Ids ids =
        format.notation().isTable() ? context.outputOf(input).ids() : MatrixHandle.Ids.NONE;
    long idCount =
        (ids.rows() == null ? 0 : matrix.rows()) + (ids.columns() == null ? 0 : matrix.columns());
    return new Plan<>(
        context.divisible(
            "write-" + name,
            "write",
            new FormatWork.WriteEntries(
                matrix, ids.rows(), ids.columns(), format, context.directory()),
            matrix.entries() == 0 ? 0 : matrix.weight(1),
            (double) idCount * ID_SECONDS,
            Writing.entrySeconds(format, context.directory())),
        results -> new ResultFile(format.sparseHeader(matrix), context.fileOf(results)));
  }

  @Override
  public Map<String, Long> figures(PlanContext context) {
    return context.isFinished(input) ? Map.of("entries", matrix(context).entries()) : Map.of();
  }

  private SparseMatrix matrix(PlanContext context) {
    return ((MatrixHandle.Sparse) context.outputOf(input)).matrix();
  }
}
