package io.evenkeel.matrix.convert;

import static java.util.Objects.requireNonNull;

import io.evenkeel.common.files.ByteStream;
import io.evenkeel.common.files.FileIo;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.formats.text.RowIds;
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
final class IdLabels implements Labels {
  private static final int HEAP_BYTES = 16 << 20;

  private final long first;
  private final int recordBytes;
  private final char delimiter;
  private final ByteBuffer held;
  private final ByteBuffer fetched;
  private final @Nullable FileChannel spilled;
  private long spilledRecords;

  private IdLabels(RowIds ids, long from, long to, char delimiter, Path scratch, int heapBytes)
      throws IOException {
    this.first = from;
    this.recordBytes = Short.BYTES + ids.longest();
    this.delimiter = delimiter;
    long records = Math.min(to - from, Math.max(1, heapBytes / recordBytes));
    this.held = ByteBuffer.allocate((int) records * recordBytes);
    this.fetched = ByteBuffer.allocate(recordBytes);
    this.spilled = records == to - from ? null : FileIo.openTemporary(scratch, "evenkeel-ids");
  }

  static IdLabels load(
      FileSystems fileSystems, RowIds ids, long from, long to, char delimiter, Path scratch)
      throws IOException {
    IdLabels labels = new IdLabels(ids, from, to, delimiter, scratch, HEAP_BYTES);
    try (InputStream in = new ByteStream(fileSystems, ids.file(), 0)) {
      labels.read(in, to);
      return labels;
    } catch (IOException | RuntimeException e) {
      labels.close();
      throw e;
    }
  }

  @Override
  public void print(long index, Printer out) throws IOException {
    long record = index - first;
    if (spilled != null && record < spilledRecords) {
      for (fetched.clear(); fetched.hasRemaining(); ) {
        if (spilled.read(fetched, record * recordBytes + fetched.position()) < 0) {
          throw new EOFException("The worker's copy of the ids ends before row " + index);
        }
      }
      print(fetched, 0, out);
    } else {
      print(held, (int) (record - spilledRecords) * recordBytes, out);
    }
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

  private void print(ByteBuffer records, int offset, Printer out) throws IOException {
    byte[] bytes = records.array();
    int from = records.arrayOffset() + offset + Short.BYTES;
    int to = from + records.getShort(offset);
    boolean plain = bytes[from] != ' ' && bytes[to - 1] != ' ';
    for (int i = from; i < to; i++) {
      plain &= bytes[i] != delimiter && bytes[i] != '"';
    }
    if (plain) {
      out.bytes(bytes, from, to - from);
      return;
    }
    out.character('"');
    for (int i = from; i < to; i++) {
      if (bytes[i] == '"') {
        out.character('"');
      }
      out.bytes(bytes, i, 1);
    }
    out.character('"');
  }
}
