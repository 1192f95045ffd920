package io.evenkeel.matrix.load;

import io.evenkeel.common.job.TaskType;
import java.util.List;

/** The task types of loading. */
public final class LoadTasks {
  public static final List<TaskType<?>> ALL =
      List.of(
          new TaskType<>("parse", ParseWork.class, ParseRunner::run),
          new TaskType<>(
              "merge",
              MergeWork.class,
              (work, attempt, worker) -> new MergeRunner(worker.fileSystems(), work).run(attempt)));

  private LoadTasks() {}
}
