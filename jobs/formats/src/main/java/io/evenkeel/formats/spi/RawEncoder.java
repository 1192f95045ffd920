package io.evenkeel.formats.spi;

import io.evenkeel.formats.matrix.ElementType;
import java.io.IOException;
import java.util.Set;
import java.util.function.Function;

/** Bare little-endian values by rows, after a header that the format supplies. */
public record RawEncoder(Function<Schema, byte[]> headers) implements Encoder {
  private static final double VALUE_SECONDS = 3e-9;

  @Override
  public Set<Trait> traits() {
    return Set.of(Trait.RAW_VALUES);
  }

  @Override
  public Cost cost(ElementType type) {
    return new Cost(VALUE_SECONDS, type.bytes(), type.bytes());
  }

  @Override
  public byte[] header(Schema schema) {
    return headers.apply(schema);
  }

  @Override
  public Writer open(PartSpec part, PartOutput out) {
    return new Writer() {
      @Override
      public void values(double[] values, int count) throws IOException {
        out.binary(values, count);
      }
    };
  }
}
