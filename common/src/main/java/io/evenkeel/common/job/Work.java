package io.evenkeel.common.job;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.databind.annotation.JsonTypeIdResolver;
import java.util.Optional;

/** What a worker needs in order to run any range of one stage. Each has a {@link TaskType}. */
@JsonTypeInfo(use = JsonTypeInfo.Id.CUSTOM, property = "kind")
@JsonTypeIdResolver(JobTypes.WorkKinds.class)
public interface Work {
  /** These units in words, for people. */
  default Optional<String> describe(Range range) {
    return Optional.empty();
  }

  /** Empty if these units have no place on a map. */
  default Optional<ResultRegion> region(Range range) {
    return Optional.empty();
  }
}
