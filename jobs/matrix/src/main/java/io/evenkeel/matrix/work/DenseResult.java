package io.evenkeel.matrix.work;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.job.Range;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.matrix.NpyHeader;
import io.evenkeel.formats.matrix.Shape;
import java.net.URI;

/**
 * A {@code .npy} file in the making. Each attempt writes a run of its entries to a part of its own,
 * and the part that has the first entry begins with the header.
 *
 * @param directory holds the parts
 */
public record DenseResult(
    @JsonProperty("directory") URI directory,
    @JsonProperty("type") ElementType type,
    @JsonProperty("shape") Shape shape)
    implements ProductResult {
  @Override
  public long heldRowBytes() {
    return 0;
  }

  public byte[] header() {
    return NpyHeader.encode(type, shape);
  }

  /** What comes before the entries in the part that has this range. */
  public byte[] prefix(Range range) {
    return range.from() == 0 ? header() : new byte[0];
  }

  /** The length of the whole file. */
  public long bytes() {
    return header().length + shape.entries() * type.bytes();
  }
}
