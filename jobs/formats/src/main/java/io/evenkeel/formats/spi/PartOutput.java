package io.evenkeel.formats.spi;

import com.fasterxml.jackson.core.io.NumberOutput;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.formats.io.Compression;
import io.evenkeel.formats.io.PartWriter;
import io.evenkeel.formats.matrix.ElementType;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Buffers a part file, and writes numbers to it in binary or as text, alike in every locale. */
public final class PartOutput implements Closeable {
  private static final int BUFFER_BYTES = 1 << 18;
  private static final int MAX_NUMBER_BYTES = 32;

  /** From here on, Java prints a whole number with an exponent. */
  private static final double MAX_PLAIN = 1e7;

  /** Below this too, Java prints a number with an exponent. */
  private static final double MIN_PLAIN = 1e-3;

  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

  private final PartWriter part;
  private final OutputStream out;
  private final boolean single;
  private final byte[] buffer = new byte[BUFFER_BYTES];
  private int length;

  /** Numbers are rounded to {@code type}. */
  public PartOutput(FileSystems fileSystems, URI path, ElementType type, boolean gzipped)
      throws IOException {
    this.part = new PartWriter(fileSystems, path);
    this.out = gzipped ? new Compression.FastGzip(new PartStream(part)) : new PartStream(part);
    this.single = type == ElementType.FLOAT32;
  }

  /** A working file that holds no matrix's values. */
  public PartOutput(FileSystems fileSystems, URI path) throws IOException {
    this(fileSystems, path, ElementType.FLOAT64, false);
  }

  /** Little-endian values. */
  public void binary(double[] values, int count) throws IOException {
    int size = single ? Float.BYTES : Double.BYTES;
    for (int done = 0; done < count; ) {
      makeRoom();
      int run = Math.min(count - done, (BUFFER_BYTES - length) / size);
      ByteBuffer room = ByteBuffer.wrap(buffer).order(ByteOrder.LITTLE_ENDIAN).position(length);
      if (single) {
        for (int i = 0; i < run; i++) {
          INTS.set(buffer, length + i * size, Float.floatToRawIntBits((float) values[done + i]));
        }
      } else {
        room.asDoubleBuffer().put(values, done, run);
      }
      length += run * size;
      done += run;
    }
  }

  public void int16(int bits) throws IOException {
    makeRoom();
    buffer[length++] = (byte) bits;
    buffer[length++] = (byte) (bits >> Byte.SIZE);
  }

  public void int32(int bits) throws IOException {
    makeRoom();
    INTS.set(buffer, length, bits);
    length += Integer.BYTES;
  }

  public void int64(long bits) throws IOException {
    makeRoom();
    LONGS.set(buffer, length, bits);
    length += Long.BYTES;
  }

  /**
   * The shortest digits that read back as exactly this value. A float32 gets those of its float64,
   * because a reader cannot know that it should round them further.
   */
  // Only NumberOutput's String has the shortest digits before Java 19, and it is ASCII.
  @SuppressWarnings("deprecation")
  public void number(double unrounded) throws IOException {
    double value = single ? (float) unrounded : unrounded;
    makeRoom();
    double magnitude = Math.abs(value);
    double scaled = Math.rint(magnitude * Digits.LIMIT);
    boolean plain = magnitude < MAX_PLAIN && (magnitude >= MIN_PLAIN || magnitude == 0);
    if (plain && scaled / Digits.LIMIT == magnitude) {
      // It has at most 15 digits. No two such numbers read back alike, so none is shorter.
      shortNumber(Double.doubleToRawLongBits(value) < 0, (long) scaled);
    } else {
      String text = Double.isFinite(value) ? NumberOutput.toString(value, true) : word(value);
      text.getBytes(0, text.length(), buffer, length);
      length += text.length();
    }
  }

  public void index(long index) throws IOException {
    makeRoom();
    length =
        index >= 0 && index < Digits.LIMIT
            ? Digits.putWhole((int) index, buffer, length)
            : NumberOutput.outputLong(index, buffer, length);
  }

  public void character(char ascii) throws IOException {
    makeRoom();
    buffer[length++] = (byte) ascii;
  }

  public void bytes(byte[] bytes, int from, int count) throws IOException {
    if (length + count > BUFFER_BYTES) {
      flush();
    }
    if (count > BUFFER_BYTES) {
      out.write(bytes, from, count);
    } else {
      System.arraycopy(bytes, from, buffer, length, count);
      length += count;
    }
  }

  /** All that remains in a buffer. */
  public void bytes(ByteBuffer bytes) throws IOException {
    while (bytes.hasRemaining()) {
      makeRoom();
      int run = Math.min(bytes.remaining(), BUFFER_BYTES - length);
      bytes.get(buffer, length, run);
      length += run;
    }
  }

  /** Keeps the part, and returns its length. */
  public long finish() throws IOException {
    flush();
    out.close();
    return part.finish();
  }

  @Override
  public void close() throws IOException {
    try (part) {
      out.close();
    }
  }

  private void shortNumber(boolean negative, long scaled) {
    if (negative) {
      buffer[length++] = '-';
    }
    length = Digits.putWhole((int) (scaled / Digits.LIMIT), buffer, length);
    buffer[length++] = '.';
    length = Digits.putFraction((int) (scaled % Digits.LIMIT), buffer, length);
  }

  private void makeRoom() throws IOException {
    if (length > BUFFER_BYTES - MAX_NUMBER_BYTES) {
      flush();
    }
  }

  private void flush() throws IOException {
    out.write(buffer, 0, length);
    length = 0;
  }

  private static String word(double value) {
    return Double.isNaN(value) ? "nan" : value > 0 ? "inf" : "-inf";
  }

  /** Closing it leaves the part open. */
  private static final class PartStream extends OutputStream {
    private final PartWriter part;

    PartStream(PartWriter part) {
      this.part = part;
    }

    @Override
    public void write(int one) throws IOException {
      write(new byte[] {(byte) one}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int from, int count) throws IOException {
      part.write(ByteBuffer.wrap(bytes, from, count));
    }
  }
}
