package io.evenkeel.common.files;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.StreamCapabilities;

/**
 * Uses positional reads. A streaming read asks its DataNode for the rest of the block, so that each
 * seek would waste the bytes in flight and the connection.
 */
final class HadoopRangeReader implements RangeReader {
  private final FSDataInputStream stream;
  private final boolean readsIntoBuffers;
  private byte[] staging = new byte[0];

  HadoopRangeReader(FSDataInputStream stream) {
    this.stream = stream;
    this.readsIntoBuffers = stream.hasCapability(StreamCapabilities.PREADBYTEBUFFER);
  }

  /** A reader to use instead of this one. */
  RangeReader streaming() {
    return stream.hasCapability(StreamCapabilities.READBYTEBUFFER)
        ? new HadoopStreamReader(stream)
        : this;
  }

  @Override
  public void read(long position, ByteBuffer into) throws IOException {
    int length = into.remaining();
    if (readsIntoBuffers) {
      stream.readFully(position, into.slice());
      into.position(into.limit());
      return;
    }
    if (staging.length < length) {
      staging = new byte[length];
    }
    stream.readFully(position, staging, 0, length);
    into.put(staging, 0, length);
  }

  @Override
  public void close() throws IOException {
    stream.close();
  }
}
