package io.evenkeel.appmaster.balance;

import io.evenkeel.common.job.Task;
import java.util.ArrayList;
import java.util.List;

/** Assigns tasks to the workers in turn, and never moves one. */
final class RoundRobinPolicy implements Policy {
  private int turn;

  @Override
  public List<Decision> plan(LoadView loads) {
    List<? extends WorkerLoad> workers = loads.workers();
    List<Decision> decisions = new ArrayList<>();
    for (Task task : loads.unassigned(LoadView.MAX_TASKS_PER_ROUND)) {
      WorkerLoad worker;
      do {
        worker = workers.get(Math.floorMod(turn++, workers.size()));
      } while (!worker.accepts(task));
      decisions.add(new Decision.Assign(task, worker.id()));
    }
    return decisions;
  }
}
