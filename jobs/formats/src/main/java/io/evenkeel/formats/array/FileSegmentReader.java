package io.evenkeel.formats.array;

import io.evenkeel.common.BadInputException;
import io.evenkeel.common.Quantities;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.files.RangeReader;
import io.evenkeel.formats.io.ByteStream;
import io.evenkeel.formats.io.Compression;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.CRC32;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/** Reads a segment's decoded bytes. In a compressed one, going back means starting again. */
final class FileSegmentReader implements RangeReader {
  private static final int BUFFER_BYTES = 1 << 18;

  private final FileSystems fileSystems;
  private final FileSegment segment;
  private final CRC32 crc = new CRC32();
  private @Nullable RangeReader ranges;
  private @Nullable InputStream stream;
  private long position;

  FileSegmentReader(FileSystems fileSystems, FileSegment segment) {
    this.fileSystems = fileSystems;
    this.segment = segment;
  }

  byte[] readStart(int count) throws IOException {
    byte[] start = new byte[(int) (segment.bytes() < 0 ? count : Math.min(count, segment.bytes()))];
    return Arrays.copyOf(start, decode(start, 0, start.length));
  }

  /** The buffer must be on the heap. */
  @Override
  public void read(long from, ByteBuffer into) throws IOException {
    if (segment.allowsRanges()) {
      if (ranges == null) {
        ranges = segment.file().open(fileSystems);
      }
      ranges.read(segment.offset() + from, into);
      return;
    }
    if (from < position) {
      close();
    }
    skipTo(from);
    int count = into.remaining();
    if (decode(into.array(), into.arrayOffset() + into.position(), count) < count) {
      throw new BadInputException(
          "%s is cut off: it holds only %s. Copy or save it again."
              .formatted(segment.name(), Quantities.count(position, "byte")));
    }
    into.position(into.limit());
  }

  /** Reads on to the end, where a checksum can be compared. */
  void verify() throws IOException {
    if (segment.allowsRanges()) {
      return;
    }
    skipTo(segment.bytes() < 0 ? Long.MAX_VALUE : segment.bytes());
    if (segment.crc() >= 0 && crc.getValue() != segment.crc()) {
      throw segment.damaged("its CRC does not match");
    }
  }

  @Override
  public void close() throws IOException {
    Closeable open = ranges != null ? ranges : stream;
    ranges = null;
    stream = null;
    position = 0;
    crc.reset();
    if (open != null) {
      open.close();
    }
  }

  private void skipTo(long target) throws IOException {
    byte[] skipped = new byte[(int) Math.min(BUFFER_BYTES, target - position)];
    for (int count = 1; position < target && count > 0; ) {
      count = decode(skipped, 0, (int) Math.min(skipped.length, target - position));
    }
  }

  /** Returns fewer bytes only at the end. */
  private int decode(byte[] into, int offset, int wanted) throws IOException {
    try {
      if (stream == null) {
        ByteStream stored = new ByteStream(fileSystems, segment.file(), segment.offset());
        // So that it is closed if the decoder refuses its first bytes.
        stream = stored;
        stream =
            switch (segment.encoding()) {
              case PLAIN -> stored;
              case DEFLATED ->
                  new Inflating(stored, (int) Math.min(BUFFER_BYTES, segment.storedBytes() + 1));
              case COMPRESSED -> Compression.inflated(stored, segment.name());
            };
      }
      int count = stream.readNBytes(into, offset, wanted);
      if (segment.crc() >= 0) {
        crc.update(into, offset, count);
      }
      position += count;
      return count;
    } catch (EOFException | ZipException e) {
      // A file that is being rewritten is not damaged.
      segment.file().check(fileSystems);
      throw segment.encoding() == FileSegment.Encoding.COMPRESSED
          ? new BadInputException(segment.name() + ": " + e.getMessage(), e)
          : segment.damaged("it cannot be inflated (" + e.getMessage() + ")");
    }
  }

  private static final class Inflating extends InflaterInputStream {
    Inflating(InputStream stored, int bufferBytes) {
      super(stored, new Inflater(/* nowrap= */ true), bufferBytes);
    }

    @Override
    public void close() throws IOException {
      inf.end();
      super.close();
    }
  }
}
