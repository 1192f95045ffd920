package io.evenkeel.matrix.join;

import io.evenkeel.formats.spi.PartOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;

/**
 * Sorts as many keys as fit in memory, and writes them as a {@link KeyRun}. Equal keys keep their
 * order.
 */
final class KeySorter {
  private static final int INDEX_BITS = 19;
  static final int MAX_KEYS = 1 << INDEX_BITS;

  /**
   * Keys are sorted so many bytes at a time, packed in a long above their length and their index.
   */
  private static final int STEP_BYTES = 5;

  private static final int LENGTH_BITS = 3;

  private static final int SAMPLED_KEYS = 1 << 14;
  private static final int MAX_SAMPLE_BYTES = 256;

  private final int[] starts;
  private final long[] order;
  private byte[] bytes = new byte[1 << 16];
  private int count;

  KeySorter(int keys) {
    this.starts = new int[keys + 1];
    this.order = new long[keys];
  }

  void add(byte[] key) {
    int end = starts[count] + key.length;
    if (end > bytes.length) {
      bytes = Arrays.copyOf(bytes, end + end / 2);
    }
    System.arraycopy(key, 0, bytes, starts[count], key.length);
    order[count] = count;
    starts[++count] = end;
  }

  /** {@code firstPlace} is that of the first key that was added. */
  KeyRun write(PartOutput out, int firstPlace) throws IOException {
    sort(0, count, 0);
    List<Integer> offsets = new ArrayList<>();
    int recordBytes = 0;
    for (int i = 0; i < count; i++) {
      if (i % KeyRun.BLOCK_RECORDS == 0) {
        offsets.add(recordBytes);
      }
      recordBytes += writeRecord(out, index(i), firstPlace + index(i));
    }
    int indexBytes = 0;
    for (int block = 0; block < offsets.size(); block++) {
      indexBytes += writeRecord(out, index(block * KeyRun.BLOCK_RECORDS), offsets.get(block));
    }
    return new KeyRun(recordBytes, indexBytes);
  }

  /** The starts of some evenly spaced keys, in hexadecimal, once they have been written. */
  List<String> sample() {
    List<String> sample = new ArrayList<>();
    for (int i = SAMPLED_KEYS / 2; i < count; i += SAMPLED_KEYS) {
      int from = starts[index(i)];
      sample.add(
          HexFormat.of()
              .formatHex(bytes, from, Math.min(starts[index(i) + 1], from + MAX_SAMPLE_BYTES)));
    }
    return sample;
  }

  private int writeRecord(PartOutput out, int index, int number) throws IOException {
    int length = starts[index + 1] - starts[index];
    out.int16(length);
    out.bytes(bytes, starts[index], length);
    out.int32(number);
    return KeyRun.OVERHEAD_BYTES + length;
  }

  /** Sorts a range of keys whose first {@code depth} bytes are equal. */
  private void sort(int from, int to, int depth) {
    for (int i = from; i < to; i++) {
      order[i] = pack(index(i), depth);
    }
    Arrays.sort(order, from, to);
    for (int first = from, end; first < to; first = end) {
      long step = order[first] >> INDEX_BITS;
      end = first + 1;
      while (end < to && order[end] >> INDEX_BITS == step) {
        end++;
      }
      boolean keysGoOn = (step & ((1 << LENGTH_BITS) - 1)) > STEP_BYTES;
      if (keysGoOn && end - first > 1) {
        sort(first, end, depth + STEP_BYTES);
      }
    }
  }

  private long pack(int index, int depth) {
    int from = starts[index] + depth;
    int left = starts[index + 1] - from;
    long step = 0;
    for (int i = 0; i < STEP_BYTES; i++) {
      step = step << Byte.SIZE | (i < left ? Byte.toUnsignedInt(bytes[from + i]) : 0);
    }
    return (step << LENGTH_BITS | Math.min(left, STEP_BYTES + 1)) << INDEX_BITS | index;
  }

  private int index(int rank) {
    return (int) order[rank] & (MAX_KEYS - 1);
  }
}
