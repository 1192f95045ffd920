package io.evenkeel.matrix.load;

import io.evenkeel.common.job.TaskType;
import io.evenkeel.matrix.join.IdJoin;
import io.evenkeel.matrix.shuffle.MergeOperator;
import java.util.List;
import java.util.stream.Stream;

/** The task types of loading. */
public final class LoadTasks {
  public static final List<TaskType<?>> ALL =
      Stream.concat(
              Stream.<TaskType<?>>of(
                  new TaskType<>("parse", ParseWork.class, ParseRunner::run),
                  new TaskType<>("renumber", RenumberWork.class, RenumberWork::run),
                  MergeOperator.TASK_TYPE),
              IdJoin.TASK_TYPES.stream())
          .toList();

  private LoadTasks() {}
}
