package io.evenkeel.matrix.gram;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.ResultRegion;
import io.evenkeel.common.job.Work;
import io.evenkeel.matrix.dense.TiledProduct;
import java.util.Optional;

/**
 * Computes cells of a symmetric product. A unit is a cell. Its part is the block's bare entries and
 * then, unless it is on the diagonal, those of its mirror image.
 */
public record GramWork(
    @JsonProperty("product") TiledProduct product, @JsonProperty("grid") GramGrid grid)
    implements Work {
  @Override
  public Optional<String> describe(Range range) {
    GramGrid.Cell cell = grid.cell((int) range.from());
    return Optional.of(
        "rows %s and columns %s, over inner indices %s"
            .formatted(
                grid.indices(cell.row()).inWords(),
                grid.indices(cell.column()).inWords(),
                grid.depth(cell.segment()).inWords()));
  }

  @Override
  public Optional<ResultRegion> region(Range range) {
    return grid.blocksAcross() > 1
        ? Optional.empty()
        : Optional.of(
            new ResultRegion(
                "All of C, by the rows of B that it sums",
                ResultRegion.Unit.ROWS,
                grid.depth((int) range.from()),
                grid.inner()));
  }
}
