package io.evenkeel.appmaster.schedule;

import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.Task;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Where one job's attempts have failed. Kept by range, so that splitting a task hides nothing. */
final class Setbacks {
  private record Setback(Range range, String worker, double at) {}

  private final Map<String, List<Setback>> byStage = new HashMap<>();

  /** Notes a failure and returns how many the task has had. */
  long add(Task task, String worker, double now) {
    byStage
        .computeIfAbsent(task.stage().name(), name -> new ArrayList<>())
        .add(new Setback(task.range(), worker, now));
    return of(task).count();
  }

  boolean hasFailedOn(Task task, String worker) {
    return hasFailedOnSince(task, worker, Double.NEGATIVE_INFINITY);
  }

  boolean hasFailedOnSince(Task task, String worker, double time) {
    return !byStage.isEmpty()
        && of(task).anyMatch(setback -> setback.worker().equals(worker) && setback.at() >= time);
  }

  private Stream<Setback> of(Task task) {
    return byStage.getOrDefault(task.stage().name(), List.of()).stream()
        .filter(setback -> setback.range().overlaps(task.range()));
  }
}
