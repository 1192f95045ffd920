package io.evenkeel.matrix.shuffle;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.job.TaskResult;
import io.evenkeel.formats.matrix.SparsePart;
import java.util.List;

/** The parts that an attempt made of its band of rows, in order. */
record MergedParts(@JsonProperty("parts") List<SparsePart> parts) {
  static final TaskResult.Key<MergedParts> KEY =
      new TaskResult.Key<>("mergedParts", MergedParts.class);
}
