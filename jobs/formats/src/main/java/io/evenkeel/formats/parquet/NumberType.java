package io.evenkeel.formats.parquet;

import io.evenkeel.common.Quantities;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.matrix.IdType;
import io.evenkeel.formats.matrix.StoredType;
import io.evenkeel.formats.parquet.page.Leaf;
import io.evenkeel.formats.parquet.page.ParquetException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Optional;
import org.apache.parquet.format.Type;

/** Turns a leaf's values into the numbers that are computed with. */
sealed interface NumberType {
  /** Empty if the leaf holds no numbers. */
  static Optional<NumberType> of(Leaf leaf) {
    boolean narrow = leaf.width() == Integer.BYTES;
    return Optional.ofNullable(
        switch (ValueKind.of(leaf.element())) {
          case BOOLEAN -> new Binary(StoredType.BOOL);
          case SIGNED -> new Binary(narrow ? StoredType.INT32 : StoredType.INT64);
          case UNSIGNED -> new Binary(narrow ? StoredType.UINT32 : StoredType.UINT64);
          case FLOAT -> new Binary(narrow ? StoredType.FLOAT32 : StoredType.FLOAT64);
          case FLOAT16 -> new Binary(StoredType.FLOAT16);
          case DECIMAL -> new Decimal(leaf.element().getType(), ValueKind.scale(leaf.element()));
          default -> null;
        });
  }

  ElementType computedAs();

  /** Appends the nearest numbers to the {@code count} values that remain in a buffer. */
  void append(ByteBuffer values, int count, NumberBuffer into) throws ParquetException;

  /** A type that NumPy has too. */
  record Binary(StoredType stored) implements NumberType {
    @Override
    public ElementType computedAs() {
      return stored.computedAs();
    }

    @Override
    public void append(ByteBuffer values, int count, NumberBuffer into) {
      if (stored.suitsKernels()) {
        into.add(values);
        return;
      }
      ElementType type = into.type();
      ByteBuffer room = into.grow(count);
      int start = values.position();
      for (int i = 0; i < count; i++) {
        type.put(room, i * type.bytes(), stored.get(values, start + i * stored.bytes()));
      }
    }
  }

  /** An integer divided by a power of ten. */
  record Decimal(Type physical, int scale) implements NumberType {
    /** The greatest power of ten that a double holds exactly. */
    private static final int MAX_EXACT_SCALE = 22;

    private static final int EXACT_BITS = 53;

    /** Takes a value of so many bytes from a little-endian buffer. */
    static BigInteger unscaled(Type physical, ByteBuffer values, int width)
        throws ParquetException {
      if (physical == Type.INT32 || physical == Type.INT64) {
        return BigInteger.valueOf(physical == Type.INT32 ? values.getInt() : values.getLong());
      }
      if (width == 0 || width > IdType.MAX_BYTES) {
        throw ParquetException.damaged("a decimal has " + Quantities.count(width, "byte"));
      }
      byte[] bigEndian = new byte[width];
      values.get(bigEndian);
      return new BigInteger(bigEndian);
    }

    @Override
    public ElementType computedAs() {
      return ElementType.FLOAT64;
    }

    @Override
    public void append(ByteBuffer values, int count, NumberBuffer into) throws ParquetException {
      int width = values.remaining() / count;
      double divisor = Math.pow(10, scale);
      for (int i = 0; i < count; i++) {
        BigInteger unscaled = unscaled(physical, values, width);
        // Both ways round only once, which BigDecimal.doubleValue does not promise on Java 17.
        into.add(
            unscaled.bitLength() <= EXACT_BITS && scale <= MAX_EXACT_SCALE
                ? (double) unscaled.longValue() / divisor
                : Double.parseDouble(unscaled + "e-" + scale));
      }
    }
  }
}
