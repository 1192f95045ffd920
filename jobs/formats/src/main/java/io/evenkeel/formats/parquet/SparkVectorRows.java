package io.evenkeel.formats.parquet;

import io.evenkeel.formats.parquet.page.ParquetException;
import io.evenkeel.formats.spi.BatchBuilder;
import io.evenkeel.formats.spi.BatchSink;
import java.io.IOException;

/** The rows of a column of Spark ML's vectors, each of which is dense or sparse. */
final class SparkVectorRows implements RowCursor {
  private static final double SPARSE = 0;
  private static final double DENSE = 1;

  private final int width;
  private final boolean asEntries;
  private final NullPolicy nulls;
  private final BatchBuilder batch;
  private final NumberReader types;
  private final NumberReader sizes;
  private final ListReader indexLists;
  private final ListReader valueLists;
  private final NumberBuffer indices;
  private final NumberBuffer values;

  // The latest row has its values at these indices if it is sparse, and the background elsewhere.
  private boolean sparse;
  private double background;

  SparkVectorRows(RowSlice slice, Column.SparkVector column, Projection projection, BatchSink sink)
      throws IOException {
    this.width = projection.width();
    this.asEntries = projection.layout() == Projection.DataKind.SPARSE_VECTORS;
    this.nulls = new NullPolicy(projection.missing());
    this.batch = new BatchBuilder(sink);
    this.types = new NumberReader(slice, column.type(), NullPolicy.AS_NAN);
    this.sizes = new NumberReader(slice, column.size(), NullPolicy.AS_NAN);
    this.indexLists = new ListReader(slice, column.indices(), 0, NullPolicy.AS_NAN);
    this.valueLists = new ListReader(slice, column.values().named(column.name()), 0, nulls);
    this.indices = indexLists.newBuffer();
    this.values = valueLists.newBuffer();
  }

  @Override
  public boolean next() throws IOException {
    double type = types.next();
    double size = sizes.next();
    indices.resize(0);
    values.resize(0);
    indexLists.append(indices);
    valueLists.append(values);
    boolean absent = Double.isNaN(type);
    sparse = type != DENSE;
    try {
      background = absent ? nulls.standIn("the vector is null") : 0;
      if (absent) {
        values.resize(0);
      } else {
        check(type, size);
      }
    } catch (ParquetException e) {
      throw valueLists.located(e);
    }
    return !nulls.dropsRows() || !(absent || valueLists.hadNull());
  }

  @Override
  public void keep(long row, byte[][] ids) throws IOException {
    int column = 0;
    for (int i = 0; i < values.size(); i++) {
      int index = sparse ? (int) indices.get(i) : i;
      fill(row, column, index);
      put(row, index, values.get(i));
      column = index + 1;
    }
    fill(row, column, width);
  }

  @Override
  public void flush() throws IOException {
    batch.flush();
  }

  private void check(double type, double size) throws ParquetException {
    boolean valid =
        type == DENSE || (type == SPARSE && indices.size() == values.size() && size >= 0);
    for (int i = 0; valid && sparse && i < indices.size(); i++) {
      valid = indices.get(i) > (i == 0 ? -1 : indices.get(i - 1)) && indices.get(i) < size;
    }
    if (!valid) {
      throw new ParquetException(
          "this is not a valid vector of Spark ML, whose type is 0 or 1 and whose indices rise and"
              + " lie within its size. Mend the job that wrote it.");
    }
    long length = sparse ? (long) size : values.size();
    if (length != width) {
      throw VectorRows.ragged(length, width);
    }
  }

  private void fill(long row, int from, int to) throws IOException {
    if (!asEntries || background != 0) {
      for (int column = from; column < to; column++) {
        put(row, column, background);
      }
    }
  }

  private void put(long row, int column, double value) throws IOException {
    if (!asEntries) {
      batch.value(value);
    } else if (value != 0) {
      batch.entry(row, column, value);
    }
  }
}
