package io.evenkeel.matrix.gram;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.Work;
import io.evenkeel.matrix.result.DenseResult;
import java.util.List;
import java.util.Optional;

/**
 * Puts rows of a symmetric product together from its cells. A unit is a row.
 *
 * @param partials the attempt that wrote each cell
 */
public record GramSumWork(
    @JsonProperty("grid") GramGrid grid,
    @JsonProperty("partials") List<String> partials,
    @JsonProperty("result") DenseResult result)
    implements Work {
  public GramSumWork {
    partials = List.copyOf(partials);
  }

  @Override
  public Optional<String> describe(Range range) {
    return Optional.of("the sum of rows " + range.inWords());
  }
}
