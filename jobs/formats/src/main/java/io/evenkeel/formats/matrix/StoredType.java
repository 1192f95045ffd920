package io.evenkeel.formats.matrix;

import com.fasterxml.jackson.annotation.JsonValue;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** NumPy's real types, and bfloat16. */
public enum StoredType {
  BOOL("bool", 1, "b1", "?"),
  INT8("int8", 1, "i1", "b"),
  INT16("int16", 2, "i2", "h"),
  INT32("int32", 4, "i4", "i"),
  INT64("int64", 8, "i8", "q"),
  UINT8("uint8", 1, "u1", "B"),
  UINT16("uint16", 2, "u2", "H"),
  UINT32("uint32", 4, "u4", "I"),
  UINT64("uint64", 8, "u8", "Q"),
  FLOAT16("float16", 2, "f2", "e"),
  /** The upper half of a float32. NumPy has no code for it. */
  BFLOAT16("bfloat16", 2, "", ""),
  FLOAT32("float32", 4, "f4", "f"),
  FLOAT64("float64", 8, "f8", "d"),
  /** The 80-bit {@code longdouble} of x86-64, with 6 bytes of padding. */
  FLOAT128("float128", 16, "f16", "g");

  private static final int EXTENDED_BIAS = 16_383;
  private static final int EXTENDED_SPECIAL = 0x7fff;

  private final String label;
  private final int bytes;
  private final String code;
  private final String letter;

  StoredType(String label, int bytes, String code, String letter) {
    this.label = label;
    this.bytes = bytes;
    this.code = code;
    this.letter = letter;
  }

  /** The type that NumPy knows by this name, which has no mark of byte order. */
  public static Optional<StoredType> named(String name) {
    return Stream.of(values())
        .filter(type -> List.of(type.label, type.code, type.letter).contains(name))
        .findFirst();
  }

  public static StoredType of(ElementType type) {
    return type == ElementType.FLOAT64 ? FLOAT64 : FLOAT32;
  }

  public int bytes() {
    return bytes;
  }

  /** The precision that it is computed in, unless the user chooses. */
  public ElementType computedAs() {
    return this == FLOAT16 || this == BFLOAT16 || this == FLOAT32
        ? ElementType.FLOAT32
        : ElementType.FLOAT64;
  }

  /** Whether a kernel can take it as it is. */
  public boolean suitsKernels() {
    return this == FLOAT32 || this == FLOAT64;
  }

  /** The float64 nearest to the entry that starts at this byte of the buffer. */
  public double get(ByteBuffer buffer, int offset) {
    return switch (this) {
      case BOOL -> buffer.get(offset) == 0 ? 0 : 1;
      case INT8 -> buffer.get(offset);
      case INT16 -> buffer.getShort(offset);
      case INT32 -> buffer.getInt(offset);
      case INT64 -> (double) buffer.getLong(offset);
      case UINT8 -> Byte.toUnsignedInt(buffer.get(offset));
      case UINT16 -> Short.toUnsignedInt(buffer.getShort(offset));
      case UINT32 -> (double) Integer.toUnsignedLong(buffer.getInt(offset));
      case UINT64 -> unsigned(buffer.getLong(offset));
      case FLOAT16 -> half(buffer.getShort(offset));
      case BFLOAT16 -> Float.intBitsToFloat(buffer.getShort(offset) << Short.SIZE);
      case FLOAT32 -> buffer.getFloat(offset);
      case FLOAT64 -> buffer.getDouble(offset);
      case FLOAT128 -> extended(buffer, offset);
    };
  }

  /**
   * Whether the first entries of a float128 array are x86-64's. Other processors give that name to
   * IEEE's quadruple precision, and the header does not tell which.
   */
  public static boolean areExtended(ByteBuffer entries) {
    boolean anyNumber = false;
    boolean anyPadding = false;
    for (int at = 0; at + FLOAT128.bytes <= entries.limit(); at += FLOAT128.bytes) {
      long significand = entries.getLong(at + significandOffset(entries));
      int exponent = entries.getShort(at + exponentOffset(entries)) & EXTENDED_SPECIAL;
      boolean plausible =
          exponent == 0
              ? significand == 0
              : significand < 0
                  && (exponent == EXTENDED_SPECIAL || Math.abs(exponent - EXTENDED_BIAS) < 1100);
      if (!plausible) {
        return false;
      }
      anyNumber |= exponent != 0;
      anyPadding |= entries.getShort(at + (isLittle(entries) ? 14 : 0)) != 0;
    }
    return anyNumber || !anyPadding;
  }

  @JsonValue
  @Override
  public String toString() {
    return label;
  }

  /** The bit that is shifted out is kept in the last place, so that the value is rounded once. */
  private static double unsigned(long bits) {
    return bits >= 0 ? (double) bits : 2 * (double) ((bits >>> 1) | (bits & 1));
  }

  private static double half(short bits) {
    int exponent = (bits >> 10) & 0x1f;
    int fraction = bits & 0x3ff;
    double size =
        switch (exponent) {
          case 0 -> fraction * 0x1p-24;
          case 0x1f -> fraction == 0 ? Double.POSITIVE_INFINITY : Double.NaN;
          default -> (fraction | 0x400) * (double) (1 << exponent) * 0x1p-25;
        };
    // A branch on the sign would be mispredicted half the time.
    return Math.copySign(size, bits);
  }

  private static double extended(ByteBuffer buffer, int offset) {
    long significand = buffer.getLong(offset + significandOffset(buffer));
    short signAndExponent = buffer.getShort(offset + exponentOffset(buffer));
    int exponent = signAndExponent & EXTENDED_SPECIAL;
    double special = significand << 1 == 0 ? Double.POSITIVE_INFINITY : Double.NaN;
    double size =
        exponent == EXTENDED_SPECIAL
            ? special
            : Math.scalb(unsigned(significand), exponent - EXTENDED_BIAS - 63);
    return signAndExponent < 0 ? -size : size;
  }

  private static int significandOffset(ByteBuffer buffer) {
    return isLittle(buffer) ? 0 : 8;
  }

  private static int exponentOffset(ByteBuffer buffer) {
    return isLittle(buffer) ? 8 : 6;
  }

  private static boolean isLittle(ByteBuffer buffer) {
    return buffer.order().equals(ByteOrder.LITTLE_ENDIAN);
  }
}
