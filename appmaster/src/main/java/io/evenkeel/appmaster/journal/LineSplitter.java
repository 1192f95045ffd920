package io.evenkeel.appmaster.journal;

import io.evenkeel.common.rpc.ByteSink;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;

/** Cuts a stream of bytes into lines. A last line without its newline is never passed on. */
public final class LineSplitter implements ByteSink {

  /** Takes a line, without its newline. */
  public interface Handler {
    void accept(byte[] line) throws IOException;
  }

  private final Handler handler;
  private final ByteArrayOutputStream line = new ByteArrayOutputStream();

  public LineSplitter(Handler handler) {
    this.handler = handler;
  }

  @Override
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
}
