package io.evenkeel.matrix.write;

import io.evenkeel.common.job.TaskType;
import java.util.List;

/** The task types of writing. */
public final class WriteTasks {
  public static final List<TaskType<?>> ALL =
      List.of(
          new TaskType<>("slabs", SlabWork.class, SlabWork::run),
          new TaskType<>("writeArray", WriteArrayWork.class, WriteArrayWork::run),
          new TaskType<>("expand", ExpandWork.class, ExpandWork::run),
          new TaskType<>("writeEntries", WriteEntriesWork.class, WriteEntriesWork::run),
          new TaskType<>("header", HeaderWork.class, HeaderWork::run));

  private WriteTasks() {}
}
