package io.evenkeel.formats.text;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackInputStream;
import java.nio.ByteBuffer;
import java.util.Set;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import org.apache.commons.io.input.ReaderInputStream;

/** Undoes what a file's first bytes announce: gzip, or UTF-16. */
public final class Coding {
  private static final int GZIP_BUFFER_BYTES = 1 << 18;
  private static final int GZIP = 0x1f8b;
  private static final Set<Integer> UTF_16_MARKS = Set.of(0xfffe, 0xfeff);

  private Coding() {}

  /** The stream's bytes, after any gzip. */
  public static InputStream inflated(InputStream stored) throws IOException {
    PushbackInputStream in = new PushbackInputStream(stored, 2);
    return mark(in) == GZIP ? new Gunzip(in) : in;
  }

  /** The stream's text, in an encoding that extends ASCII. */
  static InputStream text(InputStream stored) throws IOException {
    PushbackInputStream in = new PushbackInputStream(inflated(stored), 2);
    return UTF_16_MARKS.contains(mark(in))
        ? new ReaderInputStream(new InputStreamReader(in, UTF_16), UTF_8, 1 << 16)
        : in;
  }

  static boolean isPlain(InputStream stored) throws IOException {
    int mark = mark(new PushbackInputStream(stored, 2));
    return mark != GZIP && !UTF_16_MARKS.contains(mark);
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
}
