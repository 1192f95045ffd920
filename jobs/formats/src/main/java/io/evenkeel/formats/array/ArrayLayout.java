package io.evenkeel.formats.array;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.BadInputException;
import io.evenkeel.formats.io.LogicalFile;
import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.formats.matrix.StoredArray;
import io.evenkeel.formats.matrix.StoredType;
import java.nio.ByteOrder;

/**
 * How a matrix or a vector lies in a {@link FileSegment}.
 *
 * @param dataOffset where it begins
 * @param lengthPrefixed whether each row follows its length, as a 32-bit integer
 */
public record ArrayLayout(
    @JsonProperty("type") StoredType type,
    @JsonProperty("bigEndian") boolean bigEndian,
    @JsonProperty("fortranOrder") boolean fortranOrder,
    @JsonProperty("shape") Shape shape,
    @JsonProperty("dataOffset") long dataOffset,
    @JsonProperty("lengthPrefixed") boolean lengthPrefixed) {
  /** Little-endian values, row by row. */
  public static ArrayLayout byRows(StoredType type, Shape shape, long dataOffset) {
    return new ArrayLayout(type, false, false, shape, dataOffset, false);
  }

  /**
   * Returns this layout, of the array that has this name.
   *
   * @throws BadInputException if it is no matrix or vector, or is too large
   */
  public ArrayLayout checked(String name) {
    if (shape.axes() < 1 || shape.axes() > 2) {
      throw new BadInputException(
          "%s holds a %s-dimensional array, not a matrix or a vector. Reshape it to two dimensions."
              .formatted(name, shape.axes()));
    }
    shape.checkSize(name, type.computedAs());
    return this;
  }

  public long rowBytes() {
    return shape.columns() * type.bytes() + (lengthPrefixed ? Integer.BYTES : 0);
  }

  public long dataBytes() {
    return shape.rows() * rowBytes();
  }

  public ByteOrder byteOrder() {
    return bigEndian ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN;
  }

  /** The array, in a segment that begins at this byte of a file. */
  public StoredArray array(LogicalFile file, long offset) {
    StoredArray.Order order = fortranOrder ? StoredArray.Order.COLUMNS : StoredArray.Order.ROWS;
    return new StoredArray(
        file, offset + dataOffset, type, bigEndian, shape.rows(), shape.columns(), order, 1);
  }

  boolean isByColumns() {
    return fortranOrder && shape.rows() > 1 && shape.columns() > 1;
  }
}
