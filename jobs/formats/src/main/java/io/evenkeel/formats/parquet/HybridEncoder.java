package io.evenkeel.formats.parquet;

import java.nio.ByteBuffer;

/** Parquet's encoding of levels and dictionary indices, as runs of one value or of packed bits. */
final class HybridEncoder {
  /** Runs of one value are the shorter form if they are at least this long on average. */
  private static final int MIN_RUN = 4;

  private static final int GROUP = 8;

  /** As the library writes them, so that a run's header is one byte. */
  private static final int MAX_PACKED = 63 * GROUP;

  private HybridEncoder() {}

  static int maxBytes(int count) {
    return (count + GROUP) * (Integer.BYTES + 1);
  }

  /** Writes the first {@code count} values, of so many bits each, to a little-endian buffer. */
  static void encode(int[] values, int count, int width, ByteBuffer out) {
    boolean repeats = runs(values, count) * MIN_RUN <= count;
    for (int from = 0, to; from < count; from = to) {
      if (repeats) {
        to = endOfRun(values, from, count);
        putRun(to - from, values[from], width, out);
      } else {
        to = Math.min(count, from + MAX_PACKED);
        putPacked(values, from, to, width, out);
      }
    }
  }

  static void putRun(int count, int value, int width, ByteBuffer out) {
    int header = count << 1;
    for (; header >= 0x80; header >>>= 7) {
      out.put((byte) (header | 0x80));
    }
    out.put((byte) header);
    putBytes(value, width, out);
  }

  private static int runs(int[] values, int count) {
    int runs = 1;
    for (int i = 1; i < count; i++) {
      runs += values[i] == values[i - 1] ? 0 : 1;
    }
    return runs;
  }

  private static int endOfRun(int[] values, int from, int count) {
    int end = from + 1;
    while (end < count && values[end] == values[from]) {
      end++;
    }
    return end;
  }

  /** Zeros fill the last group. */
  private static void putPacked(int[] values, int from, int to, int width, ByteBuffer out) {
    int groups = (to - from + GROUP - 1) / GROUP;
    out.put((byte) (groups << 1 | 1));
    long pending = 0;
    int bits = 0;
    for (int i = from; i < from + groups * GROUP; i++) {
      pending |= (long) (i < to ? values[i] : 0) << bits;
      bits += width;
      if (bits >= Integer.SIZE) {
        out.putInt((int) pending);
        pending >>>= Integer.SIZE;
        bits -= Integer.SIZE;
      }
    }
    putBytes((int) pending, bits, out);
  }

  private static void putBytes(int value, int bits, ByteBuffer out) {
    for (int shift = 0; shift < bits; shift += Byte.SIZE) {
      out.put((byte) (value >>> shift));
    }
  }
}
