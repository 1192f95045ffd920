package io.evenkeel.container.export;

import io.evenkeel.common.protocol.LiveClock;
import io.evenkeel.common.wire.ByteSink;
import java.io.IOException;
import java.nio.ByteBuffer;

/**
 * One answer's buffer. Files are read straight into it, and small ones go out several at a time.
 */
final class Outbox {
  /** A client takes a long silence for a stall. */
  static final long LONGEST_SILENCE_MILLIS = 500;

  private final ByteBuffer buffer;
  private final ByteSink answer;
  private double sentAt = LiveClock.seconds();

  Outbox(ByteBuffer buffer, ByteSink answer) {
    this.buffer = buffer.clear();
    this.answer = answer;
  }

  /** A place for the next bytes, or as many as fit. They are part of the answer once posted. */
  ByteBuffer room(long wanted) throws IOException {
    if (buffer.remaining() < wanted) {
      flush();
    }
    return buffer.slice(buffer.position(), (int) Math.min(wanted, buffer.remaining()));
  }

  void post(int count) throws IOException {
    buffer.position(buffer.position() + count);
    if (!buffer.hasRemaining() || 1000 * (LiveClock.seconds() - sentAt) > LONGEST_SILENCE_MILLIS) {
      flush();
    }
  }

  /** Zeros, since the buffer may hold bytes of another client's file. */
  void pad(long count) throws IOException {
    for (long left = count; left > 0; ) {
      ByteBuffer room = room(left);
      room.put(new byte[room.capacity()]);
      post(room.capacity());
      left -= room.capacity();
    }
  }

  void flush() throws IOException {
    if (buffer.position() > 0) {
      answer.write(buffer.flip());
      buffer.clear();
      sentAt = LiveClock.seconds();
    }
  }

  /** Only before the report, or where the answer carries no file's bytes. */
  void showLife() throws IOException {
    room(1).put((byte) ' ');
    post(1);
    flush();
  }
}
