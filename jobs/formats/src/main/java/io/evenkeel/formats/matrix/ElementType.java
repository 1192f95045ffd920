package io.evenkeel.formats.matrix;

import com.fasterxml.jackson.annotation.JsonValue;
import io.evenkeel.common.BadInputException;
import java.nio.ByteBuffer;

/** The precisions that matrices are stored and multiplied in. */
public enum ElementType {
  FLOAT64("float64", Double.BYTES),
  FLOAT32("float32", Float.BYTES);

  private final String label;
  private final int bytes;

  ElementType(String label, int bytes) {
    this.label = label;
    this.bytes = bytes;
  }

  /**
   * The type that NumPy knows by this name.
   *
   * @throws BadInputException if there is none
   */
  public static ElementType parse(String label) {
    for (ElementType type : values()) {
      if (type.label.equals(label)) {
        return type;
      }
    }
    throw new BadInputException("'" + label + "' is not an element type. Use float64 or float32.");
  }

  public int bytes() {
    return bytes;
  }

  /** The entry that starts at this byte of the buffer. */
  public double get(ByteBuffer buffer, int offset) {
    return this == FLOAT64 ? buffer.getDouble(offset) : buffer.getFloat(offset);
  }

  /** Stores the nearest value of this type at this byte of the buffer. */
  public void put(ByteBuffer buffer, int offset, double value) {
    if (this == FLOAT64) {
      buffer.putDouble(offset, value);
    } else {
      buffer.putFloat(offset, (float) value);
    }
  }

  @JsonValue
  @Override
  public String toString() {
    return label;
  }
}
