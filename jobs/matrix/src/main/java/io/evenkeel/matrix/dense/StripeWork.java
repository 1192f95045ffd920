package io.evenkeel.matrix.dense;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.ResultRegion;
import io.evenkeel.common.job.Work;
import java.util.Optional;

/** Computes rows of a product. A unit is a row. */
public record StripeWork(@JsonProperty("product") TiledProduct product) implements Work {
  @Override
  public Optional<String> describe(Range range) {
    return Optional.of("rows " + range.inWords());
  }

  @Override
  public Optional<ResultRegion> region(Range range) {
    return Optional.of(
        new ResultRegion("Rows of C", ResultRegion.Unit.ROWS, range, product.rows()));
  }
}
