package io.evenkeel.matrix.shuffle;

import io.evenkeel.common.files.RangeReader;
import io.evenkeel.common.job.Range;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Goes through the entries that one sorted run has in a band of rows. */
final class RunCursor {
  /** The key of a cursor that has no more entries. */
  static final long END = Long.MAX_VALUE;

  private final RangeReader file;
  private final long keyOffset;
  private final long endKey;
  private final long end;
  private final ByteBuffer buffer;
  private long position;
  private long key;
  private double value;

  /** Stands on the first such entry of the run that begins at this byte of the file. */
  RunCursor(
      RangeReader file,
      long start,
      int entries,
      MergeEntriesWork.MergeInput part,
      Range rows,
      int bufferEntries)
      throws IOException {
    this.file = file;
    int firstRow = part.firstRow();
    this.keyOffset = SortedRuns.key(firstRow, 0) + part.firstColumn();
    ByteBuffer index = allocate(SortedRuns.blocks(entries) * Integer.BYTES);
    file.read(start, index);
    int first =
        Math.max(0, blocksBefore(index, rows.from() - firstRow) - 1) * SortedRuns.BLOCK_ENTRIES;
    int past =
        Math.min(entries, blocksBefore(index, rows.to() - firstRow) * SortedRuns.BLOCK_ENTRIES);
    this.position = start + index.capacity() + (long) first * SortedRuns.ENTRY_BYTES;
    this.end = position + (long) (past - first) * SortedRuns.ENTRY_BYTES;
    this.endKey = SortedRuns.key(rows.to(), 0);
    this.buffer = allocate(Math.min(bufferEntries, past - first) * SortedRuns.ENTRY_BYTES).limit(0);
    do {
      advance();
    } while (key < SortedRuns.key(rows.from(), 0));
  }

  long key() {
    return key;
  }

  double value() {
    return value;
  }

  void advance() throws IOException {
    if (!buffer.hasRemaining()) {
      if (position == end) {
        key = END;
        return;
      }
      file.read(position, buffer.clear().limit((int) Math.min(buffer.capacity(), end - position)));
      position += buffer.flip().limit();
    }
    long next = buffer.getLong() + keyOffset;
    key = next < endKey ? next : END;
    value = buffer.getDouble();
  }

  /** How many blocks begin in an earlier row. */
  private static int blocksBefore(ByteBuffer index, long row) {
    int blocks = 0;
    while (blocks * Integer.BYTES < index.capacity()
        && index.getInt(blocks * Integer.BYTES) < row) {
      blocks++;
    }
    return blocks;
  }

  private static ByteBuffer allocate(int bytes) {
    return ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }
}
