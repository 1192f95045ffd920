package io.evenkeel.matrix.write;

import io.evenkeel.formats.matrix.SparseMatrix;
import io.evenkeel.formats.spi.Encoder;
import io.evenkeel.formats.spi.OutputFormat;
import io.evenkeel.matrix.graph.Estimate;
import io.evenkeel.matrix.graph.MatrixHandle;
import io.evenkeel.matrix.graph.Operator;
import io.evenkeel.matrix.graph.Plan;
import io.evenkeel.matrix.graph.PlanContext;
import java.util.List;
import java.util.Map;

/** Lists the entries of a sparse matrix, by their ids where the format can hold those. */
record WriteEntriesOperator(
    Operator<MatrixHandle> input,
    String name,
    OutputFormat format,
    EntryColumns columns,
    boolean header)
    implements Operator<FooterOperator.Body> {
  private static final double ID_SECONDS = 3e-8;

  @Override
  public List<Operator<?>> inputs() {
    return List.of(input);
  }

  @Override
  public Estimate<FooterOperator.Body> estimate(PlanContext context) {
    long entries = matrix(context).entries();
    return Estimate.formatting(
        new FooterOperator.Body(
            schema(context),
            context.expectedFile(name, Writing.minBytes(entries, format)),
            List.of()),
        (double) entries * Writing.entrySeconds(format, context.directory()));
  }

  @Override
  public Plan<FooterOperator.Body> plan(PlanContext context) {
    SparseMatrix matrix = matrix(context);
    MatrixHandle.Ids ids = context.outputOf(input).ids();
    long idCount =
        (ids.rows() == null ? 0 : matrix.rows()) + (ids.columns() == null ? 0 : matrix.columns());
    return new Plan<>(
        context.divisible(
            "write-" + name,
            "write",
            new WriteEntriesWork(
                matrix, ids.rows(), ids.columns(), schema(context), format, context.directory()),
            matrix.weight(WriteEntriesWork.ROW_WEIGHT),
            (double) idCount * ID_SECONDS,
            Writing.entrySeconds(format, context.directory())),
        results -> new FooterOperator.Body(schema(context), context.fileOf(results), results));
  }

  @Override
  public Map<String, Long> statistics(PlanContext context) {
    return context.isFinished(input) ? Map.of("entries", matrix(context).entries()) : Map.of();
  }

  private SparseMatrix matrix(PlanContext context) {
    return ((MatrixHandle.Sparse) context.outputOf(input)).matrix();
  }

  private Encoder.Schema schema(PlanContext context) {
    MatrixHandle.Ids ids = context.outputOf(input).ids();
    return new Encoder.Schema(
        context.outputOf(input).shape(),
        format.type(),
        matrix(context).entries(),
        new Encoder.Table(
            ids.rows() == null ? null : ids.rows().type(),
            ids.columns() == null ? null : ids.columns().type(),
            columns.ranked() && format.has(Encoder.Trait.IDS),
            columns.names(),
            header));
  }
}
