package io.evenkeel.formats.parquet;

import io.evenkeel.common.Quantities;
import io.evenkeel.common.job.Range;
import io.evenkeel.formats.parquet.page.Leaf;
import io.evenkeel.formats.parquet.page.ParquetException;
import io.evenkeel.formats.parquet.page.ParquetInput;
import io.evenkeel.formats.spi.BatchSink;
import java.io.IOException;

/** The rows of a column of lists, which must all have one length. */
final class VectorRows implements RowCursor {
  /** The numbers in a batch, which stays in the processor's cache. */
  private static final int BATCH_NUMBERS = 1 << 14;

  private final ListReader lists;
  private final int width;
  private final NullPolicy nulls;
  private final BatchSink sink;
  private final NumberBuffer batch;
  private int kept;

  private VectorRows(RowSlice slice, Leaf leaf, Projection projection, BatchSink sink)
      throws IOException {
    this.width = projection.width();
    this.nulls = new NullPolicy(projection.missing());
    this.lists = new ListReader(slice, leaf, width, nulls);
    this.sink = sink;
    this.batch = lists.newBuffer();
  }

  static RowCursor open(
      RowSlice slice, Column.Vectors column, Projection projection, BatchSink sink)
      throws IOException {
    return column instanceof Column.SparkVector spark
        ? new SparkVectorRows(slice, spark, projection, sink)
        : new VectorRows(slice, column.values(), projection, sink);
  }

  /** The length of a file's first vector that is neither null nor empty, or else 0. */
  static int firstLength(ParquetInput file, Footer footer, Column.Vectors column)
      throws IOException {
    for (Footer.Group group : footer.groups()) {
      try (RowSlice slice = new RowSlice(file, group, new Range(0, group.rows()), fraction -> {})) {
        ListReader lists = new ListReader(slice, column.values(), 0, NullPolicy.AS_NAN);
        NumberReader sizes =
            column instanceof Column.SparkVector spark
                ? new NumberReader(slice, spark.size(), NullPolicy.AS_NAN)
                : null;
        NumberBuffer list = lists.newBuffer();
        for (long row = 0; row < group.rows(); row++) {
          int length = Math.max(lists.append(list), sizes == null ? 0 : (int) sizes.next());
          if (length > 0) {
            return length;
          }
        }
      }
    }
    return 0;
  }

  /** The fault of a vector that is neither null nor of the right length. */
  static ParquetException ragged(long length, int width) {
    return new ParquetException(
        "the vector has %s, but the first has %s. Give all the same length, or filter this row out."
            .formatted(Quantities.count(length, "number"), Quantities.number(width)));
  }

  @Override
  public boolean next() throws IOException {
    batch.resize(kept);
    int length = lists.append(batch);
    try {
      if (length <= 0) {
        batch.repeat(
            nulls.standIn(length == 0 ? "the vector is empty" : "the vector is null"), width);
      } else if (length != width) {
        throw ragged(length, width);
      }
    } catch (ParquetException e) {
      throw lists.located(e);
    }
    return !nulls.dropsRows() || (length == width && !lists.hadNull());
  }

  @Override
  public void keep(long row, byte[][] ids) throws IOException {
    kept += width;
    if (kept >= BATCH_NUMBERS) {
      flush();
    }
  }

  @Override
  public void flush() throws IOException {
    batch.resize(kept);
    sink.values(batch.view(), batch.type());
    kept = 0;
  }
}
