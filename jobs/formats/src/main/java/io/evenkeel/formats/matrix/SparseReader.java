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

  /**
   * So many are copied to an array at a time, which is quick to read even before it is compiled.
   */
  private static final int UNPACKED_ENTRIES = 1 << 10;

  private final FileSystems fileSystems;
  private final SparseMatrix matrix;
  private final ElementType type;
  private final int entryBytes;
  private final int entryWords;
  private final int[] words;
  private final List<SparsePart> parts;
  private final long[] entriesBeforePart;
  private final long[] filledBeforePart;

  private @Nullable RangeReader file;
  private int openPart = -1;
  private @Nullable RowIndex lastIndex;
  private int lastIndexed;
  private long bytesRead;

  private long row;
  private long endRow;

  /** The next filled row, or the end of the rows that are wanted of this part. */
  private long upcomingRow;

  private int part;
  private int slot;
  private int endSlot;
  private ByteBuffer entries = buffer(0);

  // These count entries from the start of the part.
  private long startOfRow;
  private long next;
  private long endOfRow;
  private long endOfWanted;
  private long firstBuffered;
  private long endOfBuffered;
  private long firstUnpacked;
  private long endOfUnpacked;

  private int offset;

  public SparseReader(FileSystems fileSystems, SparseMatrix matrix) {
    this.fileSystems = fileSystems;
    this.matrix = matrix;
    this.type = matrix.type();
    this.entryBytes = SparsePart.entryBytes(type);
    this.entryWords = entryBytes / Integer.BYTES;
    this.words = new int[UNPACKED_ENTRIES * entryWords];
    this.parts = matrix.parts();
    this.entriesBeforePart = new long[parts.size() + 1];
    this.filledBeforePart = new long[parts.size() + 1];
    for (int i = 0; i < parts.size(); i++) {
      entriesBeforePart[i + 1] = entriesBeforePart[i] + parts.get(i).entries();
      filledBeforePart[i + 1] = filledBeforePart[i] + parts.get(i).filledRows();
    }
  }

  /** Makes {@link #nextRow} and {@link #nextFilledRow} go through these rows. */
  public void seek(long fromRow, long toRow) {
    Objects.checkFromToIndex(fromRow, toRow, matrix.rows());
    row = fromRow - 1;
    endRow = toRow;
    upcomingRow = fromRow;
    slot = endSlot;
    startOfRow = endOfRow;
    next = endOfRow;
  }

  /** Moves to the next row, past any entries that were not read. */
  public boolean nextRow() throws IOException {
    if (row + 1 >= endRow) {
      return false;
    }
    row++;
    if (row == upcomingRow && slot == endSlot) {
      enterPart();
    }
    startOfRow = endOfRow;
    next = endOfRow;
    if (row == upcomingRow) {
      RowIndex index = index(part);
      index.readAhead(++slot, endSlot);
      endOfRow = slot == endSlot ? endOfWanted : index.start(slot);
      upcomingRow = upcomingRow(index);
    }
    return true;
  }

  /** Moves to the next row that has entries. The empty rows before it cost nothing. */
  public boolean nextFilledRow() throws IOException {
    do {
      row = upcomingRow - 1;
      if (!nextRow()) {
        return false;
      }
    } while (next == endOfRow);
    return true;
  }

  /** Moves to the next entry of the row. */
  public boolean nextEntry() throws IOException {
    if (next == endOfRow) {
      return false;
    }
    if (next >= endOfUnpacked) {
      unpackEntries();
    }
    offset = (int) (next++ - firstUnpacked) * entryWords;
    return true;
  }

  /** Goes back to before the row's first entry. */
  public void rewindRow() {
    next = startOfRow;
    if (next < firstUnpacked) {
      endOfUnpacked = 0;
    }
  }

  public long row() {
    return row;
  }

  /** How many of the row's entries have yet to be read. */
  public long entriesLeft() {
    return endOfRow - next;
  }

  public int column() {
    return words[offset];
  }

  public double value() {
    int low = words[offset + 1];
    return type == ElementType.FLOAT32
        ? Float.intBitsToFloat(low)
        : Double.longBitsToDouble(
            (long) words[offset + 2] << Integer.SIZE | Integer.toUnsignedLong(low));
  }

  /** How many of the rows before this one have entries. */
  public long filledRowsBefore(long someRow) throws IOException {
    int holder = partOf(someRow);
    return filledBeforePart[holder] + index(holder).slotOf(someRow);
  }

  /** The {@link SparseMatrix#weight} of the rows before this one, which may be past the last. */
  public long weightBefore(long someRow, RowWeight perRow) throws IOException {
    if (someRow == matrix.rows()) {
      return matrix.weight(perRow);
    }
    int holder = partOf(someRow);
    return weightBefore(holder, index(holder).slotOf(someRow), someRow, perRow);
  }

  /**
   * Where a range of {@link SparseMatrix#weight} begins: at row 0, or else at the first row that
   * weighs something and has at least this much before it. So ranges of weight that meet give
   * ranges of rows that meet.
   */
  public long rowAt(long weight, RowWeight perRow) throws IOException {
    if (weight == 0) {
      return 0;
    }
    for (int i = 0; i < parts.size(); i++) {
      SparsePart holder = parts.get(i);
      // The parts' own counts narrow the search to one file, or to it and the next.
      if (perRow.of(entriesBeforePart[i + 1], holder.endRow(), filledBeforePart[i + 1]) > weight) {
        long found = rowAt(i, weight, perRow);
        if (found < holder.endRow()) {
          return found;
        }
      }
    }
    return matrix.rows();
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

  private long rowAt(int holder, long weight, RowWeight perRow) throws IOException {
    RowIndex index = index(holder);
    int found =
        index.search(
            0,
            parts.get(holder).filledRows(),
            probe -> weightBefore(holder, probe, index.row(probe), perRow) >= weight);
    long filledRow = index.row(found);
    if (!perRow.countsEmptyRows()) {
      return filledRow;
    }
    long surplus = weightBefore(holder, found, filledRow, perRow) - weight;
    long firstEmptyRow = found == 0 ? parts.get(holder).firstRow() : index.row(found - 1) + 1;
    return Math.max(firstEmptyRow, filledRow - surplus / perRow.units());
  }

  private long weightBefore(int holder, int slotOfRow, long someRow, RowWeight perRow)
      throws IOException {
    return perRow.of(
        entriesBeforePart[holder] + index(holder).start(slotOfRow),
        someRow,
        filledBeforePart[holder] + slotOfRow);
  }

  /** Finds the wanted slots of the present row's part. */
  private void enterPart() throws IOException {
    part = partOf(row);
    RowIndex index = index(part);
    slot = index.slotOf(row);
    endSlot = index.slotOf(endRow);
    endOfWanted = index.start(endSlot);
    index.readAhead(slot, endSlot);
    endOfRow = index.start(slot);
    upcomingRow = upcomingRow(index);
    endOfBuffered = 0;
    endOfUnpacked = 0;
  }

  private long upcomingRow(RowIndex index) throws IOException {
    return slot < endSlot ? index.row(slot) : Math.min(endRow, parts.get(part).endRow());
  }

  private RowIndex index(int holder) {
    if (lastIndex == null || holder != lastIndexed) {
      lastIndex =
          new RowIndex(parts.get(holder), type, (position, into) -> read(holder, position, into));
      lastIndexed = holder;
    }
    return lastIndex;
  }

  private void unpackEntries() throws IOException {
    if (next < firstBuffered || next >= endOfBuffered) {
      readEntries();
    }
    int count = (int) Math.min(UNPACKED_ENTRIES, endOfBuffered - next);
    entries
        .asIntBuffer()
        .get((int) (next - firstBuffered) * entryWords, words, 0, count * entryWords);
    firstUnpacked = next;
    endOfUnpacked = next + count;
  }

  private void readEntries() throws IOException {
    int count = (int) Math.min(ENTRIES_AHEAD, endOfWanted - next);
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
