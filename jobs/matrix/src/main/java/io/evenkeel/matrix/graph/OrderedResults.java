package io.evenkeel.matrix.graph;

import io.evenkeel.common.job.AcceptedResult;
import io.evenkeel.common.job.Task;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Puts the results of a plan's tasks in order as they arrive. */
final class OrderedResults<T> {
  private record Start(String stage, long unit) {}

  private final Plan<T> plan;

  /** Results that arrived before an earlier one. */
  private final Map<Start, AcceptedResult> early = new HashMap<>();

  private final List<AcceptedResult> inOrder = new ArrayList<>();
  private int nextTask;
  private long unitsDone;

  OrderedResults(Plan<T> plan) {
    this.plan = plan;
  }

  void add(AcceptedResult accepted) {
    early.put(new Start(accepted.stage(), accepted.range().from()), accepted);
    while (!isComplete()) {
      Task task = plan.tasks().get(nextTask);
      AcceptedResult next =
          early.remove(new Start(task.stage().name(), task.range().from() + unitsDone));
      if (next == null) {
        return;
      }
      plan.onResult().accept(next);
      inOrder.add(next);
      unitsDone += next.range().length();
      if (unitsDone == task.range().length()) {
        nextTask++;
        unitsDone = 0;
      }
    }
  }

  boolean isComplete() {
    return nextTask == plan.tasks().size();
  }

  T output() {
    return plan.output().apply(List.copyOf(inOrder));
  }
}
