package io.evenkeel.appmaster.journal;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;

/** Cuts a stream of bytes into lines. A last line without its newline is never passed on. */
public final class LineSplitter {
  private static final int BUFFER_BYTES = 64 << 10;

  /** Takes a line, without its newline. */
  public interface Handler {
    void accept(byte[] line) throws IOException;
  }

  private final Handler handler;
  private final ByteArrayOutputStream line = new ByteArrayOutputStream();

  public LineSplitter(Handler handler) {
    this.handler = handler;
  }

  public void write(ByteBuffer bytes) throws IOException {
    while (bytes.hasRemaining()) {
      byte next = bytes.get();
      if (next == '\n') {
        handler.accept(line.toByteArray());
        line.reset();
      } else {
        line.write(next);
      }
    }
  }

  /** Reads to the end of the stream. */
  public void readFrom(InputStream in) throws IOException {
    byte[] buffer = new byte[BUFFER_BYTES];
    for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
      write(ByteBuffer.wrap(buffer, 0, count));
    }
  }
}
