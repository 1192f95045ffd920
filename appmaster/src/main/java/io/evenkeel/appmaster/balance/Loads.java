package io.evenkeel.appmaster.balance;

import io.evenkeel.appmaster.job.Stage;
import io.evenkeel.appmaster.job.Task;
import java.util.List;

/**
 * A read-only view of where one job's work is waiting. Costs are in seconds on an average worker.
 */
public interface Loads {
  /** The workers that take tasks, oldest first. There is at least one. */
  List<? extends WorkerLoad> workers();

  /** The tasks that have no worker, dearest first. */
  List<Task> unplaced();

  /** The learned equivalent of the stage's type: real seconds per estimated second. */
  double equivalent(Stage stage);

  default double cost(Task task) {
    return task.size() * equivalent(task.stage());
  }
}
