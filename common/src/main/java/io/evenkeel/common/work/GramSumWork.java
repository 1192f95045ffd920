package io.evenkeel.common.work;

import java.util.List;
import java.util.Optional;

/**
 * Puts rows of a symmetric product together from its cells. A unit is a row.
 *
 * @param partials the attempt that wrote each cell
 */
public record GramSumWork(GramGrid grid, List<String> partials, ProductResult result)
    implements Work {
  public GramSumWork {
    partials = List.copyOf(partials);
  }

  @Override
  public Optional<String> describe(Range range) {
    return Optional.of("the sum of rows " + range.inWords());
  }
}
