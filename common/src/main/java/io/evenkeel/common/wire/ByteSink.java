package io.evenkeel.common.wire;

import java.io.IOException;
import java.nio.ByteBuffer;

/** Takes a stream of bytes, a buffer at a time. */
public interface ByteSink {
  /** Takes all that remains in the buffer, and keeps no hold on it. */
  void write(ByteBuffer bytes) throws IOException;
}
