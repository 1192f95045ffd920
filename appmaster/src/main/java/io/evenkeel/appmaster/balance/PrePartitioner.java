package io.evenkeel.appmaster.balance;

import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.Task;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Wraps a policy that never splits tasks. A stage that comes as one task is first cut into a few
 * for each worker, as a user would do by choosing a number of partitions.
 */
final class PrePartitioner implements Policy {
  private static final int PIECES_PER_WORKER = 3;

  private final Policy policy;
  private final Set<String> cutStages = new HashSet<>();

  PrePartitioner(Policy policy) {
    this.policy = policy;
  }

  @Override
  public List<Decision> plan(LoadView loads) {
    List<Task> next = loads.unassigned(2);
    if (next.size() == 1 && next.get(0).splittable() && cutStages.add(next.get(0).stage().name())) {
      return List.of(new Decision.Divide(next.get(0), pieces(next.get(0), loads.workers().size())));
    }
    return policy.plan(loads);
  }

  private static List<Task> pieces(Task task, int workers) {
    Range range = task.range();
    long rounds =
        Math.max(PIECES_PER_WORKER, (task.stage().pieces(range.length()) + workers - 1) / workers);
    long count = Math.min(rounds * workers, range.length() / task.stage().smallestPiece());
    List<Task> pieces = new ArrayList<>();
    for (long from = range.from(); count > 0; count--) {
      long to = from + (range.to() - from) / count;
      pieces.add(task.slice(from, to));
      from = to;
    }
    return pieces;
  }
}
