package io.evenkeel.matrix.write;

import io.evenkeel.common.Quantities;
import io.evenkeel.formats.matrix.RowIds;
import io.evenkeel.formats.spi.Encoder;
import io.evenkeel.formats.spi.OutputFormat;
import io.evenkeel.matrix.graph.Estimate;
import io.evenkeel.matrix.graph.MatrixHandle;
import io.evenkeel.matrix.graph.Operator;
import io.evenkeel.matrix.graph.OperatorOutput;
import io.evenkeel.matrix.graph.Plan;
import io.evenkeel.matrix.graph.PlanContext;
import io.evenkeel.matrix.graph.StandardCosts;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Names the columns of a dense output. Text has a header only if there are ids or the user gives
 * names, so that a bare matrix stays bare.
 */
record HeaderOperator(
    Operator<MatrixHandle> input,
    String name,
    OutputFormat format,
    DenseColumns columns,
    OutputNames chosen)
    implements Operator<HeaderOperator.Header> {
  /**
   * The most bytes of ids in a header, which passes through the master's memory and its journal.
   */
  private static final int MAX_ID_BYTES = 1 << 20;

  /** {@code hasColumnIds} tells whether the names are the ids of the matrix's columns. */
  record Header(Encoder.Table table, boolean hasColumnIds) implements OperatorOutput {
    @Override
    public Stream<String> workingFiles() {
      return Stream.empty();
    }
  }

  @Override
  public List<Operator<?>> inputs() {
    return List.of(input);
  }

  /** Refuses the wrong number of names before any work is done, if it can. */
  @Override
  public Estimate<Header> estimate(PlanContext context) {
    if (format.has(Encoder.Trait.VECTORS)
        || (columns.countIsKnown() && !chosen.names().isEmpty())) {
      return Estimate.free(header(context.outputOf(input), List.of()));
    }
    return Estimate.free(new Header(Encoder.Table.NONE, false));
  }

  @Override
  public Plan<Header> plan(PlanContext context) {
    MatrixHandle matrix = context.outputOf(input);
    RowIds ids = matrix.ids().columns();
    if (ids == null || !namesEachColumn() || ids.bytes() > MAX_ID_BYTES) {
      return Plan.noTasks(header(matrix, List.of()));
    }
    return new Plan<>(
        context.unitByUnit(
            "header-" + name, "write", new HeaderWork(ids), 1, StandardCosts.ATTEMPT_SECONDS),
        results ->
            header(
                matrix,
                results.get(0).result().detail(HeaderWork.Names.KEY).orElseThrow().names()));
  }

  @Override
  public List<String> warnings(PlanContext context) {
    RowIds ids = context.outputOf(input).ids().columns();
    if (ids == null || ids.count() == 0 || context.outputOf(this).hasColumnIds()) {
      return List.of();
    }
    if (format.has(Encoder.Trait.VECTORS)) {
      return List.of(
          "The ids of the columns are not kept, because each row is written as one vector. A .csv"
              + " or .tsv file would have them as its header.");
    }
    return namesEachColumn()
        ? List.of(
            "The ids of the columns are not kept, because a header takes only %s of ids, in UTF-8. A list of entries, as from --top-k or --min-value, would have them."
                .formatted(Quantities.bytes(MAX_ID_BYTES)))
        : List.of();
  }

  private boolean namesEachColumn() {
    return format.has(Encoder.Trait.IDS)
        && !format.has(Encoder.Trait.VECTORS)
        && chosen.header()
        && chosen.names().isEmpty();
  }

  private Header header(MatrixHandle matrix, List<String> columnIds) {
    if (!format.has(Encoder.Trait.IDS)) {
      return new Header(Encoder.Table.NONE, false);
    }
    RowIds rows = matrix.ids().rows();
    List<String> names =
        format.has(Encoder.Trait.VECTORS)
            ? chosen.or(List.of("id", "features"))
            : textNames(rows, matrix.shape().columns(), columnIds);
    return new Header(
        new Encoder.Table(rows == null ? null : rows.type(), null, false, names, chosen.header()),
        !columnIds.isEmpty());
  }

  private List<String> textNames(@Nullable RowIds rows, long count, List<String> columnIds) {
    if (!chosen.names().isEmpty()) {
      chosen.checkCount(
          count + (rows == null ? 0 : 1),
          (rows == null ? "" : "the id and ") + Quantities.count(count, "number"));
      return chosen.names();
    }
    if (rows == null || !chosen.header()) {
      return columnIds;
    }
    List<String> data = columnIds.isEmpty() ? columns.names() : columnIds;
    String id = rows.column().name();
    return Stream.concat(
            Stream.of(id.isEmpty() ? "id" : id),
            data.size() == count
                ? data.stream()
                : LongStream.range(0, count).mapToObj(column -> "c" + column))
        .toList();
  }
}
