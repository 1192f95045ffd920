package io.evenkeel.matrix.graph;

import io.evenkeel.common.Quantities;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What a job should take, before its inputs have been read any further than their starts.
 *
 * @param lines the plan in words
 * @param statistics the plan in numbers, by their JSON names
 */
public record DryRun(List<String> lines, Map<String, Number> statistics) {
  public static DryRun of(List<Estimate<?>> estimates, int workers) {
    Set<String> lines = new LinkedHashSet<>();
    Map<String, Number> statistics = new LinkedHashMap<>();
    for (Estimate<?> estimate : estimates) {
      lines.addAll(estimate.lines());
      statistics.putAll(estimate.statistics());
    }
    double formatSeconds = estimates.stream().mapToDouble(Estimate::formatSeconds).sum() / workers;
    if (formatSeconds > 0) {
      lines.add(
          "          and about "
              + Quantities.seconds(formatSeconds)
              + " to read and write the formats");
    }
    statistics.merge(
        "estimatedSeconds", formatSeconds, (a, b) -> a.doubleValue() + b.doubleValue());
    return new DryRun(List.copyOf(lines), statistics);
  }
}
