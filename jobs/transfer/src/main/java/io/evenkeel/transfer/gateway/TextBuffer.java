package io.evenkeel.transfer.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.evenkeel.common.rpc.ByteSink;
import java.io.IOException;

/** Gathers a listing's lines into writes of a useful size. */
final class TextBuffer {
  private static final int FULL_CHARS = 32 << 10;

  private final StringBuilder text = new StringBuilder();
  private final ByteSink sink;

  TextBuffer(ByteSink sink) {
    this.sink = sink;
  }

  void add(String more) throws IOException {
    if (text.append(more).length() >= FULL_CHARS) {
      flush();
    }
  }

  void flush() throws IOException {
    sink.write(UTF_8.encode(text.toString()));
    text.setLength(0);
  }
}
