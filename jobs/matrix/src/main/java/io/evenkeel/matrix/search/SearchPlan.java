package io.evenkeel.matrix.search;

import io.evenkeel.common.Quantities;
import io.evenkeel.common.job.Task;
import io.evenkeel.matrix.algorithm.PlanSummary;
import io.evenkeel.matrix.graph.OperatorOutput;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** How a search will run, and what that should cost. */
record SearchPlan(SearchSpec spec, List<Task> tasks, PlanSummary summary)
    implements OperatorOutput {
  @Override
  public Stream<String> workingFiles() {
    return spec.workingFiles();
  }

  List<String> describe() {
    return summary.lines(
        "Search:   %s in %s of %s, in %s"
            .formatted(
                Quantities.count(spec.queries().rows(), "vector"),
                Quantities.count(spec.corpus().rows(), "vector"),
                Quantities.count(spec.dimension(), "dimension"),
                spec.criteria().type()));
  }

  Map<String, Long> jobStatistics() {
    return summary.jobStatistics(spec.queries().rows(), spec.corpus().rows(), spec.dimension());
  }
}
