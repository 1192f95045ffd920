package io.evenkeel.formats.parquet.page;

import io.airlift.compress.Decompressor;
import io.airlift.compress.lz4.Lz4Decompressor;
import io.airlift.compress.lzo.LzoDecompressor;
import io.airlift.compress.snappy.SnappyDecompressor;
import io.airlift.compress.zstd.ZstdDecompressor;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.zip.GZIPInputStream;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.format.CompressionCodec;
import org.brotli.dec.BrotliInputStream;
import org.jspecify.annotations.Nullable;

/** Decompresses pages, in every codec that Parquet defines. */
final class PageDecompressor {
  private static final int STREAM_BYTES = 1 << 14;

  /** Its tables are large, so it is made at first use and kept. */
  private @Nullable Decompressor zstd;

  /**
   * The most that a codec can make of so many bytes, so that an absurd length is refused unread.
   */
  static long maxPlainBytes(CompressionCodec codec, int storedBytes) {
    return storedBytes
        * switch (codec) {
          case UNCOMPRESSED -> 1L;
          case SNAPPY -> 32L;
          case LZ4, LZ4_RAW, LZO -> 256L;
          case GZIP -> 1_032L;
          case ZSTD -> 1L << 15;
          case BROTLI -> 1L << 24;
        };
  }

  /** Fills {@code plain} exactly, and leaves the positions of both as they were. */
  void decompress(CompressionCodec codec, ByteBuffer stored, ByteBuffer plain)
      throws ParquetException {
    // Writers differ on whether no bytes compress to none.
    if (!plain.hasRemaining()) {
      return;
    }
    // The older LZ4 is met both with Hadoop's framing and without.
    if (!fills(codec, stored, plain)
        && !(codec == CompressionCodec.LZ4 && fills(CompressionCodec.LZ4_RAW, stored, plain))) {
      throw ParquetException.damaged(
          "a page is not valid " + codec + " of the length that it declares");
    }
  }

  private boolean fills(CompressionCodec codec, ByteBuffer stored, ByteBuffer plain) {
    ByteBuffer in = stored.slice();
    ByteBuffer out = plain.slice();
    try {
      switch (codec) {
        case UNCOMPRESSED -> out.put(in);
        case SNAPPY -> new SnappyDecompressor().decompress(in, out);
        case ZSTD -> zstd().decompress(in, out);
        case LZ4_RAW -> new Lz4Decompressor().decompress(in, out);
        case LZ4 -> unframe(new Lz4Decompressor(), in, out);
        case LZO -> unframe(new LzoDecompressor(), in, out);
        case GZIP -> drain(new GZIPInputStream(ByteBufferInputStream.wrap(in), STREAM_BYTES), out);
        case BROTLI -> drain(new BrotliInputStream(ByteBufferInputStream.wrap(in)), out);
      }
      return !out.hasRemaining();
    } catch (IOException | RuntimeException e) {
      // All is in memory, and the codecs throw many kinds of exception at malformed input.
      return false;
    }
  }

  private Decompressor zstd() {
    if (zstd == null) {
      zstd = new ZstdDecompressor();
    }
    return zstd;
  }

  /**
   * Hadoop's framing: a block's plain length, and then pieces that each follow their own length.
   */
  private static void unframe(Decompressor decompressor, ByteBuffer in, ByteBuffer out)
      throws ParquetException {
    while (in.hasRemaining()) {
      ByteBuffer block = PageFields.take(out, in.getInt());
      while (block.hasRemaining()) {
        decompressor.decompress(PageFields.take(in, in.getInt()), block);
      }
    }
  }

  private static void drain(InputStream stream, ByteBuffer out) throws IOException {
    try (stream) {
      byte[] piece = new byte[STREAM_BYTES];
      for (int count = stream.read(piece); count >= 0; count = stream.read(piece)) {
        out.put(piece, 0, count);
      }
    }
  }
}
