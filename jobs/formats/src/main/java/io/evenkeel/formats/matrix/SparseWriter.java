package io.evenkeel.formats.matrix;

import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Writes one {@link SparsePart}, row by row. It keeps 12 bytes of heap for each filled row. */
public final class SparseWriter {
  /** Takes all that remains in a buffer. */
  public interface Destination {
    void write(ByteBuffer bytes) throws IOException;
  }

  private static final int BUFFER_BYTES = 1 << 18;
  private static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private final Destination destination;
  private final ElementType type;
  private final ByteBuffer buffer =
      ByteBuffer.allocate(BUFFER_BYTES).order(ByteOrder.LITTLE_ENDIAN);
  private int[] filledRows = new int[1024];
  private long[] starts = new long[1024];
  private int filled;
  private int row;
  private long startOfRow;
  private long entries;

  public SparseWriter(Destination destination, ElementType type) {
    this.destination = destination;
    this.type = type;
    buffer.putLong(SparsePart.MAGIC);
  }

  /** Adds an entry to the present row. */
  public void add(int column, double value) throws IOException {
    makeRoom();
    buffer.position(put(buffer.array(), buffer.position(), column, value));
    entries++;
  }

  /** Adds the first {@code count} of these entries. */
  public void addAll(int[] columns, double[] values, int count) throws IOException {
    byte[] bytes = buffer.array();
    for (int next = 0; next < count; ) {
      makeRoom();
      int end = Math.min(count, next + buffer.remaining() / SparsePart.entryBytes(type));
      int at = buffer.position();
      for (; next < end; next++) {
        at = put(bytes, at, columns[next], values[next]);
      }
      buffer.position(at);
    }
    entries += count;
  }

  /** Adds the next {@code count} entries of a buffer that has them as a part does. */
  public void addAll(ByteBuffer stored, int count) throws IOException {
    for (int left = count * SparsePart.entryBytes(type); left > 0; ) {
      makeRoom();
      int bytes = Math.min(left, buffer.remaining());
      stored.get(buffer.array(), buffer.position(), bytes);
      buffer.position(buffer.position() + bytes);
      left -= bytes;
    }
    entries += count;
  }

  /** Ends the present row, even an empty one. */
  public void endRow() {
    moveTo(row + 1L);
  }

  /** Ends every row before this one, which counts from the part's first. */
  public void moveTo(long nextRow) {
    if (nextRow < row) {
      throw new IllegalArgumentException("Row " + nextRow + " cannot follow row " + row);
    }
    if (nextRow > row && entries > startOfRow) {
      if (filled == starts.length) {
        filledRows = Arrays.copyOf(filledRows, 2 * filled);
        starts = Arrays.copyOf(starts, 2 * filled);
      }
      filledRows[filled] = row;
      starts[filled++] = startOfRow;
      startOfRow = entries;
    }
    row = Math.toIntExact(nextRow);
  }

  /** Writes the rest of the file, and leaves the destination open. */
  public SparsePart finish(String name, long firstRow) throws IOException {
    if (entries != startOfRow) {
      throw new IllegalStateException("The last row was not ended");
    }
    return finish(name, firstRow, row);
  }

  /** The same, for a part of so many rows. Any later ones that were written are taken back. */
  public SparsePart finish(String name, long firstRow, int rows) throws IOException {
    moveTo(Math.max(rows, row + 1L));
    int slot = 0;
    for (; slot < filled && filledRows[slot] < rows; slot++) {
      makeRoom();
      buffer.putInt(filledRows[slot]).putLong(starts[slot]);
    }
    destination.write(buffer.flip());
    long kept = slot < filled ? starts[slot] : entries;
    return new SparsePart(name, firstRow, rows, slot, kept, entries - kept);
  }

  /** Stores an entry, and returns where it ends. */
  private int put(byte[] bytes, int at, int column, double value) {
    INTS.set(bytes, at, column);
    if (type == ElementType.FLOAT64) {
      LONGS.set(bytes, at + Integer.BYTES, Double.doubleToRawLongBits(value));
      return at + Integer.BYTES + Double.BYTES;
    }
    INTS.set(bytes, at + Integer.BYTES, Float.floatToRawIntBits((float) value));
    return at + Integer.BYTES + Float.BYTES;
  }

  private void makeRoom() throws IOException {
    if (buffer.remaining() < Integer.BYTES + Double.BYTES) {
      destination.write(buffer.flip());
      buffer.clear();
    }
  }
}
