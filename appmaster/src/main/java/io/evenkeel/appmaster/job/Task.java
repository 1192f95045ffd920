package io.evenkeel.appmaster.job;

import io.evenkeel.common.work.Range;
import java.util.List;

/** A range of a stage. Two tasks are the same if their stage's name and their range are. */
public record Task(Stage stage, Range range, List<String> preferredHosts) {
  public Task {
    preferredHosts = List.copyOf(preferredHosts);
  }

  public Task(Stage stage, Range range) {
    this(stage, range, List.of());
  }

  /** Unique within the job, and the same in every master. */
  public String id() {
    return stage.name() + ":" + range;
  }

  /** The estimated seconds on a standard worker. */
  public double size() {
    return stage.size(range.length());
  }

  public boolean splittable() {
    return range.length() >= 2 * stage.smallestPiece();
  }

  public Task part(long from, long to) {
    return new Task(stage, new Range(from, to), preferredHosts);
  }

  // A stage's work can be large, and tasks are compared often.
  @Override
  public boolean equals(Object other) {
    return other instanceof Task task
        && range.equals(task.range)
        && stage.name().equals(task.stage.name());
  }

  @Override
  public int hashCode() {
    return 31 * stage.name().hashCode() + range.hashCode();
  }

  @Override
  public String toString() {
    return id();
  }
}
