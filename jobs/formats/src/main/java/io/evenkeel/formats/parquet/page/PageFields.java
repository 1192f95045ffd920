package io.evenkeel.formats.parquet.page;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Takes fields from the front of a page, and reports damage if they are not all there. */
final class PageFields {
  private PageFields() {}

  static void require(ByteBuffer in, long count) throws ParquetException {
    if (count < 0 || count > in.remaining()) {
      throw ParquetException.damaged("a page ends before its values do");
    }
  }

  /** A little-endian view of the next bytes. */
  static ByteBuffer take(ByteBuffer in, long count) throws ParquetException {
    require(in, count);
    ByteBuffer taken = in.slice(in.position(), (int) count).order(ByteOrder.LITTLE_ENDIAN);
    in.position(in.position() + (int) count);
    return taken;
  }

  /** The bytes that follow a length of four bytes. */
  static ByteBuffer takePrefixed(ByteBuffer in) throws ParquetException {
    require(in, Integer.BYTES);
    return take(in, in.getInt());
  }

  static int unsignedByte(ByteBuffer in) throws ParquetException {
    require(in, 1);
    return Byte.toUnsignedInt(in.get());
  }

  /** ULEB128. */
  static long varint(ByteBuffer in) throws ParquetException {
    long value = 0;
    for (int shift = 0; shift < Long.SIZE; shift += 7) {
      int next = unsignedByte(in);
      value |= (next & 0x7fL) << shift;
      if (next < 0x80) {
        return value;
      }
    }
    throw ParquetException.damaged("a page has an integer of more than 64 bits");
  }

  static long zigzag(ByteBuffer in) throws ParquetException {
    long folded = varint(in);
    return (folded >>> 1) ^ -(folded & 1);
  }
}
