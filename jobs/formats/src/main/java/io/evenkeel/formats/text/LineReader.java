package io.evenkeel.formats.text;

import io.evenkeel.common.Quantities;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.formats.io.ByteStream;
import io.evenkeel.formats.io.Compression;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/**
 * The lines of a text file, as runs of bytes. A line ends at LF, CRLF or CR, and a byte-order mark
 * at its start is dropped.
 */
public final class LineReader implements Closeable {
  /** A worker holds a whole line on its heap. */
  public static final int MAX_BYTES = 16 << 20;

  private static final int READ_BYTES = 1 << 20;
  private static final VarHandle EIGHT_BYTES =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long EACH_BYTE = 0x0101010101010101L;

  private final ByteStream stored;
  private final String name;
  private @Nullable InputStream text;
  private byte[] bytes;
  private long firstOffset;
  private int filled;
  private boolean ended;
  private long offset;
  private int start;
  private int lastStart;
  private int end;
  private int next;

  /** Begins at a byte, which must be the first unless the file is divisible. */
  public LineReader(FileSystems fileSystems, TextFile file, long from) throws IOException {
    this.stored = new ByteStream(fileSystems, file.file(), from);
    this.name = file.name();
    this.text = file.divisible() ? stored : null;
    this.bytes = new byte[(int) Math.min(READ_BYTES, 4 * file.file().length() + 64)];
    this.firstOffset = from;
  }

  /** Moves to the next line, unless the file has ended. */
  public boolean next() throws IOException, LineException {
    start = next;
    if (!extend()) {
      return false;
    }
    offset = firstOffset + start;
    if (end - start >= 3
        && bytes[start] == (byte) 0xef
        && bytes[start + 1] == (byte) 0xbb
        && bytes[start + 2] == (byte) 0xbf) {
      start += 3;
    }
    return true;
  }

  /** Adds the next line to the present one, with the break between them, unless there is none. */
  boolean extend() throws IOException, LineException {
    int at = findBreak(next);
    // A last CR may be half of a CRLF.
    while (!ended && (at == filled || (at + 1 == filled && bytes[at] == '\r'))) {
      checkLength(at);
      at -= start;
      refill();
      at = findBreak(at);
    }
    if (next == filled) {
      return false;
    }
    checkLength(at);
    lastStart = next;
    end = at;
    boolean pair = at + 1 < filled && bytes[at] == '\r' && bytes[at + 1] == '\n';
    next = Math.min(filled, at + (pair ? 2 : 1));
    return true;
  }

  /** Gives the line to a parser. */
  public void feed(LineParser parser) throws IOException, LineException {
    parser.parse(bytes, start, end, offset);
  }

  /** Asks a parser about the line that was read last, without any that it was added to. */
  boolean beginsRecord(LineParser parser) {
    return parser.beginsRecord(bytes, lastStart, end);
  }

  /** Where in the text the line begins. */
  public long offset() {
    return offset;
  }

  /** Where in the text the next line begins. */
  public long nextOffset() {
    return firstOffset + next;
  }

  /** How far the file itself has been read. */
  public long storedPosition() {
    return stored.position();
  }

  byte[] copy() {
    return Arrays.copyOfRange(bytes, start, end);
  }

  @Override
  public void close() throws IOException {
    (text == null ? stored : text).close();
  }

  private int findBreak(int from) {
    int at = from;
    while (at < filled) {
      // Passes over eight bytes at a time, unless one of them is CR or less.
      for (; at + Long.BYTES <= filled; at += Long.BYTES) {
        long word = (long) EIGHT_BYTES.get(bytes, at);
        long low = (word - EACH_BYTE * ('\r' + 1)) & ~word & (EACH_BYTE << 7);
        if (low != 0) {
          at += Long.numberOfTrailingZeros(low) >>> 3;
          break;
        }
      }
      if (at == filled || bytes[at] == '\n' || bytes[at] == '\r') {
        break;
      }
      at++;
    }
    return at;
  }

  private void checkLength(int at) throws LineException {
    if (at - start > MAX_BYTES) {
      throw new LineException(
          0,
          "the line is longer than the limit of %s. Save so wide a matrix as .npy or .mtx."
              .formatted(Quantities.bytes(MAX_BYTES)));
    }
  }

  private void refill() throws IOException, LineException {
    if (start > 0) {
      System.arraycopy(bytes, start, bytes, 0, filled - start);
      firstOffset += start;
      filled -= start;
      next -= start;
      start = 0;
    } else if (filled == bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.min(4 * filled, MAX_BYTES + 2));
    }
    try {
      if (text == null) {
        text = Compression.text(stored, name);
      }
      int count = text.read(bytes, filled, Math.min(READ_BYTES, bytes.length - filled));
      ended = count < 0;
      filled += Math.max(0, count);
    } catch (ZipException e) {
      throw new LineException(0, String.valueOf(e.getMessage()));
    }
  }
}
