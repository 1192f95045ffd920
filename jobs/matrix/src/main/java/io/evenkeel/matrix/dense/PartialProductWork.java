package io.evenkeel.matrix.dense;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.ResultRegion;
import io.evenkeel.common.job.Work;
import java.util.Optional;

/**
 * Computes all of a small product over a segment of its inner dimension. A unit is a segment, and
 * its part is the bare entries of that partial product.
 */
public record PartialProductWork(
    @JsonProperty("product") TiledProduct product, @JsonProperty("segments") int segments)
    implements Work {
  /** Where a segment begins in the inner dimension, and so where the one before it ends. */
  public long start(long segment) {
    return product.inner() * segment / segments;
  }

  @Override
  public Optional<String> describe(Range range) {
    return Optional.of("all of C, over inner indices " + inner(range).inWords());
  }

  @Override
  public Optional<ResultRegion> region(Range range) {
    return Optional.of(
        new ResultRegion(
            "All of C, by the rows of B that it sums",
            ResultRegion.Unit.ROWS,
            inner(range),
            product.inner()));
  }

  private Range inner(Range range) {
    return new Range(start(range.from()), start(range.to()));
  }
}
