package io.evenkeel.matrix.graph;

import io.evenkeel.common.job.Task;
import java.util.List;
import java.util.Map;

/**
 * What an operator is expected to make and to cost. Seconds are those of one standard worker.
 *
 * @param formatSeconds for reading and writing file formats, which {@code --dry-run} shows apart
 * @param lines what {@code --dry-run} prints for it
 * @param statistics what {@code --dry-run --json} prints for it
 */
public record Estimate<T>(
    T output,
    double computeSeconds,
    double formatSeconds,
    List<String> lines,
    Map<String, Number> statistics) {
  public static <T> Estimate<T> free(T output) {
    return computing(output, List.of());
  }

  /** The cost of these tasks. */
  public static <T> Estimate<T> computing(T output, List<Task> tasks) {
    return new Estimate<>(output, Plan.unitSeconds(tasks), 0, List.of(), Map.of());
  }

  public static <T> Estimate<T> formatting(T output, double seconds, String... lines) {
    return new Estimate<>(output, 0, seconds, List.of(lines), Map.of());
  }

  /** The same, with what {@code --dry-run} prints for it. */
  public Estimate<T> describedBy(List<String> words, Map<String, Number> numbers) {
    return new Estimate<>(output, computeSeconds, formatSeconds, words, numbers);
  }
}
