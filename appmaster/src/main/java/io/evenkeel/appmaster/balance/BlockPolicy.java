package io.evenkeel.appmaster.balance;

import io.evenkeel.common.job.Task;
import java.util.ArrayList;
import java.util.List;
import java.util.random.RandomGenerator;

/**
 * The parallel transfer paper's rule: each worker gets an equal run of a stage's consecutive
 * blocks, and the lightest also gets the remainder. Nothing moves afterwards.
 */
final class BlockPolicy implements Policy {
  private final RandomGenerator random;

  BlockPolicy(RandomGenerator random) {
    this.random = random;
  }

  /** One stage a round, so that each is ranked by the loads that the last one left. */
  @Override
  public List<Decision> plan(LoadView loads) {
    List<Task> blocks = firstStage(loads, 2);
    double request = blocks.stream().mapToDouble(loads::cost).sum();
    List<? extends WorkerLoad> ranked =
        blocks.isEmpty()
            ? List.of()
            : TransferWeights.rank(loads.workers(), worker -> worker.realLoad(request), random);
    List<Decision> decisions = new ArrayList<>();
    for (int i = 0; i < blocks.size(); i++) {
      int run = blocks.size() / ranked.size();
      int afterRemainder = i - blocks.size() % ranked.size();
      WorkerLoad due = ranked.get(afterRemainder < 0 ? 0 : afterRemainder / run);
      Task block = blocks.get(i);
      WorkerLoad worker =
          due.accepts(block)
              ? due
              : ranked.stream().filter(other -> other.accepts(block)).findFirst().orElseThrow();
      decisions.add(new Decision.Assign(block, worker.id()));
    }
    return decisions;
  }

  private static List<Task> firstStage(LoadView loads, int guess) {
    List<Task> next = loads.unassigned(guess);
    List<Task> blocks =
        next.stream()
            .takeWhile(task -> task.stage().name().equals(next.get(0).stage().name()))
            .toList();
    return blocks.size() < guess ? blocks : firstStage(loads, 2 * guess);
  }
}
