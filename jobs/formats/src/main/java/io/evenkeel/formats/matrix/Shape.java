package io.evenkeel.formats.matrix;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.BadInputException;
import io.evenkeel.common.Quantities;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** The lengths of an array's axes, as in NumPy: two for a matrix, one for a vector. */
public record Shape(@JsonProperty("lengths") List<Long> lengths) {
  /** The most data that one matrix may hold, 64 TiB. */
  public static final long MAX_BYTES = 1L << 46;

  public Shape {
    lengths = List.copyOf(lengths);
  }

  public static Shape of(long... lengths) {
    return new Shape(Arrays.stream(lengths).boxed().toList());
  }

  public int axes() {
    return lengths.size();
  }

  public long length(int axis) {
    return lengths.get(axis);
  }

  /** A vector is one column, and a single number one row of it. */
  public long rows() {
    return axes() > 0 ? length(0) : 1;
  }

  public long columns() {
    return axes() > 1 ? length(1) : 1;
  }

  /** As in NumPy, a vector is its own transpose. */
  public Shape transposed() {
    return axes() == 2 ? of(length(1), length(0)) : this;
  }

  public long entries() {
    return lengths.stream().reduce(1L, Math::multiplyExact);
  }

  /**
   * Refuses a size past the limit. As in NumPy, an empty axis does not make a vast one valid.
   *
   * @param subject how the message names the array
   */
  public void checkSize(String subject, ElementType type) {
    double bytes = type.bytes();
    for (long length : lengths) {
      if (length < 0) {
        throw new BadInputException(subject + " cannot have the negative size " + this + ".");
      }
      bytes *= (double) Math.max(1, length);
    }
    if (bytes > (double) MAX_BYTES) {
      throw new BadInputException(
          "%s is too large: %s in %s is past the limit of %s for one matrix."
              .formatted(subject, this, type, Quantities.bytes(MAX_BYTES)));
    }
  }

  @Override
  public String toString() {
    return switch (axes()) {
      case 0 -> "a single number";
      case 1 -> "a vector of " + Quantities.number(length(0));
      default -> lengths.stream().map(Quantities::number).collect(Collectors.joining(" x "));
    };
  }
}
