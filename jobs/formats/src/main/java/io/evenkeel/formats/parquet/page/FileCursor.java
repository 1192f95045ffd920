package io.evenkeel.formats.parquet.page;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;

/** Reads forwards through a part of a file, with about one request for each page. */
final class FileCursor extends InputStream {
  /** Holds the usual page header, so that passing over pages reads little else. */
  static final int HEADER_BYTES = 1 << 10;

  /** Small pages are fetched several at a time. */
  static final int MIN_REQUEST_BYTES = 1 << 18;

  private final ParquetInput file;
  private final long end;
  private final PageBuffer memory = new PageBuffer();
  private ByteBuffer fetched = ByteBuffer.allocate(0);
  private long fetchedEnd;
  private int requestBytes;

  /** Nothing past {@code end} is fetched ahead of need. */
  FileCursor(ParquetInput file, long start, long end, int requestBytes) {
    this.file = file;
    this.end = end;
    this.fetchedEnd = start;
    this.requestBytes = requestBytes;
  }

  /** The next bytes, which stay valid until the next call of any method. */
  ByteBuffer take(int count) throws IOException {
    requestBytes = MIN_REQUEST_BYTES;
    require(count);
    return PageFields.take(fetched, count);
  }

  void pass(int count) {
    if (count <= fetched.remaining()) {
      fetched.position(fetched.position() + count);
    } else {
      fetchedEnd += count - fetched.remaining();
      fetched.position(fetched.limit());
      requestBytes = HEADER_BYTES;
    }
  }

  @Override
  public int read() throws IOException {
    require(1);
    return Byte.toUnsignedInt(fetched.get());
  }

  @Override
  public int read(byte[] into, int offset, int wanted) throws IOException {
    require(Math.min(1, wanted));
    int count = Math.min(wanted, fetched.remaining());
    fetched.get(into, offset, count);
    return count;
  }

  @Override
  public void close() throws IOException {
    memory.close();
  }

  private void require(int count) throws IOException {
    if (count <= fetched.remaining()) {
      return;
    }
    long position = fetchedEnd - fetched.remaining();
    if (position < 0 || count > file.length() - position) {
      throw ParquetException.damaged("it refers to bytes past its end");
    }
    long wanted = Math.max(requestBytes, (long) count + HEADER_BYTES);
    int length = (int) Math.max(count, Math.min(wanted, Math.min(end, file.length()) - position));
    fetched = memory.reserve(length);
    file.read(position, fetched);
    fetched.flip();
    fetchedEnd = position + length;
  }
}
