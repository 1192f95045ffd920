package io.evenkeel.formats.matrix;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.BadInputException;
import io.evenkeel.common.Quantities;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.formats.io.PartWriter;
import java.io.Closeable;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes one part of a {@link RowIds}. A part without ids has no file. */
public final class IdWriter implements Closeable {
  /** A reader passes over at most so many bytes to reach an id. */
  private static final int MARK_BYTES = 4 << 20;

  private static final int BUFFER_BYTES = 1 << 16;

  /** What was written, for {@link RowIds#join}. */
  public record WrittenIds(
      @JsonProperty("name") String name,
      @JsonProperty("count") long count,
      @JsonProperty("bytes") long bytes,
      @JsonProperty("marks") List<RowIds.Mark> marks,
      @JsonProperty("longest") int longest,
      @JsonProperty("integers") boolean integers) {}

  private final FileSystems fileSystems;
  private final URI directory;
  private final String name;
  private final ByteBuffer buffer =
      ByteBuffer.allocate(BUFFER_BYTES).order(ByteOrder.LITTLE_ENDIAN);
  private final List<RowIds.Mark> marks = new ArrayList<>();
  private @Nullable PartWriter file;
  private long count;
  private long bytes;
  private int longest;
  private boolean integers = true;

  public IdWriter(FileSystems fileSystems, URI directory, String name) {
    this.fileSystems = fileSystems;
    this.directory = directory;
    this.name = name;
  }

  public void add(byte[] id) throws IOException {
    if (id.length > IdType.MAX_BYTES) {
      throw new BadInputException(
          "An id of %s is longer than the limit of %s. Shorten it."
              .formatted(Quantities.count(id.length, "byte"), Quantities.number(IdType.MAX_BYTES)));
    }
    if (bytes >= (long) marks.size() * MARK_BYTES) {
      marks.add(new RowIds.Mark(count, bytes));
    }
    if (buffer.remaining() < Short.BYTES + id.length) {
      flush();
    }
    buffer.putShort((short) id.length).put(id);
    count++;
    bytes += Short.BYTES + id.length;
    longest = Math.max(longest, id.length);
    integers = integers && isInteger(id);
  }

  public long count() {
    return count;
  }

  public WrittenIds finish() throws IOException {
    if (count > 0) {
      flush().finish();
    }
    return new WrittenIds(name, count, bytes, marks, longest, integers);
  }

  @Override
  public void close() throws IOException {
    if (file != null) {
      file.close();
    }
  }

  private PartWriter flush() throws IOException {
    if (file == null) {
      file = new PartWriter(fileSystems, FileSystems.child(directory, name));
    }
    file.write(buffer.flip());
    buffer.clear();
    return file;
  }

  private static boolean isInteger(byte[] text) {
    int first = text.length > 0 && (text[0] == '-' || text[0] == '+') ? 1 : 0;
    int at = first;
    while (at < text.length && text[at] >= '0' && text[at] <= '9') {
      at++;
    }
    return at == text.length && at > first;
  }
}
