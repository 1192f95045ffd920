package io.evenkeel.formats.parquet.page;

import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.files.RangeReader;
import io.evenkeel.formats.io.PinnedFile;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;

/** An open file, with what the readers of its columns share. It is for one thread. */
public final class ParquetInput implements Closeable {
  private final RangeReader reader;
  private final long length;
  private final PageDecompressor codecs = new PageDecompressor();
  private long bytesRead;

  public ParquetInput(FileSystems fileSystems, PinnedFile file) throws IOException {
    this.reader = file.open(fileSystems);
    this.length = file.length();
  }

  public long length() {
    return length;
  }

  public long bytesRead() {
    return bytesRead;
  }

  public void read(long position, ByteBuffer into) throws IOException {
    bytesRead += into.remaining();
    reader.read(position, into);
  }

  public InputStream stream(long start, long end) {
    return new FileCursor(this, start, end, FileCursor.MIN_REQUEST_BYTES);
  }

  PageDecompressor codecs() {
    return codecs;
  }

  @Override
  public void close() throws IOException {
    reader.close();
  }
}
