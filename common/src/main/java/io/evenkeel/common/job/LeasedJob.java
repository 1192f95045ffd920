package io.evenkeel.common.job;

import java.util.List;

/** A job that emits no tasks of its own, because its client brings them. */
public interface LeasedJob extends Job {
  @Override
  default boolean isLeased() {
    return true;
  }

  @Override
  default List<Task> firstTasks() {
    return List.of();
  }

  @Override
  default List<Task> onAccepted(Accepted accepted) {
    return List.of();
  }
}
