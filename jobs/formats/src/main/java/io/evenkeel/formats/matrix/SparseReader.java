package io.evenkeel.formats.matrix;

import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.files.RangeReader;
import java.io.Closeable;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads any range of a sparse matrix's rows, in little memory however long they are. */
public final class SparseReader implements Closeable {
  private static final int ENTRIES_AHEAD = 1 << 17;
  private static final int ROWS_AHEAD = 1 << 16;

  private final FileSystems fileSystems;
  private final SparseMatrix matrix;
  private final ElementType type;
  private final int entryBytes;
  private final List<SparsePart> parts;
  private final long[] entriesBeforePart;

  private @Nullable RangeReader file;
  private int openPart = -1;
  private long bytesRead;

  private long row;
  private long endRow;
  private int part;
  private ByteBuffer counts = buffer(0);
  private ByteBuffer entries = buffer(0);

  // These count entries from the start of the part.
  private long next;
  private long endOfRow;
  private long endOfCounts;
  private long firstBuffered;
  private long endOfBuffered;

  private int offset;

  public SparseReader(FileSystems fileSystems, SparseMatrix matrix) {
    this.fileSystems = fileSystems;
    this.matrix = matrix;
    this.type = matrix.type();
    this.entryBytes = SparsePart.entryBytes(type);
    this.parts = matrix.parts();
    this.entriesBeforePart = new long[parts.size() + 1];
    for (int i = 0; i < parts.size(); i++) {
      entriesBeforePart[i + 1] = entriesBeforePart[i] + parts.get(i).entries();
    }
  }

  /** Makes {@link #nextRow} go through these rows. */
  public void seek(long fromRow, long toRow) {
    Objects.checkFromToIndex(fromRow, toRow, matrix.rows());
    row = fromRow - 1;
    endRow = toRow;
    counts.limit(0);
    next = endOfRow;
  }

  /** Moves to the next row, past any entries that were not read. */
  public boolean nextRow() throws IOException {
    if (row + 1 >= endRow) {
      return false;
    }
    row++;
    if (!counts.hasRemaining()) {
      readCounts();
    }
    next = endOfRow;
    endOfRow = counts.getLong();
    return true;
  }

  /** Moves to the next entry of the row. */
  public boolean nextEntry() throws IOException {
    if (next == endOfRow) {
      return false;
    }
    if (next >= endOfBuffered) {
      readEntries();
    }
    offset = (int) (next++ - firstBuffered) * entryBytes;
    return true;
  }

  public long row() {
    return row;
  }

  /** How many of the row's entries have yet to be read. */
  public long entriesLeft() {
    return endOfRow - next;
  }

  public int column() {
    return entries.getInt(offset);
  }

  public double value() {
    return type.get(entries, offset + Integer.BYTES);
  }

  /** The entries in all the rows before this one, which may be the one past the last. */
  public long entriesBefore(long someRow) throws IOException {
    if (someRow == matrix.rows()) {
      return entriesBeforePart[parts.size()];
    }
    int index = partOf(someRow);
    SparsePart holder = parts.get(index);
    if (someRow == holder.firstRow() || holder.entries() == 0) {
      return entriesBeforePart[index];
    }
    ByteBuffer count = buffer(Long.BYTES);
    read(index, holder.countOffset((int) (someRow - holder.firstRow()), type), count);
    return entriesBeforePart[index] + count.getLong();
  }

  /**
   * The first row that has at least this much {@link SparseMatrix#weight} before it. So ranges of
   * weight that meet give ranges of rows that meet.
   */
  public long rowAt(long weight, long perRow) throws IOException {
    long low = 0;
    long high = matrix.rows();
    // The parts' own counts narrow the search to one file.
    for (int i = 0; i < parts.size() && high == matrix.rows(); i++) {
      long first = parts.get(i).firstRow();
      if (entriesBeforePart[i] + first * perRow < weight) {
        low = first;
      } else {
        high = first;
      }
    }
    while (low < high) {
      long middle = (low + high) >>> 1;
      if (entriesBefore(middle) + middle * perRow < weight) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  public long bytesRead() {
    return bytesRead;
  }

  @Override
  public void close() throws IOException {
    if (file != null) {
      file.close();
      file = null;
    }
  }

  private void readCounts() throws IOException {
    part = partOf(row);
    SparsePart holder = parts.get(part);
    int rows = (int) Math.min(ROWS_AHEAD, Math.min(endRow, holder.endRow()) - row);
    counts = sized(counts, (rows + 1) * Long.BYTES);
    if (holder.entries() == 0) {
      counts = buffer(counts.remaining());
    } else {
      read(part, holder.countOffset((int) (row - holder.firstRow()), type), counts);
    }
    endOfRow = counts.getLong();
    endOfCounts = counts.getLong(rows * Long.BYTES);
    endOfBuffered = 0;
  }

  private void readEntries() throws IOException {
    int count = (int) Math.min(ENTRIES_AHEAD, endOfCounts - next);
    entries = sized(entries, count * entryBytes);
    read(part, SparsePart.entryOffset(next, type), entries);
    firstBuffered = next;
    endOfBuffered = next + count;
  }

  private int partOf(long someRow) {
    int low = 0;
    int high = parts.size() - 1;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (parts.get(middle).endRow() <= someRow) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  private void read(int index, long position, ByteBuffer into) throws IOException {
    if (file == null || index != openPart) {
      close();
      URI path = FileSystems.child(matrix.directory(), parts.get(index).name());
      file = RangeReader.open(fileSystems, path);
      ByteBuffer magic = buffer(Long.BYTES);
      file.read(0, magic);
      if (magic.getLong(0) != SparsePart.MAGIC) {
        throw new IOException(FileSystems.display(path) + " is not a part of a sparse matrix");
      }
      openPart = index;
    }
    bytesRead += into.remaining();
    file.read(position, into);
    into.flip();
  }

  private static ByteBuffer sized(ByteBuffer old, int bytes) {
    return old.capacity() < bytes ? buffer(bytes) : old.clear().limit(bytes);
  }

  private static ByteBuffer buffer(int bytes) {
    return ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }
}
