package io.evenkeel.matrix.generate;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.Work;
import io.evenkeel.matrix.result.DenseResult;
import java.util.Optional;

/** Writes random numbers. A unit is an entry, so that even one long row can be shared. */
public record GenerateWork(
    @JsonProperty("seed") long seed, @JsonProperty("result") DenseResult result) implements Work {
  @Override
  public Optional<String> describe(Range range) {
    return Optional.of("entries " + range.inWords());
  }
}
