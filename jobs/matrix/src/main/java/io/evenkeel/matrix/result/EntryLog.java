package io.evenkeel.matrix.result;

import io.evenkeel.common.files.NamedFiles;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.matrix.SparsePart;
import io.evenkeel.formats.matrix.SparseWriter;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The nonzero entries that one thread has found, in memory and then on the local disk. Each block
 * of columns makes a run of batches, whose rows never fall. A batch is a 32-bit row, a 32-bit count
 * and the entries as a {@link SparsePart} has them.
 */
final class EntryLog implements Closeable {
  private static final int HEADER_BYTES = 2 * Integer.BYTES;
  private static final int MIN_MEMORY_BYTES = 1 << 16;

  private record Run(int firstColumn, long start) {}

  private final ElementType type;
  private final int entryBytes;
  private final Path scratch;
  private final ByteBuffer memory;
  private final List<Run> runs = new ArrayList<>();
  private int lastFirstColumn = -1;
  private @Nullable FileChannel spill;
  private long spilledBytes;

  EntryLog(ElementType type, ByteBuffer memory, Path scratch) {
    this.type = type;
    this.entryBytes = SparsePart.entryBytes(type);
    this.scratch = scratch;
    this.memory =
        (memory.capacity() < MIN_MEMORY_BYTES ? ByteBuffer.allocate(MIN_MEMORY_BYTES) : memory)
            .order(ByteOrder.LITTLE_ENDIAN);
  }

  void add(int firstColumn, int row, SumBatch batch) throws IOException {
    if (batch.count() == 0) {
      return;
    }
    if (firstColumn != lastFirstColumn) {
      runs.add(new Run(firstColumn, size()));
      lastFirstColumn = firstColumn;
    }
    if (memory.remaining() < HEADER_BYTES + batch.count() * entryBytes) {
      spill();
    }
    int at = memory.putInt(row).putInt(batch.count()).position();
    for (int i = 0; i < batch.count(); i++, at += entryBytes) {
      memory.putInt(at, firstColumn + batch.column(i));
      if (type == ElementType.FLOAT64) {
        memory.putDouble(at + Integer.BYTES, batch.sum(i));
      } else {
        memory.putFloat(at + Integer.BYTES, (float) batch.sum(i));
      }
    }
    memory.position(at);
  }

  int runCount() {
    return runs.size();
  }

  /** A cursor for each run, after which nothing is added until it is cleared. */
  List<Cursor> read(int bufferBytes) throws IOException {
    if (spill != null) {
      spill();
    }
    List<Cursor> cursors = new ArrayList<>();
    for (int i = 0; i < runs.size(); i++) {
      long end = i + 1 < runs.size() ? runs.get(i + 1).start() : size();
      cursors.add(new Cursor(runs.get(i), end, bufferBytes));
    }
    return cursors;
  }

  void clear() throws IOException {
    close();
    spill = null;
    spilledBytes = 0;
    memory.clear();
    runs.clear();
    lastFirstColumn = -1;
  }

  @Override
  public void close() throws IOException {
    if (spill != null) {
      spill.close();
    }
  }

  private long size() {
    return spilledBytes + memory.position();
  }

  private void spill() throws IOException {
    if (spill == null) {
      spill = NamedFiles.openTemporary(scratch, "entries");
    }
    for (memory.flip(); memory.hasRemaining(); ) {
      spilledBytes += spill.write(memory);
    }
    memory.clear();
  }

  /** Goes through the batches of one run. Cursors sort in the order of the result. */
  final class Cursor implements Comparable<Cursor> {
    private final int firstColumn;
    private final long end;
    private final ByteBuffer buffer;
    private long position;
    private int row;
    private int count;

    private Cursor(Run run, long end, int bufferBytes) {
      this.firstColumn = run.firstColumn();
      this.end = end;
      this.position = run.start();
      long length = end - position;
      this.buffer =
          (spill == null
                  ? memory.slice((int) position, (int) length)
                  : ByteBuffer.allocate((int) Math.min(bufferBytes, length)).limit(0))
              .order(ByteOrder.LITTLE_ENDIAN);
    }

    /** Moves to the next batch, once the present one has been copied. */
    boolean next() throws IOException {
      fill(HEADER_BYTES);
      if (!buffer.hasRemaining()) {
        return false;
      }
      row = buffer.getInt();
      count = buffer.getInt();
      return true;
    }

    int row() {
      return row;
    }

    void copyTo(SparseWriter writer) throws IOException {
      while (count > 0) {
        fill(entryBytes);
        int ready = Math.min(count, buffer.remaining() / entryBytes);
        writer.addAll(buffer, ready);
        count -= ready;
      }
    }

    @Override
    public int compareTo(Cursor other) {
      return row != other.row
          ? Integer.compare(row, other.row)
          : Integer.compare(firstColumn, other.firstColumn);
    }

    private void fill(int bytes) throws IOException {
      if (buffer.remaining() >= bytes || spill == null) {
        return;
      }
      buffer.compact().limit((int) Math.min(buffer.capacity(), buffer.position() + end - position));
      while (buffer.hasRemaining()) {
        int read = spill.read(buffer, position);
        if (read < 0) {
          throw new EOFException("The entries on the local disk end before byte " + end);
        }
        position += read;
      }
      buffer.flip();
    }
  }
}
