package io.evenkeel.matrix.topk;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.ResultRegion;
import io.evenkeel.common.job.Work;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.matrix.dense.TiledProduct;
import java.util.Optional;

/**
 * Selects entries of a product whose inner dimension is short enough for one panel to hold all of
 * it. Each small tile is then complete after one call of the kernel, and is searched while it is
 * still in the processor's cache. A unit is a row.
 */
public record TopKWork(@JsonProperty("product") TiledProduct product) implements Work {
  public static final int TILE_ROWS = 1024;
  public static final int TILE_COLUMNS = 512;

  /** What each thread needs: a tile, a weight for each column and a sum for each row. */
  public static int threadBytes(ElementType type) {
    return (TILE_ROWS * TILE_COLUMNS + TILE_COLUMNS + TILE_ROWS) * type.bytes();
  }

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
