package io.evenkeel.appmaster.balance;

import io.evenkeel.common.job.Task;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The paper's baseline: load is the number of tasks. Its thresholds are as tight as they can be,
 * since a move costs nothing here: a task moves wherever two counts differ by more than one.
 */
final class CountPolicy implements Policy {
  @Override
  public List<Decision> plan(LoadView loads) {
    SortedLoads counts = new SortedLoads(loads.workers(), worker -> (double) worker.count());
    List<Decision> decisions = new ArrayList<>();
    for (Task task : loads.unassigned(LoadView.MAX_TASKS_PER_ROUND)) {
      WorkerLoad fewest = counts.lightest(worker -> worker.accepts(task)).orElseThrow();
      counts.add(fewest, 1);
      decisions.add(new Decision.Assign(task, fewest.id()));
    }
    if (!decisions.isEmpty()) {
      return decisions;
    }
    for (WorkerLoad donor : counts.heavierThan(counts.min() + 1)) {
      for (Task task : donor.queued(1)) {
        Optional<WorkerLoad> fewest = counts.lightest(worker -> worker.accepts(task));
        if (fewest.isPresent() && counts.of(donor) - counts.of(fewest.get()) > 1) {
          counts.add(donor, -1);
          counts.add(fewest.get(), 1);
          decisions.add(new Decision.Move(task, donor.id(), fewest.get().id()));
        }
      }
    }
    return decisions;
  }
}
