package io.evenkeel.matrix.search.filter;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.job.TaskResult;

/** How many pairs each rough product has estimated. */
public record PairCounts(
    @JsonProperty("int8") long int8,
    @JsonProperty("float32") long float32,
    @JsonProperty("sparse") long sparse) {
  public static final TaskResult.Key<PairCounts> KEY =
      new TaskResult.Key<>("pairCounts", PairCounts.class);
  public static final PairCounts NONE = new PairCounts(0, 0, 0);

  public PairCounts plus(PairCounts other) {
    return new PairCounts(int8 + other.int8, float32 + other.float32, sparse + other.sparse);
  }
}
