package io.evenkeel.matrix.search;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.job.AcceptedResult;
import io.evenkeel.common.job.TaskResult;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.matrix.SparsePart;
import java.util.List;

/** The parts that an attempt wrote: one for its queries, and perhaps one for its corpus rows. */
record WrittenMatches(@JsonProperty("parts") List<SparsePart> parts) {
  private static final TaskResult.Key<WrittenMatches> KEY =
      new TaskResult.Key<>("matches", WrittenMatches.class);

  static List<SparsePart> of(List<AcceptedResult> results) {
    return results.stream()
        .flatMap(done -> done.result().detail(KEY).orElseThrow().parts().stream())
        .toList();
  }

  static TaskResult result(long bytesRead, List<SparsePart> parts, ElementType type) {
    return new TaskResult(bytesRead, parts.stream().mapToLong(part -> part.bytes(type)).sum())
        .with(KEY, new WrittenMatches(parts));
  }
}
