package io.evenkeel.formats.io;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.evenkeel.common.BadInputException;
import io.evenkeel.common.files.FileSystems;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PushbackInputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Set;
import java.util.zip.Deflater;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipException;
import org.apache.commons.io.input.ReaderInputStream;

/** Writes gzip, and decodes what a file's first bytes announce: gzip, or UTF-16. */
public final class Compression {
  private static final int GZIP_BUFFER_BYTES = 1 << 18;
  private static final int GZIP = 0x1f8b;
  private static final Set<Integer> UTF_16_MARKS = Set.of(0xfffe, 0xfeff);

  private Compression() {}

  /** The stream's bytes, after any gzip. */
  public static InputStream inflated(InputStream stored) throws IOException {
    PushbackInputStream in = new PushbackInputStream(stored, 2);
    return mark(in) == GZIP ? new Gunzip(in) : in;
  }

  /** The stream's text, in an encoding that extends ASCII. */
  public static InputStream text(InputStream stored) throws IOException {
    PushbackInputStream in = new PushbackInputStream(inflated(stored), 2);
    return UTF_16_MARKS.contains(mark(in))
        ? new ReaderInputStream(new InputStreamReader(in, UTF_16), UTF_8, 1 << 16)
        : in;
  }

  /** Whether a file is neither gzip nor UTF-16, so that reading can begin at any byte. */
  public static boolean isPlain(FileSystems fileSystems, PinnedFile file) throws IOException {
    try (ByteStream stored = new ByteStream(fileSystems, file, 0)) {
      int mark = mark(new PushbackInputStream(stored, 2));
      return mark != GZIP && !UTF_16_MARKS.contains(mark);
    }
  }

  /** The first bytes of a file, after any gzip. */
  public static byte[] readStart(FileSystems fileSystems, PinnedFile file, int bytes)
      throws IOException {
    try (ByteStream stored = new ByteStream(fileSystems, file, 0);
        InputStream in = inflated(stored)) {
      return in.readNBytes(bytes);
    } catch (EOFException | ZipException e) {
      throw new BadInputException(FileSystems.display(file.path()) + ": " + damage(e), e);
    }
  }

  /** One gzip member. */
  public static byte[] gzip(byte[] plain) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = new FastGzip(bytes)) {
      out.write(plain);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  /** The cause and the remedy, for what {@link #inflated} or its stream threw. */
  public static String damage(IOException thrown) {
    return thrown instanceof EOFException
        ? "the gzip data is cut off. Copy or save the file again."
        : "the gzip data is damaged (" + thrown.getMessage() + "). Copy or save the file again.";
  }

  private static int mark(PushbackInputStream in) throws IOException {
    byte[] first = in.readNBytes(2);
    in.unread(first);
    return first.length < 2 ? 0 : ByteBuffer.wrap(first).getChar();
  }

  /** The JDK takes a later member whose header is cut off or damaged for the end of the file. */
  private static final class Gunzip extends GZIPInputStream {
    private static final int TRAILER_BYTES = 8;

    Gunzip(InputStream stored) throws IOException {
      super(stored, GZIP_BUFFER_BYTES);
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

  /** On digits, the default level takes several times as long to save a few parts in a hundred. */
  public static final class FastGzip extends GZIPOutputStream {
    public FastGzip(OutputStream out) throws IOException {
      super(out, 1 << 16);
      def.setLevel(Deflater.BEST_SPEED);
    }
  }
}
