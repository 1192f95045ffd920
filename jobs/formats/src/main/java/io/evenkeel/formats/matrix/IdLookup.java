package io.evenkeel.formats.matrix;

import static java.util.Objects.requireNonNull;

import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.files.NamedFiles;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Arrays;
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
    this.spilled = records == to - from ? null : NamedFiles.openTemporary(scratch, "evenkeel-ids");
  }

  public static IdLookup load(FileSystems fileSystems, RowIds ids, long from, long to, Path scratch)
      throws IOException {
    IdLookup lookup = new IdLookup(ids, from, to, scratch);
    try (IdReader in = new IdReader(fileSystems, ids, from)) {
      for (long row = from; row < to; row++) {
        lookup.add(in.next());
      }
      return lookup;
    } catch (IOException | RuntimeException e) {
      lookup.close();
      throw e;
    }
  }

  /** The id of a row, as its {@link IdType} has it. */
  public byte[] get(long index) throws IOException {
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

  private void add(byte[] id) throws IOException {
    if (!held.hasRemaining()) {
      for (held.flip(); held.hasRemaining(); ) {
        requireNonNull(spilled).write(held);
      }
      spilledRecords += held.clear().capacity() / recordBytes;
    }
    int end = held.position() + recordBytes;
    held.putShort((short) id.length).put(id).position(end);
  }

  private static byte[] id(ByteBuffer records, int offset) {
    int from = records.arrayOffset() + offset + Short.BYTES;
    return Arrays.copyOfRange(records.array(), from, from + records.getShort(offset));
  }
}
