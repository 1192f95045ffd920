package io.evenkeel.appmaster.balance;

import io.evenkeel.common.job.Task;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * One shared first-in, first-out queue, from which a worker with a free slot takes the next task.
 */
final class PullPolicy implements Policy {
  @Override
  public List<Decision> plan(LoadView loads) {
    List<? extends WorkerLoad> free =
        loads.workers().stream().filter(worker -> worker.count() < worker.slots()).toList();
    List<Task> next = new ArrayList<>(loads.unassigned(free.size()));
    List<Decision> decisions = new ArrayList<>();
    for (WorkerLoad worker : free) {
      Optional<Task> task = next.stream().filter(worker::accepts).findFirst();
      if (task.isPresent()) {
        next.remove(task.get());
        decisions.add(new Decision.Assign(task.get(), worker.id()));
      }
    }
    return decisions;
  }
}
