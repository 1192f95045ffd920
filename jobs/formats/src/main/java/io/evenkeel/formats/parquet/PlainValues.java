package io.evenkeel.formats.parquet;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Set;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;

/** Gathers a column's values in the plain encoding, a page at a time, with their bounds. */
final class PlainValues {
  private final Type type;

  /** Whether values sort as their physical type does, so that its least and greatest are true. */
  private final boolean hasBounds;

  private ByteBuffer page = ByteBuffer.allocate(0);
  private Bounds bounds = new Bounds();
  private int count;

  PlainValues(SchemaElement field) {
    this.type = field.getType();
    this.hasBounds =
        Set.of(ValueKind.SIGNED, ValueKind.TEXT, ValueKind.DATE).contains(ValueKind.of(field));
  }

  void add(boolean value) {
    int bit = count % Byte.SIZE;
    if (bit == 0) {
      roomFor(1).put((byte) 0);
    } else {
      count++;
    }
    int last = page.position() - 1;
    page.put(last, (byte) (page.get(last) | (value ? 1 << bit : 0)));
  }

  void add(int value) {
    roomFor(Integer.BYTES).putInt(value);
    bounds.add(value);
  }

  void add(long value) {
    roomFor(Long.BYTES).putLong(value);
    bounds.add(value);
  }

  void add(float value) {
    roomFor(Float.BYTES).putFloat(value);
  }

  void add(double value) {
    roomFor(Double.BYTES).putDouble(value);
  }

  /** The array may be kept. */
  void add(byte[] value) {
    roomFor(Integer.BYTES + value.length);
    (type == Type.BYTE_ARRAY ? page.putInt(value.length) : page).put(value);
    bounds.add(value);
  }

  /** Of the page. */
  int count() {
    return count;
  }

  int bytes() {
    return page.position();
  }

  /** Begins another page, which overwrites the one returned. */
  ByteBuffer endPage() {
    ByteBuffer ended = page.slice(0, page.position());
    page.clear();
    count = 0;
    return ended;
  }

  /** Returns the statistics of all values since the last call. */
  Statistics endChunk() {
    Statistics statistics = new Statistics().setNull_count(0);
    if (hasBounds) {
      bounds.addTo(statistics, type);
    }
    bounds = new Bounds();
    return statistics;
  }

  /** Counts a value of at most so many bytes. */
  private ByteBuffer roomFor(int bytes) {
    if (page.remaining() < bytes) {
      page =
          ByteBuffer.allocate(2 * page.capacity() + bytes)
              .order(ByteOrder.LITTLE_ENDIAN)
              .put(page.flip());
    }
    count++;
    return page;
  }
}
