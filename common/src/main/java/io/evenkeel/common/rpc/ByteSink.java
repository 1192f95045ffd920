package io.evenkeel.common.rpc;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;

/** Takes a stream of bytes, a buffer at a time. */
public interface ByteSink {
  /** Takes all that remains in the buffer, and keeps no reference to it. */
  void write(ByteBuffer bytes) throws IOException;

  /** The same sink, for a writer that wants a stream. */
  default OutputStream asStream() {
    return new OutputStream() {
      @Override
      public void write(int value) throws IOException {
        write(new byte[] {(byte) value});
      }

      @Override
      public void write(byte[] values, int offset, int length) throws IOException {
        ByteSink.this.write(ByteBuffer.wrap(values, offset, length));
      }
    };
  }
}
