package io.evenkeel.common.job;

import io.evenkeel.common.BadInputException;
import java.io.IOException;

/**
 * One kind of {@link Work}, and how a worker runs it.
 *
 * @param name the {@code kind} of the work in JSON
 */
public record TaskType<W extends Work>(String name, Class<W> workClass, Runner<W> runner) {
  /** Runs attempts. A worker runs one at a time. */
  public interface Runner<W> {
    /**
     * Does the attempt's range of the work.
     *
     * @throws BadInputException if no other attempt could succeed either; any other exception leads
     *     to a retry
     */
    TaskResult run(W work, RunningAttempt attempt, WorkerContext worker) throws IOException;
  }

  TaskResult run(Work work, RunningAttempt attempt, WorkerContext worker) throws IOException {
    return runner.run(workClass.cast(work), attempt, worker);
  }
}
