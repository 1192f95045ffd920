package io.evenkeel.matrix.search.filter;

import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.job.Range;
import io.evenkeel.formats.matrix.SparseReader;
import io.evenkeel.matrix.factor.DenseFactor;
import io.evenkeel.matrix.factor.Factor;
import io.evenkeel.matrix.factor.FactorReader;
import io.evenkeel.matrix.factor.Scaling;
import io.evenkeel.matrix.factor.SparseFactor;
import io.evenkeel.matrix.kernel.Block;
import java.io.Closeable;
import java.io.IOException;

/** Reads any table's rows as dense vectors, and those of a sparse one as entries too. */
public abstract class VectorReader implements Closeable {
  /** Takes the nonzero entries of rows, in order. */
  interface EntrySink {
    /** Returns false if it has no room, which ends the reading. */
    boolean add(int column, double value);

    void endRow();
  }

  /** {@code onRead} is run between requests, and may throw to stop the reading. */
  public static VectorReader open(FileSystems fileSystems, Factor table, Runnable onRead)
      throws IOException {
    return table instanceof SparseFactor sparse
        ? new OfSparse(new SparseReader(fileSystems, sparse.matrix()))
        : new OfDense(
            FactorReader.ofA(fileSystems, (DenseFactor) table, Scaling.NONE),
            (DenseFactor) table,
            onRead);
  }

  /** The order in which a block is quickest to fill. */
  abstract boolean rowMajor();

  /** Fills a packed block from this corner of the table. */
  abstract void read(long firstRow, int firstColumn, Block into) throws IOException;

  public abstract long bytesRead();

  private static final class OfDense extends VectorReader {

    private final FactorReader reader;
    private final boolean rowMajor;
    private final Runnable onRead;

    OfDense(FactorReader reader, DenseFactor table, Runnable onRead) {
      this.reader = reader;
      this.rowMajor = table.rowMajor();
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
    public long bytesRead() {
      return reader.bytesRead();
    }

    @Override
    public void close() throws IOException {
      reader.close();
    }
  }

  static final class OfSparse extends VectorReader {
    private final SparseReader reader;

    OfSparse(SparseReader reader) {
      this.reader = reader;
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

    void read(Range rows, EntrySink sink) throws IOException {
      for (reader.seek(rows.from(), rows.to()); reader.nextRow(); sink.endRow()) {
        while (reader.nextEntry()) {
          if (!sink.add(reader.column(), reader.value())) {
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
