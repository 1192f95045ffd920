package io.evenkeel.common.files;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.hadoop.fs.FSDataInputStream;

/** Uses streaming reads, in which the DataNode sends ahead however small the buffer is. */
final class HadoopStreamReader implements RangeReader {
  private final FSDataInputStream stream;

  HadoopStreamReader(FSDataInputStream stream) {
    this.stream = stream;
  }

  @Override
  public void read(long position, ByteBuffer into) throws IOException {
    if (stream.getPos() != position) {
      stream.seek(position);
    }
    while (into.hasRemaining()) {
      if (stream.read(into) < 0) {
        throw new EOFException("The file ends at byte " + stream.getPos());
      }
    }
  }

  @Override
  public void close() throws IOException {
    stream.close();
  }
}
