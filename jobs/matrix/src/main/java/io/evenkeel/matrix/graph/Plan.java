package io.evenkeel.matrix.graph;

import io.evenkeel.common.job.AcceptedResult;
import io.evenkeel.common.job.Task;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * An operator's tasks, and how their results become its output. Results come in the order of the
 * tasks and then of their units, so that nothing depends on timing. Either function may throw a
 * {@link BadInputException}, which ends the job.
 *
 * @param tasks each of a stage of its own, whose name journals hold and so never changes
 * @param onResult sees each result as soon as all those before it have arrived
 */
public record Plan<T>(
    List<Task> tasks, Consumer<AcceptedResult> onResult, Function<List<AcceptedResult>, T> output) {
  public Plan(List<Task> tasks, Function<List<AcceptedResult>, T> output) {
    this(tasks, result -> {}, output);
  }

  public static <T> Plan<T> noTasks(T output) {
    return new Plan<>(List.of(), results -> output);
  }

  static double unitSeconds(List<Task> tasks) {
    return tasks.stream()
        .mapToDouble(task -> (double) task.range().length() * task.stage().unitSeconds())
        .sum();
  }
}
