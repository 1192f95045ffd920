package io.evenkeel.matrix.join;

import io.evenkeel.common.files.RangeReader;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Goes through the records that one {@link KeyRun} has in a range of keys. */
final class KeyCursor implements Comparable<KeyCursor> {
  private final RangeReader file;
  private final byte[] fromKey;
  private final byte @Nullable [] toKey;
  private ByteBuffer buffer = ByteBuffer.allocate(0);
  private int bufferBytes;
  private long position;
  private long end;
  private byte[] key = new byte[0];
  private int place;

  /**
   * Stands before the first such record of the run that begins at this byte of the file.
   *
   * @param toKey the first key past the range, or null if it has no end
   */
  KeyCursor(
      RangeReader file,
      long start,
      KeyRun run,
      byte[] fromKey,
      byte @Nullable [] toKey,
      int bufferBytes)
      throws IOException {
    this.file = file;
    this.fromKey = fromKey;
    this.toKey = toKey;
    int first = 0;
    int past = run.recordBytes();
    open(start + run.recordBytes(), run.indexBytes(), bufferBytes);
    while (read()) {
      if (isPastRange()) {
        past = place;
        break;
      }
      first = isBeforeRange() ? place : first;
    }
    open(start + first, past - first, bufferBytes);
  }

  /** Moves to the next record, if there is one. */
  boolean advance() throws IOException {
    while (read()) {
      if (!isBeforeRange()) {
        return !isPastRange();
      }
    }
    return false;
  }

  /** The caller may keep it. */
  byte[] key() {
    return key;
  }

  int place() {
    return place;
  }

  /** Equal keys are in the order of their ids in the lists. */
  @Override
  public int compareTo(KeyCursor other) {
    int order = Arrays.compareUnsigned(key, other.key);
    return order != 0 ? order : Integer.compare(place, other.place);
  }

  private boolean isBeforeRange() {
    return Arrays.compareUnsigned(key, fromKey) < 0;
  }

  private boolean isPastRange() {
    return toKey != null && Arrays.compareUnsigned(key, toKey) >= 0;
  }

  private void open(long from, int length, int maxBufferBytes) {
    position = from;
    end = from + length;
    bufferBytes = Math.min(length, maxBufferBytes);
    buffer.limit(0);
  }

  private boolean read() throws IOException {
    if (!buffer.hasRemaining() && position == end) {
      return false;
    }
    fill(Short.BYTES);
    key = new byte[buffer.getShort()];
    fill(key.length + Integer.BYTES);
    place = buffer.get(key).getInt();
    return true;
  }

  private void fill(int needed) throws IOException {
    if (buffer.remaining() >= needed) {
      return;
    }
    int capacity = Math.max(needed, bufferBytes);
    buffer =
        capacity > buffer.capacity()
            ? ByteBuffer.allocate(capacity).order(ByteOrder.LITTLE_ENDIAN).put(buffer)
            : buffer.compact();
    int count = (int) Math.min(buffer.remaining(), end - position);
    file.read(position, buffer.slice(buffer.position(), count));
    buffer.limit(buffer.position() + count).position(0);
    position += count;
  }
}
