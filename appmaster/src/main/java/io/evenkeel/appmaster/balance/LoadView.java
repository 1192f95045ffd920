package io.evenkeel.appmaster.balance;

import io.evenkeel.common.job.Stage;
import io.evenkeel.common.job.Task;
import java.util.List;

/**
 * A read-only view of where one job's work is waiting. Costs are in seconds on an average worker.
 */
public interface LoadView {
  /** As many tasks as a policy should place in one round, to keep rounds short. */
  int MAX_TASKS_PER_ROUND = 2048;

  /** The workers that take tasks, oldest first. There is at least one. */
  List<? extends WorkerLoad> workers();

  /** The first of the tasks that have no worker, in the order in which they would start. */
  List<Task> unassigned(int limit);

  /** The learned cost factor of the stage's type: real seconds per estimated second. */
  double costFactor(Stage stage);

  /** For how long tasks of the stage's type have shown progress, summed over all workers. */
  double observedSeconds(Stage stage);

  /** The standard deviation of the logarithm of a task's real time over its estimate, so far. */
  double noise();

  default double cost(Task task) {
    return task.size() * costFactor(task.stage());
  }

  /** The predicted time for a task on a worker, with any setup that it would need there. */
  default double seconds(Task task, WorkerLoad worker) {
    return cost(task.on(worker.host())) / worker.speed() + setupSeconds(task.stage(), worker);
  }

  /** The predicted time that a worker would need before it could start on a task of this stage. */
  default double setupSeconds(Stage stage, WorkerLoad worker) {
    double setup = worker.extraSetup(stage);
    return setup == 0 ? 0 : setup * costFactor(stage) / worker.speed();
  }
}
