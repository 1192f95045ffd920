package io.evenkeel.formats.parquet;

import java.util.Arrays;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/**
 * The least and greatest of a chunk's signed integers or texts, by which readers skip row groups.
 */
final class Bounds {
  private long least = Long.MAX_VALUE;
  private long greatest = Long.MIN_VALUE;
  private byte @Nullable [] first;
  private byte[] last = new byte[0];

  void add(long value) {
    least = Math.min(least, value);
    greatest = Math.max(greatest, value);
  }

  void add(byte[] value) {
    if (first == null || Arrays.compareUnsigned(value, first) < 0) {
      first = value;
    }
    if (Arrays.compareUnsigned(value, last) > 0) {
      last = value;
    }
  }

  void addTo(Statistics statistics, Type type) {
    if (first != null) {
      statistics.setMin_value(first).setMax_value(last);
    } else {
      statistics.setMin_value(plain(least, type)).setMax_value(plain(greatest, type));
    }
  }

  private static byte[] plain(long value, Type type) {
    return type == Type.INT32 ? BytesUtils.intToBytes((int) value) : BytesUtils.longToBytes(value);
  }
}
