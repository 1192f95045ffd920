package io.evenkeel.formats.io;

import io.airlift.compress.lzo.LzoDecompressor;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.Adler32;
import java.util.zip.CRC32;
import java.util.zip.Checksum;
import org.jspecify.annotations.Nullable;

/** The {@code .lzo} files of {@code lzop} and of hadoop-lzo's {@code LzopCodec}. */
final class LzopStream extends BlockStream {
  private static final byte[] MAGIC = {(byte) 0x89, 'L', 'Z', 'O', 0, '\r', '\n', 0x1a, '\n'};
  private static final int PLAIN_ADLER32 = 0x1;
  private static final int COMPRESSED_ADLER32 = 0x2;
  private static final int EXTRA_FIELD = 0x40;
  private static final int PLAIN_CRC32 = 0x100;
  private static final int COMPRESSED_CRC32 = 0x200;
  private static final int FILTER = 0x800;

  /** Three versions, the method and the level. */
  private static final int BYTES_BEFORE_FLAGS = 8;

  /** The mode and the time. */
  private static final int BYTES_BEFORE_NAME = 12;

  private int flags;
  private boolean ended;

  LzopStream(InputStream stored) throws IOException {
    super(stored, new LzoDecompressor());
    readHeader();
  }

  @Override
  @Nullable ByteBuffer nextBlock() throws IOException {
    if (ended) {
      return null;
    }
    int plainLength;
    while ((plainLength = stored.readInt()) == 0) {
      if (hasEnded()) {
        ended = true;
        return null;
      }
      readHeader();
    }
    int length = stored.readInt();
    int adler = has(PLAIN_ADLER32) ? stored.readInt() : 0;
    int crc = has(PLAIN_CRC32) ? stored.readInt() : 0;
    // A block that would not shrink is stored as it is.
    boolean packed = length < plainLength;
    if (packed) {
      stored.skipNBytes(4L * Integer.bitCount(flags & (COMPRESSED_ADLER32 | COMPRESSED_CRC32)));
    }
    ByteBuffer block = packed ? decompress(readBlock(length), plainLength) : readBlock(length);
    if (block.remaining() != plainLength
        || (has(PLAIN_ADLER32) && sum(new Adler32(), block) != adler)
        || (has(PLAIN_CRC32) && sum(new CRC32(), block) != crc)) {
      throw new IOException("a block fails its check");
    }
    return block;
  }

  private void readHeader() throws IOException {
    if (!Arrays.equals(stored.readNBytes(MAGIC.length), MAGIC)) {
      throw new IOException("other bytes follow it");
    }
    stored.skipNBytes(BYTES_BEFORE_FLAGS);
    flags = stored.readInt();
    if (has(FILTER | EXTRA_FIELD)) {
      throw new IOException("it has a filter or an extra field, which Hadoop never writes");
    }
    stored.skipNBytes(BYTES_BEFORE_NAME);
    // The name, and the header's checksum.
    stored.skipNBytes(stored.readUnsignedByte() + (long) Integer.BYTES);
  }

  private boolean has(int flag) {
    return (flags & flag) != 0;
  }

  private static int sum(Checksum checksum, ByteBuffer block) {
    checksum.update(block.duplicate());
    return (int) checksum.getValue();
  }
}
