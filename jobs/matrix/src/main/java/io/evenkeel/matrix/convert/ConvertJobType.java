package io.evenkeel.matrix.convert;

import io.evenkeel.common.job.TaskType;
import io.evenkeel.formats.spi.OutputFormat;
import io.evenkeel.formats.spi.Source;
import io.evenkeel.matrix.graph.MatrixHandle;
import io.evenkeel.matrix.graph.MatrixJobType;
import io.evenkeel.matrix.graph.Operator;
import io.evenkeel.matrix.graph.PlanContext;
import io.evenkeel.matrix.graph.ResultFile;
import io.evenkeel.matrix.graph.ViewOperator;
import io.evenkeel.matrix.load.Loading;
import io.evenkeel.matrix.write.DenseColumns;
import io.evenkeel.matrix.write.EntryColumns;
import io.evenkeel.matrix.write.Writing;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** {@code convert}. */
public final class ConvertJobType implements MatrixJobType<ConvertRequest> {

  @Override
  public String name() {
    return "convert";
  }

  @Override
  public Class<ConvertRequest> requestClass() {
    return ConvertRequest.class;
  }

  @Override
  public Operator<ResultFile> graph(ConvertRequest request) {
    Source source = request.source();
    OutputFormat format = request.format();
    Operator<MatrixHandle> matrix =
        new ReportShape(Loading.load(source, "in", request.type(), false));

    DenseColumns columns =
        new DenseColumns(source.contents().columnNames(), source.columnsAreKnown());
    return format.lists(source)
        ? Writing.entries(matrix, "out", format, EntryColumns.ENTRIES, request.names())
        : Writing.dense(matrix, "out", format, columns, request.names());
  }

  @Override
  public boolean onlyMovesData() {
    return true;
  }

  @Override
  public List<TaskType<?>> taskTypes() {
    return Stream.concat(Loading.TASK_TYPES.stream(), Writing.TASK_TYPES.stream()).toList();
  }

  /** Puts a matrix's shape in the job's statistics. */
  private record ReportShape(Operator<MatrixHandle> input) implements ViewOperator<MatrixHandle> {
    @Override
    public List<Operator<?>> inputs() {
      return List.of(input);
    }

    @Override
    public MatrixHandle output(PlanContext context) {
      return context.outputOf(input);
    }

    @Override
    public Map<String, Long> statistics(PlanContext context) {
      return output(context).statistics();
    }
  }
}
