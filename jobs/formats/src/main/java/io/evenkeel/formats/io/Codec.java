package io.evenkeel.formats.io;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.airlift.compress.Decompressor;
import io.airlift.compress.lz4.Lz4Decompressor;
import io.airlift.compress.lzo.LzoDecompressor;
import io.airlift.compress.snappy.SnappyDecompressor;
import io.airlift.compress.zstd.ZstdInputStream;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import java.util.zip.ZipException;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.jspecify.annotations.Nullable;

/**
 * The codecs that Hadoop writes. Hadoop's own classes are not used, because most of them need its
 * native library.
 */
enum Codec {
  GZIP("gzip", ".gz", "\\x1f\\x8b", true),
  BZIP2("bzip2", ".bz2", "BZh[1-9](1AY&SY|\\x17rE8P\\x90)", true),
  ZSTD("zstd", ".zst", "\\(\\xb5/\\xfd", true),
  LZOP("LZO", ".lzo", "\\x89LZO\\x00\\r\\n\\x1a\\n", true),
  DEFLATE("deflate", ".deflate", "x[\\x01\\x5e\\x9c\\xda]", false),
  SNAPPY("Snappy", ".snappy", "[\\x00-\\x03]", false),
  LZ4("LZ4", ".lz4", "[\\x00-\\x03]", false),
  LZO("LZO", ".lzo_deflate", "[\\x00-\\x03]", false);

  /** Enough for every signature. */
  static final int SIGNATURE_BYTES = 10;

  private static final int BUFFER_BYTES = 1 << 16;

  private final String title;
  private final String extension;
  private final Pattern signature;
  private final boolean signatureSuffices;

  Codec(String title, String extension, String signature, boolean signatureSuffices) {
    this.title = title;
    this.extension = extension;
    this.signature = Pattern.compile(signature);
    this.signatureSuffices = signatureSuffices;
  }

  /** A codec with no magic bytes is told by the file's name, as Hadoop tells it. */
  static Optional<Codec> of(String name, byte[] start) {
    String bytes = new String(start, ISO_8859_1);
    return Stream.of(values())
        .filter(codec -> codec.signatureSuffices || codec.endsName(name))
        .filter(codec -> codec.signature.matcher(bytes).lookingAt())
        .findFirst();
  }

  String title() {
    return title;
  }

  boolean endsName(String name) {
    return name.toLowerCase(Locale.ROOT).endsWith(extension);
  }

  /** Each goes on through streams that were joined end to end, as {@code getmerge} joins them. */
  InputStream decompress(InputStream stored) throws IOException {
    return switch (this) {
      case GZIP -> new Gunzip(stored);
      case BZIP2 ->
          new BZip2CompressorInputStream(new BufferedInputStream(stored, BUFFER_BYTES), true);
      case ZSTD -> new ZstdInputStream(stored);
      case LZOP -> new LzopStream(stored);
      case DEFLATE -> new ZlibStream(stored);
      case SNAPPY -> new HadoopBlockStream(stored, new SnappyDecompressor());
      case LZ4 -> new HadoopBlockStream(stored, new Lz4Decompressor());
      case LZO -> new HadoopBlockStream(stored, new LzoDecompressor());
    };
  }

  /** The JDK takes a later member whose header is cut off or damaged for the end of the file. */
  private static final class Gunzip extends GZIPInputStream {
    private static final int TRAILER_BYTES = 8;

    Gunzip(InputStream stored) throws IOException {
      super(stored, 4 * BUFFER_BYTES);
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
      int count = super.read(into, offset, length);
      // Tape and block devices pad a file with zeros, which gzip allows.
      for (int at = len - inf.getRemaining() + TRAILER_BYTES; count < 0 && at < len; at++) {
        if (buf[at] != 0) {
          throw new ZipException("other bytes follow it");
        }
      }
      return count;
    }
  }

  /** The JDK stops after the first zlib stream. */
  private static final class ZlibStream extends InflaterInputStream {
    ZlibStream(InputStream stored) {
      super(stored, new Inflater(), BUFFER_BYTES);
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
      int count = super.read(into, offset, length);
      while (count < 0 && inf.getRemaining() + (long) in.available() > 0) {
        if (!inf.finished()) {
          throw new ZipException("it needs a preset dictionary");
        }
        int remaining = inf.getRemaining();
        inf.reset();
        inf.setInput(buf, len - remaining, remaining);
        count = super.read(into, offset, length);
      }
      return count;
    }

    @Override
    public void close() throws IOException {
      inf.end();
      super.close();
    }
  }

  /**
   * The framing of Hadoop's {@code BlockCompressorStream}: a plain length, and then as many
   * compressed blocks as make it up, each after its own length.
   */
  private static final class HadoopBlockStream extends BlockStream {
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
}
