package io.evenkeel.matrix.write;

import static java.util.Objects.requireNonNull;

import io.evenkeel.common.job.Task;
import io.evenkeel.common.job.TaskType;
import io.evenkeel.formats.matrix.RowIds;
import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.formats.matrix.StoredArray;
import io.evenkeel.formats.spi.Encoder;
import io.evenkeel.formats.spi.OutputFormat;
import io.evenkeel.matrix.graph.MatrixHandle;
import io.evenkeel.matrix.graph.Operator;
import io.evenkeel.matrix.graph.PlanContext;
import io.evenkeel.matrix.graph.ResultFile;
import io.evenkeel.matrix.graph.StandardCosts;
import io.evenkeel.matrix.result.NonFiniteCounter;
import java.net.URI;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Builds the operators that take a matrix in binary to a file format, and knows their costs. */
public final class Writing {
  public static final List<TaskType<?>> TASK_TYPES =
      List.of(
          new TaskType<>("slabs", TransposeSlabsWork.class, TransposeSlabsWork::run),
          new TaskType<>("writeArray", WriteArrayWork.class, WriteArrayWork::run),
          new TaskType<>("expand", ExpandWork.class, ExpandWork::run),
          new TaskType<>("writeEntries", WriteEntriesWork.class, WriteEntriesWork::run),
          new TaskType<>("header", HeaderWork.class, HeaderWork::run));

  private static final double GZIP_BYTE_SECONDS = 1.2e-8;

  private Writing() {}

  /** Every entry of a matrix, zeros included. {@code name} tells its stages from any others. */
  public static Operator<ResultFile> dense(
      Operator<MatrixHandle> matrix,
      String name,
      OutputFormat format,
      DenseColumns columns,
      OutputNames names) {
    Operator<MatrixHandle> stored = new DropIdsOperator(matrix, format);
    if (format.has(Encoder.Trait.COLUMN_MAJOR)) {

      stored =
          new RewriteOperator(
                  stored,
                  name + "-square",
                  format.type(),
                  array -> array.order().isTriangle(),
                  List.of())
              .map(square -> ((MatrixHandle.Dense) square).transposed());
    }
    stored = new TransposeSlabsOperator(stored, name, format.type());
    Operator<HeaderOperator.Header> header =
        new HeaderOperator(stored, name, format, columns, names);
    return new FooterOperator(new WriteDenseOperator(stored, header, name, format), name, format);
  }

  /** The list of a sparse matrix's entries. */
  public static Operator<ResultFile> entries(
      Operator<MatrixHandle> matrix,
      String name,
      OutputFormat format,
      EntryColumns columns,
      OutputNames names) {
    return new FooterOperator(list(matrix, name, format, columns, names), name, format);
  }

  /** The same for a matrix that the job has computed, with a warning of NaNs and infinities. */
  public static Operator<ResultFile> computedEntries(
      Operator<MatrixHandle> matrix,
      String name,
      OutputFormat format,
      EntryColumns columns,
      OutputNames names) {
    Operator<FooterOperator.Body> list = list(matrix, name, format, columns, names);
    Operator<FooterOperator.Body> checked =
        list.warningOf(
            list,
            body ->
                NonFiniteCounter.warnings(
                    NonFiniteCounter.total(body.results()),
                    requireNonNull(body.schema().entries()),
                    format.type()));
    return new FooterOperator(checked, name, format);
  }

  /** The space that so many entries are certain to take in a format. */
  public static long minBytes(long entries, OutputFormat format) {
    int each = format.encoder().cost(format.type()).minBytes();
    return format.gzipped() ? 0 : entries * each;
  }

  /** What writing one entry is expected to cost. */
  static double entrySeconds(OutputFormat format, URI directory) {
    Encoder.Cost cost = format.encoder().cost(format.type());
    double bytes = cost.usualBytes();
    return cost.cpuSeconds()
        + (format.gzipped() ? bytes * GZIP_BYTE_SECONDS : 0)
        + StandardCosts.writeSeconds(directory, bytes);
  }

  /** The stage that writes an array row by row. */
  static List<Task> byRows(
      StoredArray array,
      Encoder.Table table,
      @Nullable RowIds rowIds,
      String name,
      OutputFormat format,
      PlanContext context) {
    // A part of a row would take as many reads as a whole block of rows.
    boolean wholeRows =
        array.order() != StoredArray.Order.ROWS && array.columns() <= WriteArrayWork.BLOCK_ENTRIES;
    DensePart part =
        DensePart.of(
            Shape.of(array.rows(), array.columns()),
            table,
            rowIds,
            wholeRows,
            format,
            context.directory());
    return part.tasks(name, new WriteArrayWork(array, part), context);
  }

  private static Operator<FooterOperator.Body> list(
      Operator<MatrixHandle> matrix,
      String name,
      OutputFormat format,
      EntryColumns columns,
      OutputNames names) {
    EntryColumns named = new EntryColumns(names.or(columns.names()), columns.ranked());
    return new WriteEntriesOperator(
        new DropIdsOperator(matrix, format), name, format, named, names.header());
  }
}
