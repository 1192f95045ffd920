package io.evenkeel.formats.io;

import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.files.RangeReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;

/**
 * A file from some position to its end. Faults of the file system are thrown unchecked, so that a
 * decompressor can neither swallow them nor take them for damaged data.
 */
public final class ByteStream extends InputStream {
  private final RangeReader reader;
  private final long length;
  private long position;

  public ByteStream(FileSystems fileSystems, LogicalFile file, long from) throws IOException {
    this.reader = file.open(fileSystems);
    this.length = file.length();
    this.position = from;
  }

  public long position() {
    return position;
  }

  @Override
  public int read() {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
  }

  @Override
  public int read(byte[] into, int offset, int wanted) {
    int count = Math.min(wanted, available());
    if (count == 0) {
      return wanted == 0 ? 0 : -1;
    }
    try {
      reader.read(position, ByteBuffer.wrap(into, offset, count));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    position += count;
    return count;
  }

  /** Exact, because the JDK asks it whether another gzip member follows. */
  @Override
  public int available() {
    return (int) Math.min(Integer.MAX_VALUE, length - position);
  }

  @Override
  public void close() throws IOException {
    reader.close();
  }
}
