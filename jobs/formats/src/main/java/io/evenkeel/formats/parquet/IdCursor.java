package io.evenkeel.formats.parquet;

import io.evenkeel.formats.matrix.IdType;
import io.evenkeel.formats.parquet.page.ColumnReader;
import io.evenkeel.formats.parquet.page.Leaf;
import io.evenkeel.formats.parquet.page.ParquetException;
import io.evenkeel.formats.spi.TableOptions;
import java.io.IOException;
import java.util.PrimitiveIterator;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The ids of a slice's rows, in order. */
interface IdCursor {
  /** Null for a row that has no id and is to be dropped. */
  byte @Nullable [] next() throws IOException;

  static IdCursor open(RowSlice slice, Column column, TableOptions.Missing missing)
      throws IOException {
    if (column instanceof Column.Counter counter) {
      PrimitiveIterator.OfLong ids =
          LongStream.iterate(
                  counter.start() + slice.firstRow() * counter.step(), id -> id + counter.step())
              .iterator();
      return () -> IdType.bytesOf(ids.nextLong());
    }
    return new Stored(slice, column.leaves().get(0), missing);
  }

  /** Those in a column of the file. */
  final class Stored implements IdCursor {
    private final String column;
    private final ColumnReader reader;
    private final IdCodec codec;
    private final TableOptions.Missing missing;
    private long row;

    private Stored(RowSlice slice, Leaf leaf, TableOptions.Missing missing) throws IOException {
      this.column = leaf.column();
      this.reader = slice.open(leaf, 1);
      this.codec = new IdCodec(leaf.element());
      this.missing = missing;
      this.row = slice.firstRow() - 1;
    }

    @Override
    public byte @Nullable [] next() throws IOException {
      row++;
      try {
        reader.nextRows(1);
        if (reader.runHasValues()) {
          return codec.decode(reader.values(1));
        }
        if (missing == TableOptions.Missing.DROP) {
          return null;
        }
        throw new ParquetException("the id is null. To leave such rows out, add --missing drop.");
      } catch (ParquetException e) {
        throw e.at(row, column);
      }
    }
  }
}
