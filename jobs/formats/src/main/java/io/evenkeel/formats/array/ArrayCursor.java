package io.evenkeel.formats.array;

import io.evenkeel.common.files.FileSystems;
import io.evenkeel.formats.matrix.StoredType;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Reads a range of a segment from front to back, through a buffer. */
public final class ArrayCursor implements Closeable {
  private static final int BUFFER_BYTES = 1 << 20;

  private final FileSegmentReader in;
  private final ByteBuffer buffer;
  private final long end;
  private long next;

  public ArrayCursor(
      FileSystems fileSystems, FileSegment segment, long from, long to, ByteOrder order) {
    this.in = new FileSegmentReader(fileSystems, segment);
    this.buffer = ByteBuffer.allocate((int) Math.min(BUFFER_BYTES, to - from));
    this.buffer.order(order).limit(0);
    this.next = from;
    this.end = to;
  }

  /** The buffer, with at least so many bytes remaining. The caller moves past those it takes. */
  public ByteBuffer require(int bytes) throws IOException {
    if (buffer.remaining() < bytes) {
      buffer.compact();
      int count = (int) Math.min(buffer.remaining(), end - next);
      in.read(next, buffer.limit(buffer.position() + count));
      next += count;
      buffer.flip();
    }
    return buffer;
  }

  public double next(StoredType type) throws IOException {
    int at = require(type.bytes()).position();
    buffer.position(at + type.bytes());
    return type.get(buffer, at);
  }

  /** Checks the segment's checksum, unless it is read by ranges. */
  public void verify() throws IOException {
    in.verify();
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
