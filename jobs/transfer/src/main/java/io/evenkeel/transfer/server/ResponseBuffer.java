package io.evenkeel.transfer.server;

import io.evenkeel.common.MonotonicClock;
import io.evenkeel.common.rpc.ByteSink;
import java.io.IOException;
import java.nio.ByteBuffer;

/** Buffers one response. Files are read straight into it, and small ones are sent together. */
final class ResponseBuffer {
  /** A client takes a long silence for a stall. */
  static final long MAX_SILENCE_MILLIS = 500;

  private final ByteBuffer buffer;
  private final ByteSink answer;
  private double sentAt = MonotonicClock.seconds();

  ResponseBuffer(ByteBuffer buffer, ByteSink answer) {
    this.buffer = buffer.clear();
    this.answer = answer;
  }

  /** Space for the next bytes, or as many as fit. They are sent only once committed. */
  ByteBuffer reserve(long wanted) throws IOException {
    if (buffer.remaining() < wanted) {
      flush();
    }
    return buffer.slice(buffer.position(), (int) Math.min(wanted, buffer.remaining()));
  }

  void commit(int count) throws IOException {
    buffer.position(buffer.position() + count);
    if (!buffer.hasRemaining() || 1000 * (MonotonicClock.seconds() - sentAt) > MAX_SILENCE_MILLIS) {
      flush();
    }
  }

  /** Zeros, since the buffer may hold bytes of another client's file. */
  void pad(long count) throws IOException {
    for (long left = count; left > 0; ) {
      ByteBuffer zeros = reserve(left);
      zeros.put(new byte[zeros.capacity()]);
      commit(zeros.capacity());
      left -= zeros.capacity();
    }
  }

  void flush() throws IOException {
    if (buffer.position() > 0) {
      answer.write(buffer.flip());
      buffer.clear();
      sentAt = MonotonicClock.seconds();
    }
  }

  /** Only before the report, or where the answer carries no file's bytes. */
  void sendKeepAlive() throws IOException {
    reserve(1).put((byte) ' ');
    commit(1);
    flush();
  }
}
