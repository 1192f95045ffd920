package io.evenkeel.formats.matrix;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Writes one {@link SparsePart}, row by row. */
public final class SparseWriter {
  /** Takes all that remains in a buffer. */
  public interface Destination {
    void write(ByteBuffer bytes) throws IOException;
  }

  private static final int BUFFER_BYTES = 1 << 18;

  private final Destination destination;
  private final ElementType type;
  private final ByteBuffer buffer =
      ByteBuffer.allocate(BUFFER_BYTES).order(ByteOrder.LITTLE_ENDIAN);
  private long[] rowEnds = new long[1024];
  private int rows;
  private long entries;

  public SparseWriter(Destination destination, ElementType type) {
    this.destination = destination;
    this.type = type;
    buffer.putLong(SparsePart.MAGIC);
  }

  /** Adds an entry to the present row. */
  public void add(int column, double value) throws IOException {
    makeRoom();
    buffer.putInt(column);
    if (type == ElementType.FLOAT64) {
      buffer.putDouble(value);
    } else {
      buffer.putFloat((float) value);
    }
    entries++;
  }

  /** Follows every row, even an empty one. */
  public void endRow() {
    if (rows == SparsePart.MAX_ROWS) {
      throw new IllegalStateException("A part holds at most " + rows + " rows");
    }
    if (rows == rowEnds.length) {
      rowEnds = Arrays.copyOf(rowEnds, 2 * rows);
    }
    rowEnds[rows++] = entries;
  }

  /** Writes the rest of the file, and leaves the destination open. */
  public SparsePart finish(String name, long firstRow) throws IOException {
    if (entries != (rows == 0 ? 0 : rowEnds[rows - 1])) {
      throw new IllegalStateException("The last row was not ended");
    }
    for (int row = 0; row <= rows; row++) {
      makeRoom();
      buffer.putLong(row == 0 ? 0 : rowEnds[row - 1]);
    }
    destination.write(buffer.flip());
    return new SparsePart(name, firstRow, rows, entries);
  }

  private void makeRoom() throws IOException {
    if (buffer.remaining() < Integer.BYTES + Double.BYTES) {
      destination.write(buffer.flip());
      buffer.clear();
    }
  }
}
