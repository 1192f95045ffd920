package io.evenkeel.common.work;

import java.util.List;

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
}
