package io.evenkeel.common.json;

import java.io.IOException;
import java.io.OutputStream;

/** Counts the bytes that it passes on, and fails past a limit. It closes nothing. */
final class CountingStream extends OutputStream {
  private final OutputStream out;
  private final long maxBytes;
  private long bytes;

  CountingStream(OutputStream out, long maxBytes) {
    this.out = out;
    this.maxBytes = maxBytes;
  }

  long bytes() {
    return bytes;
  }

  @Override
  public void write(int value) throws IOException {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public void write(byte[] values, int offset, int length) throws IOException {
    bytes += length;
    if (bytes > maxBytes) {
      throw new IOException("More than " + maxBytes + " bytes");
    }
    out.write(values, offset, length);
  }
}
