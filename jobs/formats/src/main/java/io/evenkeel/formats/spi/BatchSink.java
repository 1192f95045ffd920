package io.evenkeel.formats.spi;

import io.evenkeel.formats.matrix.ElementType;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Takes a matrix in batches, from a format or for one. The caller reuses the arrays. */
public interface BatchSink {
  /** The next values of a dense matrix. A batch may begin and end within a row. */
  default void values(double[] values, int count) throws IOException {
    throw new UnsupportedOperationException("dense values");
  }

  /**
   * The same as they lie in a file: all that remains in the buffer, little-endian. A sink that
   * stores this type only copies them. It may move the buffer's position.
   */
  default void values(ByteBuffer values, ElementType type) throws IOException {
    ByteBuffer bytes = values.slice().order(ByteOrder.LITTLE_ENDIAN);
    int count = bytes.remaining() / type.bytes();
    double[] wide = new double[Math.min(count, 1 << 10)];
    for (int done = 0; done < count; done += wide.length) {
      int run = Math.min(wide.length, count - done);
      for (int i = 0; i < run; i++) {
        wide[i] = type.get(bytes, (done + i) * type.bytes());
      }
      values(wide, run);
    }
  }

  /**
   * Entries of a sparse matrix, counting from 0. A source whose rows are not known counts them from
   * the start of the range that is read.
   */
  default void entries(long[] rows, int[] columns, double[] values, int count) throws IOException {
    throw new UnsupportedOperationException("sparse entries");
  }

  /** An entry of a table that {@code --entries} reads, by its ids. The sink may keep the arrays. */
  default void entry(byte[] row, byte[] column, double value) throws IOException {
    throw new UnsupportedOperationException("entries by id");
  }

  /** The id of the next row, as its {@link IdType} has it. Ids need not keep pace with values. */
  default void id(byte[] id) throws IOException {
    throw new UnsupportedOperationException("ids");
  }
}
