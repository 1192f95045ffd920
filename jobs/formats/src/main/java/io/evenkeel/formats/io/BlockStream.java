package io.evenkeel.formats.io;

import io.airlift.compress.Decompressor;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Data that was compressed a block at a time. aircompressor has streams for these framings, but
 * they allocate whatever a damaged length asks for.
 */
abstract class BlockStream extends InputStream {
  /** Writers use 256 KiB, unless they are told otherwise. */
  private static final int MAX_BLOCK_BYTES = 16 << 20;

  final DataInputStream stored;
  private final Decompressor decompressor;
  private byte[] compressed = new byte[0];
  private byte[] plain = new byte[0];
  private ByteBuffer block = ByteBuffer.wrap(plain);

  BlockStream(InputStream stored, Decompressor decompressor) {
    this.stored = new DataInputStream(new BufferedInputStream(stored));
    this.decompressor = decompressor;
  }

  /** The next block's bytes, or null at the end of the file. */
  abstract @Nullable ByteBuffer nextBlock() throws IOException;

  /** Reads a block as it is stored. */
  final ByteBuffer readBlock(int length) throws IOException {
    if (length < 0 || length > MAX_BLOCK_BYTES) {
      throw new IOException("a block claims " + Integer.toUnsignedString(length) + " bytes");
    }
    if (compressed.length < length) {
      compressed = new byte[length];
    }
    stored.readFully(compressed, 0, length);
    return ByteBuffer.wrap(compressed, 0, length);
  }

  final ByteBuffer decompress(ByteBuffer packed, int maxLength) {
    int room = Math.min(maxLength, MAX_BLOCK_BYTES);
    if (plain.length < room) {
      plain = new byte[room];
    }
    return ByteBuffer.wrap(
        plain,
        0,
        decompressor.decompress(
            packed.array(), packed.arrayOffset(), packed.limit(), plain, 0, room));
  }

  final boolean hasEnded() throws IOException {
    stored.mark(1);
    boolean ended = stored.read() < 0;
    stored.reset();
    return ended;
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
  }

  @Override
  public int read(byte[] into, int offset, int length) throws IOException {
    while (!block.hasRemaining()) {
      ByteBuffer next = nextBlock();
      if (next == null) {
        return -1;
      }
      block = next;
    }
    int count = Math.min(length, block.remaining());
    block.get(into, offset, count);
    return count;
  }

  @Override
  public void close() throws IOException {
    stored.close();
  }
}
