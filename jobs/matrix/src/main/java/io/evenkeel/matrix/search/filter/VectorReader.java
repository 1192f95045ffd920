package io.evenkeel.matrix.search.filter;

import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.job.Range;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.matrix.SparseReader;
import io.evenkeel.matrix.factor.DenseFactor;
import io.evenkeel.matrix.factor.Factor;
import io.evenkeel.matrix.factor.FactorReader;
import io.evenkeel.matrix.factor.Scaling;
import io.evenkeel.matrix.factor.SparseFactor;
import io.evenkeel.matrix.kernel.Block;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Reads a table's rows as dense vectors or as entries, whichever way it is stored. */
public abstract class VectorReader implements Closeable {
  /** Takes the nonzero entries of rows, in order. */
  interface EntrySink {
    /** Returns false if it has no room, which ends the reading. */
    boolean add(int column, double value);

    void endRow();
  }

  /** {@code onRead} is run between requests, and may throw to stop the reading. */
  public static VectorReader open(
      FileSystems fileSystems, Factor table, ElementType type, Runnable onRead) throws IOException {
    return table instanceof SparseFactor sparse
        ? new OfSparse(new SparseReader(fileSystems, sparse.matrix()), type)
        : new OfDense(
            FactorReader.ofA(fileSystems, (DenseFactor) table, Scaling.NONE),
            (DenseFactor) table,
            type,
            onRead);
  }

  /** The order in which a block is quickest to fill. */
  abstract boolean rowMajor();

  /** Fills a packed block from this corner of the table. */
  abstract void read(long firstRow, int firstColumn, Block into) throws IOException;

  abstract void read(Range rows, EntrySink sink) throws IOException;

  public abstract long bytesRead();

  private static final class OfDense extends VectorReader {
    private static final int STAGED_ENTRIES = 1 << 18;

    private final FactorReader reader;
    private final int columns;
    private final boolean rowMajor;
    private final ElementType type;
    private final Runnable onRead;

    OfDense(FactorReader reader, DenseFactor table, ElementType type, Runnable onRead) {
      this.reader = reader;
      this.columns = (int) table.columns();
      this.rowMajor = table.rowMajor();
      this.type = type;
      this.onRead = onRead;
    }

    @Override
    boolean rowMajor() {
      return rowMajor;
    }

    @Override
    void read(long firstRow, int firstColumn, Block into) throws IOException {
      reader.read(firstRow, firstColumn, into, share -> onRead.run());
    }

    @Override
    void read(Range rows, EntrySink sink) throws IOException {
      int width = Math.max(1, Math.min(columns, STAGED_ENTRIES));
      int height = (int) Math.min(rows.length(), STAGED_ENTRIES / width);
      ByteBuffer staging =
          ByteBuffer.allocate(height * width * type.bytes()).order(ByteOrder.LITTLE_ENDIAN);
      for (long top = rows.from(); top < rows.to(); top += height) {
        int count = (int) Math.min(height, rows.to() - top);
        for (int left = 0; left < columns; left += width) {
          Block block = Block.packed(staging, type, count, Math.min(width, columns - left), true);
          reader.read(top, left, block, share -> onRead.run());
          if (!list(block, left, sink)) {
            return;
          }
        }
        for (int row = 0; columns == 0 && row < count; row++) {
          sink.endRow();
        }
      }
    }

    private boolean list(Block block, int left, EntrySink sink) {
      for (int row = 0; row < block.rows(); row++) {
        for (int column = 0; column < block.columns(); column++) {
          double value = block.get(row, column);
          if (value != 0 && !sink.add(left + column, value)) {
            return false;
          }
        }
        if (left + block.columns() == columns) {
          sink.endRow();
        }
      }
      return true;
    }

    @Override
    public long bytesRead() {
      return reader.bytesRead();
    }

    @Override
    public void close() throws IOException {
      reader.close();
    }
  }

  private static final class OfSparse extends VectorReader {
    private final SparseReader reader;
    private final ElementType type;

    OfSparse(SparseReader reader, ElementType type) {
      this.reader = reader;
      this.type = type;
    }

    @Override
    boolean rowMajor() {
      return true;
    }

    @Override
    void read(long firstRow, int firstColumn, Block into) throws IOException {
      into.clear();
      reader.seek(firstRow, firstRow + into.rows());
      for (int row = 0; reader.nextRow(); row++) {
        while (reader.nextEntry()) {
          int column = reader.column() - firstColumn;
          if (column >= 0 && column < into.columns()) {
            into.set(row, column, reader.value());
          }
        }
      }
    }

    @Override
    void read(Range rows, EntrySink sink) throws IOException {
      for (reader.seek(rows.from(), rows.to()); reader.nextRow(); sink.endRow()) {
        while (reader.nextEntry()) {
          double value = type == ElementType.FLOAT32 ? (float) reader.value() : reader.value();
          if (!sink.add(reader.column(), value)) {
            return;
          }
        }
      }
    }

    @Override
    public long bytesRead() {
      return reader.bytesRead();
    }

    @Override
    public void close() throws IOException {
      reader.close();
    }
  }
}
