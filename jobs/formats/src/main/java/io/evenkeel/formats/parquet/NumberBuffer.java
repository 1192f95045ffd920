package io.evenkeel.formats.parquet;

import io.evenkeel.formats.matrix.ElementType;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** A growing run of little-endian numbers, which a sink can take as they lie. */
final class NumberBuffer {
  private final ElementType type;
  private ByteBuffer bytes = ByteBuffer.allocate(0).order(ByteOrder.LITTLE_ENDIAN);

  NumberBuffer(ElementType type) {
    this.type = type;
  }

  ElementType type() {
    return type;
  }

  int size() {
    return bytes.position() / type.bytes();
  }

  double get(int index) {
    return type.get(bytes, index * type.bytes());
  }

  void add(double value) {
    int at = extend(type.bytes());
    type.put(bytes, at, value);
  }

  /** Adds those that remain in a buffer, which are of this type. */
  void add(ByteBuffer values) {
    int at = extend(values.remaining());
    bytes.put(at, values, values.position(), values.remaining());
  }

  /** Adds so many, which the caller puts into the view of them that is returned. */
  ByteBuffer grow(int count) {
    int at = extend(count * type.bytes());
    return bytes.slice(at, count * type.bytes()).order(ByteOrder.LITTLE_ENDIAN);
  }

  void repeat(double value, int count) {
    for (int i = 0; i < count; i++) {
      add(value);
    }
  }

  /** Cuts it short, or makes room for numbers that are then put into its {@link #view}. */
  void resize(int size) {
    extend(size * type.bytes() - bytes.position());
  }

  /** A view of them all, valid until the next is added. */
  ByteBuffer view() {
    return bytes.slice(0, bytes.position()).order(ByteOrder.LITTLE_ENDIAN);
  }

  private int extend(int count) {
    int at = bytes.position();
    if (count > bytes.remaining()) {
      bytes =
          ByteBuffer.allocate(at + Math.max(count, at / 2))
              .order(ByteOrder.LITTLE_ENDIAN)
              .put(bytes.flip());
    }
    bytes.position(at + count);
    return at;
  }
}
