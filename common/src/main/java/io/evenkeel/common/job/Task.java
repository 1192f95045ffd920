package io.evenkeel.common.job;

import java.util.List;

/**
 * A range of a stage. Two tasks are the same if their stage's name and their range are.
 *
 * @param preferredHosts where its input is stored, if that matters
 * @param remote whether it is placed on none of those
 */
public record Task(Stage stage, Range range, List<String> preferredHosts, boolean remote) {
  /** A remote read takes up a second host's disk and link, which no worker's timing shows. */
  private static final double REMOTE_PENALTY = 1.5;

  public Task {
    preferredHosts = List.copyOf(preferredHosts);
  }

  public Task(Stage stage, Range range, List<String> preferredHosts) {
    this(stage, range, preferredHosts, false);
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
    return stage.size(range.length()) * penalty();
  }

  public double penalty() {
    return remote ? REMOTE_PENALTY : 1;
  }

  public boolean splittable() {
    return range.length() / 2 >= stage.smallestPiece();
  }

  public Task slice(long from, long to) {
    return new Task(stage, new Range(from, to), preferredHosts, remote);
  }

  /** This task as it would be on a host. */
  public Task on(String host) {
    boolean away = !preferredHosts.isEmpty() && !preferredHosts.contains(host);
    return away == remote ? this : new Task(stage, range, preferredHosts, away);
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
