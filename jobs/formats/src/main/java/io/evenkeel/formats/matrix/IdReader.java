package io.evenkeel.formats.matrix;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.files.RangeReader;
import io.evenkeel.formats.io.PartedFile;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** Reads a {@link RowIds} in order, from any id on. */
public final class IdReader implements Closeable {
  private final RowIds ids;
  private final @Nullable RangeReader file;
  private final long fileBytes;
  private final ByteBuffer buffer =
      ByteBuffer.allocate(1 << 18).order(ByteOrder.LITTLE_ENDIAN).limit(0);
  private long position;
  private long index;
  private long first;

  public IdReader(FileSystems fileSystems, RowIds ids, long from) {
    PartedFile stored = ids.file();
    this.ids = ids;
    this.file = stored == null ? null : stored.open(fileSystems);
    this.fileBytes = stored == null ? 0 : stored.length();
    this.first = from;
    for (RowIds.Mark mark : ids.marks()) {
      if (mark.index() <= from) {
        index = mark.index();
        position = mark.offset();
      }
    }
  }

  public byte[] next() throws IOException {
    if (file == null) {
      long next = first++;
      return ids.listed().isEmpty()
          ? IdType.bytesOf(next)
          : ids.listed().get((int) next).getBytes(UTF_8);
    }
    for (; index < first; index++) {
      int length = nextLength(file);
      buffer.position(buffer.position() + length);
    }
    byte[] id = new byte[nextLength(file)];
    buffer.get(id);
    return id;
  }

  @Override
  public void close() throws IOException {
    if (file != null) {
      file.close();
    }
  }

  private int nextLength(RangeReader in) throws IOException {
    if (buffer.remaining() < Short.BYTES + IdType.MAX_BYTES && position < fileBytes) {
      int count = (int) Math.min(buffer.compact().remaining(), fileBytes - position);
      int end = buffer.position() + count;
      in.read(position, buffer.slice(buffer.position(), count));
      buffer.position(0).limit(end);
      position += count;
    }
    return buffer.getShort();
  }
}
