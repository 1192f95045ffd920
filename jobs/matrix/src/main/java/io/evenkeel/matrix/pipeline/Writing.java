package io.evenkeel.matrix.pipeline;

import io.evenkeel.common.files.PartedFile;
import io.evenkeel.common.files.RangeReader;
import io.evenkeel.common.job.Work;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.formats.matrix.SparseMatrix;
import io.evenkeel.formats.matrix.StoredType;
import io.evenkeel.formats.text.Notation;
import io.evenkeel.formats.text.OutputFormat;
import io.evenkeel.formats.text.RowIds;
import io.evenkeel.formats.text.StoredArray;
import io.evenkeel.matrix.cost.StandardWorker;
import io.evenkeel.matrix.work.FormatWork;
import java.net.URI;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The steps from a matrix in binary to another order, type or format. */
final class Writing {
  private static final double BINARY_ENTRY_SECONDS = 3e-9;
  private static final double TEXT_ENTRY_SECONDS = 8e-8;
  private static final double GZIP_BYTE_SECONDS = 1.2e-8;
  private static final double TEXT_ENTRY_BYTES = 20;
  private static final double ID_SECONDS = 3e-8;

  private final Pipeline pipeline;
  private final String name;

  /** {@code name} tells its stages from those of another matrix. */
  Writing(Pipeline pipeline, String name) {
    this.pipeline = pipeline;
    this.name = name;
  }

  /** What writing one entry is expected to cost. */
  static double entrySeconds(OutputFormat format, URI directory) {
    boolean binary = format.notation() == Notation.NPY;
    double bytes = binary ? format.type().bytes() : TEXT_ENTRY_BYTES;
    return (binary ? BINARY_ENTRY_SECONDS : TEXT_ENTRY_SECONDS)
        + (format.gzipped() ? bytes * GZIP_BYTE_SECONDS : 0)
        + StandardWorker.writeSeconds(directory, bytes);
  }

  /** The least that all of a matrix's entries take in a format. */
  static long leastBytes(Shape shape, OutputFormat format) {
    int each = format.notation() == Notation.NPY ? format.type().bytes() : "0.0,".length();
    return format.gzipped() ? 0 : shape.entries() * each;
  }

  /** Makes a dense matrix the job's result. */
  void deliver(StoredArray array, Shape shape, OutputFormat format) {
    pipeline.expect(format, shape);
    Consumer<PartedFile> finish = body -> pipeline.finish(format.denseHeader(shape), body);
    if (array.file() instanceof PartedFile parts
        && format.writesBinary()
        && array.equals(StoredArray.bare(parts, format.type(), shape, StoredArray.Order.ROWS))) {
      finish.accept(parts);
    } else if (format.notation() != Notation.MARKET) {
      write(array, format, finish);
    } else if (array.order() == StoredArray.Order.SYMMETRIC
        || array.order() == StoredArray.Order.SKEW) {
      new Writing(pipeline, name + "-square")
          .rewrite(array, format.type(), square -> deliver(square, shape, format));
    } else {
      // Matrix Market lists an array by columns.
      write(array.transposed(), format, finish);
    }
  }

  /** Makes a sparse matrix the job's result, with all its zeros. */
  void deliverExpanded(SparseMatrix matrix, OutputFormat format) {
    Shape shape = Shape.of(matrix.rows(), matrix.columns());
    pipeline.expect(format, shape);
    Work work = new FormatWork.Expand(matrix, format, pipeline.directory());
    run(work, shape.entries(), 1, format, body -> pipeline.finish(format.denseHeader(shape), body));
  }

  /** Makes the list of a sparse matrix's entries the job's result. */
  void deliverEntries(
      SparseMatrix matrix,
      @Nullable RowIds rowIds,
      @Nullable RowIds columnIds,
      OutputFormat format) {
    pipeline.note("entries", matrix.entries());
    Work work =
        new FormatWork.WriteEntries(matrix, rowIds, columnIds, format, pipeline.directory());
    long ids = (rowIds == null ? 0 : matrix.rows()) + (columnIds == null ? 0 : matrix.columns());
    pipeline.collect(
        pipeline.divisible(
            "write-" + name,
            "write",
            work,
            matrix.entries() == 0 ? 0 : matrix.weight(1),
            (double) ids * ID_SECONDS,
            entrySeconds(format, pipeline.directory())),
        results -> pipeline.finish(format.sparseHeader(matrix), pipeline.fileOf(results)));
  }

  /**
   * Makes a working copy in a type that kernels take, by columns if it is so now, or else by rows.
   */
  void rewrite(StoredArray array, ElementType type, Consumer<StoredArray> then) {
    boolean byColumns = array.order() == StoredArray.Order.COLUMNS;
    Shape shape = Shape.of(array.rows(), array.columns());
    StoredArray.Order order = byColumns ? StoredArray.Order.COLUMNS : StoredArray.Order.ROWS;
    write(
        byColumns ? array.transposed() : array,
        OutputFormat.binary(type),
        body -> then.accept(StoredArray.bare(body, type, shape, order)));
  }

  private void write(StoredArray array, OutputFormat format, Consumer<PartedFile> then) {
    if (needsSlabs(array)) {
      cutSlabs(array, format.type(), slabs -> write(slabs, format, then));
      return;
    }
    // A part of a row would take as many reads as a whole block of rows.
    boolean byRows =
        array.order() != StoredArray.Order.ROWS && array.columns() <= FormatWork.BLOCK_ENTRIES;
    long unit = byRows ? Math.max(1, array.columns()) : 1;
    Work work = new FormatWork.WriteArray(array, unit, format, pipeline.directory());
    run(work, array.entries() / unit, unit, format, then);
  }

  /** Whether a block of rows would be gathered from more and shorter reads than two passes cost. */
  private static boolean needsSlabs(StoredArray array) {
    return array.order() == StoredArray.Order.COLUMNS
        && array.entries() > FormatWork.BLOCK_ENTRIES
        && array.rows() <= FormatWork.BLOCK_ENTRIES / 2
        && FormatWork.BLOCK_ENTRIES / array.columns() * array.type().bytes()
            < RangeReader.cheapGapBytes(array.file().path());
  }

  private void cutSlabs(StoredArray array, ElementType type, Consumer<StoredArray> then) {
    int width = (int) (FormatWork.BLOCK_ENTRIES / array.rows());
    pipeline.collect(
        pipeline.divisible(
            "slabs-" + name,
            "write",
            new FormatWork.CutSlabs(array, width, type, pipeline.directory()),
            -Math.floorDiv(-array.columns(), width),
            0,
            FormatWork.BLOCK_ENTRIES
                * entrySeconds(OutputFormat.binary(type), pipeline.directory())),
        results ->
            then.accept(
                new StoredArray(
                    pipeline.fileOf(results),
                    0,
                    StoredType.of(type),
                    false,
                    array.rows(),
                    array.columns(),
                    StoredArray.Order.SLABS,
                    width)));
  }

  private void run(
      Work work, long units, long unitEntries, OutputFormat format, Consumer<PartedFile> then) {
    double unitSeconds = (double) unitEntries * entrySeconds(format, pipeline.directory());
    pipeline.collect(
        pipeline.divisible("write-" + name, "write", work, units, 0, unitSeconds),
        results -> then.accept(pipeline.fileOf(results)));
  }
}
