package io.evenkeel.formats.parquet.page;

import java.nio.ByteBuffer;

/** The values of a dictionary page, by index. */
final class Dictionary {
  private final ByteBuffer values;
  private final int size;
  private final int width;

  /** For byte arrays, where each one's length is. */
  private final int[] offsets;

  Dictionary(Leaf leaf, ByteBuffer values, int size) throws ParquetException {
    this.values = values;
    this.size = size;
    this.width = leaf.width();
    PageFields.require(values, (long) size * (width == Leaf.VARIABLE ? Integer.BYTES : width));
    this.offsets = new int[width == Leaf.VARIABLE ? size : 0];
    for (int i = 0; i < offsets.length; i++) {
      offsets[i] = values.position();
      PageFields.takePrefixed(values);
    }
  }

  ByteBuffer byteArray(int index) throws ParquetException {
    return PageFields.takePrefixed(values.position(offsets[checked(index)]));
  }

  /** Puts values of a fixed width at the start of a little-endian buffer. */
  void gather(int[] indices, int count, ByteBuffer into) throws ParquetException {
    switch (width) {
      case Short.BYTES -> {
        for (int i = 0; i < count; i++) {
          into.putShort(i * Short.BYTES, values.getShort(checked(indices[i]) * Short.BYTES));
        }
      }
      case Integer.BYTES -> {
        for (int i = 0; i < count; i++) {
          into.putInt(i * Integer.BYTES, values.getInt(checked(indices[i]) * Integer.BYTES));
        }
      }
      case Long.BYTES -> {
        for (int i = 0; i < count; i++) {
          into.putLong(i * Long.BYTES, values.getLong(checked(indices[i]) * Long.BYTES));
        }
      }
      default -> {
        for (int i = 0; i < count; i++) {
          into.put(i * width, values, checked(indices[i]) * width, width);
        }
      }
    }
  }

  private int checked(int index) throws ParquetException {
    if (index < 0 || index >= size) {
      throw ParquetException.damaged("a page refers to a value that its dictionary lacks");
    }
    return index;
  }
}
