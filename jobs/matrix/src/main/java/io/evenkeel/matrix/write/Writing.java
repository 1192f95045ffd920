package io.evenkeel.matrix.write;

import io.evenkeel.common.job.Task;
import io.evenkeel.formats.text.Notation;
import io.evenkeel.formats.text.OutputFormat;
import io.evenkeel.formats.text.StoredArray;
import io.evenkeel.matrix.graph.MatrixHandle;
import io.evenkeel.matrix.graph.Operator;
import io.evenkeel.matrix.graph.PlanContext;
import io.evenkeel.matrix.graph.ResultFile;
import io.evenkeel.matrix.graph.StandardWorker;
import io.evenkeel.matrix.work.FormatWork;
import java.net.URI;
import java.util.List;

/** Builds the operators that take a matrix in binary to a file format, and knows their costs. */
public final class Writing {
  private static final double BINARY_ENTRY_SECONDS = 3e-9;
  private static final double TEXT_ENTRY_SECONDS = 8e-8;
  private static final double GZIP_BYTE_SECONDS = 1.2e-8;
  private static final double TEXT_ENTRY_BYTES = 20;

  private Writing() {}

  /** Every entry of a matrix, zeros included. {@code name} tells its stages from any others. */
  public static Operator<ResultFile> dense(
      Operator<MatrixHandle> matrix, String name, OutputFormat format) {
    Operator<MatrixHandle> stored = matrix;
    if (format.notation() == Notation.MARKET) {
      // Matrix Market lists an array by columns.
      stored =
          new RewriteOperator(
                  matrix, name + "-square", format.type(), Writing::isTriangle, List.of())
              .map(square -> ((MatrixHandle.Dense) square).transposed());
    }
    return new WriteDenseOperator(new SlabOperator(stored, name, format.type()), name, format);
  }

  /** The list of a sparse matrix's entries. */
  public static Operator<ResultFile> entries(
      Operator<MatrixHandle> matrix, String name, OutputFormat format) {
    return new WriteEntriesOperator(matrix, name, format);
  }

  /** The space that so many entries are certain to take in a format. */
  public static long minBytes(long entries, OutputFormat format) {
    int each = format.notation() == Notation.NPY ? format.type().bytes() : "0.0,".length();
    return format.gzipped() ? 0 : entries * each;
  }

  /** What writing one entry is expected to cost. */
  static double entrySeconds(OutputFormat format, URI directory) {
    boolean binary = format.notation() == Notation.NPY;
    double bytes = binary ? format.type().bytes() : TEXT_ENTRY_BYTES;
    return (binary ? BINARY_ENTRY_SECONDS : TEXT_ENTRY_SECONDS)
        + (format.gzipped() ? bytes * GZIP_BYTE_SECONDS : 0)
        + StandardWorker.writeSeconds(directory, bytes);
  }

  /** The stage that writes an array row by row. */
  static List<Task> byRows(
      StoredArray array, String name, OutputFormat format, PlanContext context) {
    // A part of a row would take as many reads as a whole block of rows.
    boolean wholeRows =
        array.order() != StoredArray.Order.ROWS && array.columns() <= FormatWork.BLOCK_ENTRIES;
    long unit = wholeRows ? Math.max(1, array.columns()) : 1;
    return context.divisible(
        "write-" + name,
        "write",
        new FormatWork.WriteArray(array, unit, format, context.directory()),
        array.entries() / unit,
        0,
        (double) unit * entrySeconds(format, context.directory()));
  }

  private static boolean isTriangle(StoredArray array) {
    return array.order() == StoredArray.Order.SYMMETRIC || array.order() == StoredArray.Order.SKEW;
  }
}
