package io.evenkeel.formats.matrix;

import static java.util.Objects.requireNonNull;

import io.evenkeel.common.files.FileIo;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.formats.io.ByteStream;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * The ids of some rows, in records of one length so that any can be found at once. Those that do
 * not fit on the heap are kept on the worker's local disk.
 */
public final class IdLookup implements Closeable {
  private static final int HEAP_BYTES = 16 << 20;

  private final long first;
  private final int recordBytes;

  private final ByteBuffer held;
  private final ByteBuffer fetched;
  private final @Nullable FileChannel spilled;
  private long spilledRecords;

  private IdLookup(RowIds ids, long from, long to, Path scratch) throws IOException {
    this.first = from;
    this.recordBytes = Short.BYTES + ids.longest();

    long records = Math.min(to - from, Math.max(1, HEAP_BYTES / recordBytes));
    this.held = ByteBuffer.allocate((int) records * recordBytes);
    this.fetched = ByteBuffer.allocate(recordBytes);
    this.spilled = records == to - from ? null : FileIo.openTemporary(scratch, "evenkeel-ids");
  }

  public static IdLookup load(FileSystems fileSystems, RowIds ids, long from, long to, Path scratch)
      throws IOException {
    IdLookup lookup = new IdLookup(ids, from, to, scratch);
    try (InputStream in = new ByteStream(fileSystems, ids.file(), 0)) {
      lookup.read(in, to);
      return lookup;
    } catch (IOException | RuntimeException e) {
      lookup.close();
      throw e;
    }
  }

  /** The id of a row, in an array that the next call may overwrite. */
  public ByteBuffer get(long index) throws IOException {
    long record = index - first;
    if (spilled != null && record < spilledRecords) {
      for (fetched.clear(); fetched.hasRemaining(); ) {
        if (spilled.read(fetched, record * recordBytes + fetched.position()) < 0) {
          throw new EOFException("The worker's copy of the ids ends before row " + index);
        }
      }
      return id(fetched, 0);
    }
    return id(held, (int) (record - spilledRecords) * recordBytes);
  }

  @Override
  public void close() throws IOException {
    if (spilled != null) {
      spilled.close();
    }
  }

  private void read(InputStream in, long to) throws IOException {
    byte[] chunk = new byte[1 << 20];
    byte[] id = new byte[recordBytes - Short.BYTES];
    int length = 0;
    for (long row = 0; row < to; ) {
      int count = in.read(chunk);
      if (count < 0) {
        throw new EOFException("The ids end before row " + row);
      }
      for (int i = 0; i < count && row < to; i++) {
        if (chunk[i] != '\n') {
          id[length++] = chunk[i];
          continue;
        }
        if (row++ >= first) {
          add(id, length);
        }
        length = 0;
      }
    }
  }

  private void add(byte[] id, int length) throws IOException {
    if (!held.hasRemaining()) {
      for (held.flip(); held.hasRemaining(); ) {
        requireNonNull(spilled).write(held);
      }
      spilledRecords += held.clear().capacity() / recordBytes;
    }
    held.putShort((short) length).put(id);
  }

  private static ByteBuffer id(ByteBuffer records, int offset) {
    int from = records.arrayOffset() + offset + Short.BYTES;
    return ByteBuffer.wrap(records.array(), from, records.getShort(offset));
  }
}
