package io.evenkeel.matrix.dense;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.Work;
import io.evenkeel.matrix.result.DenseResult;
import java.util.List;
import java.util.Optional;

/**
 * Adds up partial products. A unit is an entry of the result.
 *
 * @param partials the attempts that wrote them, in the order of the sum
 */
public record SumWork(
    @JsonProperty("partials") List<String> partials, @JsonProperty("result") DenseResult result)
    implements Work {
  public SumWork {
    partials = List.copyOf(partials);
  }

  @Override
  public Optional<String> describe(Range range) {
    return Optional.of("the sum of entries " + range.inWords());
  }
}
