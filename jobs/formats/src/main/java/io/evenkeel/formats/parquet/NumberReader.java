package io.evenkeel.formats.parquet;

import io.evenkeel.formats.parquet.page.ColumnReader;
import io.evenkeel.formats.parquet.page.Leaf;
import io.evenkeel.formats.parquet.page.ParquetException;
import java.io.Closeable;
import java.io.IOException;
import java.util.BitSet;

/** Reads a column that has one number in each row. */
final class NumberReader implements Closeable {
  private final RowSlice slice;
  private final String column;
  private final ColumnReader reader;
  private final NumberType type;
  private final NullPolicy nulls;
  private final NumberBuffer latest;
  private final BitSet unused = new BitSet(0);
  private long done;

  NumberReader(RowSlice slice, Leaf leaf, NullPolicy nulls) throws IOException {
    this.slice = slice;
    this.column = leaf.column();
    this.reader = slice.open(leaf, 1);
    this.type = NumberType.of(leaf).orElseThrow();
    this.nulls = nulls;
    this.latest = newBuffer();
  }

  NumberBuffer newBuffer() {
    return new NumberBuffer(type.computedAs());
  }

  /**
   * Replaces a buffer's numbers with those of the next rows.
   *
   * @param dropped gets the rows to leave out, counting from the start of the slice
   */
  void read(int rows, NumberBuffer into, BitSet dropped) throws IOException {
    into.resize(0);
    try {
      for (long end = done + rows; done < end; ) {
        int run = reader.nextRows((int) (end - done));
        if (reader.runHasValues()) {
          type.append(reader.values(run), run, into);
        } else {
          into.repeat(nulls.standIn("the value is null"), run);
          if (nulls.dropsRows()) {
            dropped.set(Math.toIntExact(done), Math.toIntExact(done + run));
          }
        }
        done += run;
      }
    } catch (ParquetException e) {
      throw e.at(slice.firstRow() + done, column);
    }
  }

  /** The number in the next row, for a caller that drops no rows. */
  double next() throws IOException {
    read(1, latest, unused);
    return latest.get(0);
  }

  @Override
  public void close() throws IOException {
    slice.release(reader);
  }
}
