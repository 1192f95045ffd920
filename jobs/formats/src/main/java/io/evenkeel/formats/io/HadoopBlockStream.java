package io.evenkeel.formats.io;

import io.airlift.compress.Decompressor;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The framing of Hadoop's {@code BlockCompressorStream}: a plain length, and then as many
 * compressed blocks as make it up, each after its own length.
 */
final class HadoopBlockStream extends BlockStream {
  private int remaining;

  HadoopBlockStream(InputStream stored, Decompressor decompressor) {
    super(stored, decompressor);
  }

  @Override
  @Nullable ByteBuffer nextBlock() throws IOException {
    while (remaining == 0) {
      if (hasEnded()) {
        return null;
      }
      remaining = stored.readInt();
    }
    if (remaining < 0) {
      throw new IOException("a block has a negative length");
    }
    ByteBuffer block = decompress(readBlock(stored.readInt()), remaining);
    remaining -= block.remaining();
    return block;
  }
}
