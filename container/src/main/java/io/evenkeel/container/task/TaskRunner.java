package io.evenkeel.container.task;

import io.evenkeel.common.work.TaskResult;
import io.evenkeel.common.work.Work;
import java.io.IOException;

/** Runs attempts at tasks, one at a time. */
public interface TaskRunner {
  /**
   * Does the attempt's range of the work.
   *
   * @throws BadInputException if no other attempt could succeed either; any other exception leads
   *     to a retry
   */
  TaskResult run(Work work, RunningAttempt attempt) throws IOException;
}
