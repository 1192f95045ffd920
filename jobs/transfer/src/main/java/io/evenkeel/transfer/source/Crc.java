package io.evenkeel.transfer.source;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.nio.ByteBuffer;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;

/**
 * Both CRCs of a range of bytes. Which one HDFS stores was the writer's choice, and is not known
 * until the file's checksum arrives.
 */
public record Crc(
    @JsonProperty("length") long length,
    @JsonProperty("crc32c") int crc32c,
    @JsonProperty("crc32") int crc32) {
  public static final Crc EMPTY = new Crc(0, 0, 0);

  // Polynomials over GF(2), reflected: the highest bit is the constant term.
  private static final int CASTAGNOLI = 0x82F63B78;
  private static final int IEEE = 0xEDB88320;
  private static final int ONE = 0x80000000;
  private static final int X_TO_THE_EIGHTH = ONE >>> 8;

  /** The CRCs of these bytes followed by the next. */
  public Crc followedBy(Crc next) {
    return new Crc(
        length + next.length,
        shift(crc32c, next.length, CASTAGNOLI) ^ next.crc32c,
        shift(crc32, next.length, IEEE) ^ next.crc32);
  }

  private static int shift(int crc, long bytes, int modulus) {
    int result = crc;
    int power = X_TO_THE_EIGHTH;
    for (long rest = bytes; rest != 0 && result != 0; rest >>>= 1) {
      if ((rest & 1) != 0) {
        result = multiply(result, power, modulus);
      }
      power = multiply(power, power, modulus);
    }
    return result;
  }

  private static int multiply(int left, int right, int modulus) {
    int product = 0;
    int shifted = right;
    for (int term = ONE; term != 0; term >>>= 1) {
      if ((left & term) != 0) {
        product ^= shifted;
      }
      shifted = (shifted >>> 1) ^ ((shifted & 1) == 0 ? 0 : modulus);
    }
    return product;
  }

  /** Computes both CRCs incrementally. */
  public static final class Accumulator {
    private final CRC32C crc32c = new CRC32C();
    private final CRC32 crc32 = new CRC32();
    private long length;

    /** Leaves the buffer's position where it is. */
    public void add(ByteBuffer bytes) {
      length += bytes.remaining();
      crc32c.update(bytes.duplicate());
      crc32.update(bytes.duplicate());
    }

    public long length() {
      return length;
    }

    public Crc value() {
      return new Crc(length, (int) crc32c.getValue(), (int) crc32.getValue());
    }
  }
}
