package io.evenkeel.formats.matrix;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Writes one {@link SparsePart}, row by row. It keeps 12 bytes of heap for each filled row. */
public final class SparseWriter {
  /** Takes all that remains in a buffer. */
  public interface Destination {
    void write(ByteBuffer bytes) throws IOException;
  }

  private static final int BUFFER_WORDS = 1 << 16;

  /** Those of the widest entry, and of a slot. */
  private static final int MAX_RECORD_WORDS = 3;

  private final Destination destination;
  private final ElementType type;
  private final int entryWords;

  /**
   * The file is gathered as 32-bit words, which are quick to store even in code not yet compiled.
   */
  private final int[] words = new int[BUFFER_WORDS];

  private final ByteBuffer bytes =
      ByteBuffer.allocate(BUFFER_WORDS * Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
  private int size;
  private int[] filledRows = new int[1024];
  private long[] starts = new long[1024];
  private int filled;
  private int row;
  private long startOfRow;
  private long entries;

  public SparseWriter(Destination destination, ElementType type) {
    this.destination = destination;
    this.type = type;
    this.entryWords = SparsePart.entryBytes(type) / Integer.BYTES;
    this.size = putLong(0, SparsePart.MAGIC);
  }

  /** Adds an entry to the present row. */
  public void add(int column, double value) throws IOException {
    makeRoom();
    size = put(size, column, value);
    entries++;
  }

  /** Adds the first {@code count} of these entries. */
  public void addAll(int[] columns, double[] values, int count) throws IOException {
    for (int next = 0; next < count; ) {
      makeRoom();
      int end = Math.min(count, next + (BUFFER_WORDS - size) / entryWords);
      int at = size;
      for (; next < end; next++) {
        at = put(at, columns[next], values[next]);
      }
      size = at;
    }
    entries += count;
  }

  /** Adds the next {@code count} entries of a little-endian buffer that has them as a part does. */
  public void addAll(ByteBuffer stored, int count) throws IOException {
    for (int left = count * entryWords; left > 0; ) {
      makeRoom();
      int run = Math.min(left, BUFFER_WORDS - size);
      stored.asIntBuffer().get(words, size, run);
      stored.position(stored.position() + run * Integer.BYTES);
      size += run;
      left -= run;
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
      words[size] = filledRows[slot];
      size = putLong(size + 1, starts[slot]);
    }
    flush();
    long kept = slot < filled ? starts[slot] : entries;
    return new SparsePart(name, firstRow, rows, slot, kept, entries - kept);
  }

  /** Stores an entry, and returns where it ends. */
  private int put(int at, int column, double value) {
    words[at] = column;
    if (type == ElementType.FLOAT64) {
      return putLong(at + 1, Double.doubleToRawLongBits(value));
    }
    words[at + 1] = Float.floatToRawIntBits((float) value);
    return at + 2;
  }

  private int putLong(int at, long bits) {
    words[at] = (int) bits;
    words[at + 1] = (int) (bits >>> Integer.SIZE);
    return at + 2;
  }

  private void makeRoom() throws IOException {
    if (size > BUFFER_WORDS - MAX_RECORD_WORDS) {
      flush();
    }
  }

  private void flush() throws IOException {
    bytes.clear().asIntBuffer().put(words, 0, size);
    destination.write(bytes.limit(size * Integer.BYTES));
    size = 0;
  }
}
