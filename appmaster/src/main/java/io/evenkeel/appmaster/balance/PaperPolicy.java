package io.evenkeel.appmaster.balance;

import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.Stage;
import io.evenkeel.common.job.Task;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.Stream;

/**
 * The rule of Sun, Xie, Yang and Lu (2007): while the load is uneven, move queued tasks from
 * workers above the mean into the smallest deficits that hold them. It takes all workers to be
 * equal.
 */
final class PaperPolicy implements Policy {
  private final double threshold;
  private final double minimum;

  /** No task that costs less than the minimum is moved, so nothing moves near the end. */
  PaperPolicy(double threshold, double minimum) {
    this.threshold = threshold;
    this.minimum = minimum;
  }

  @Override
  public OptionalDouble threshold() {
    return OptionalDouble.of(threshold);
  }

  @Override
  public List<Decision> plan(LoadView loads) {
    SortedLoads work = new SortedLoads(loads.workers(), WorkerLoad::work);
    List<Task> unassigned = loads.unassigned(LoadView.MAX_TASKS_PER_ROUND);
    if (!unassigned.isEmpty()) {
      return place(unassigned, work);
    }
    if (work.entropy().evenness() >= threshold) {
      return List.of();
    }
    List<Decision> moves = moves(loads, work);
    return moves.isEmpty() ? halvings(loads, work) : moves;
  }

  /** New work starts on one worker, and spreads from there by the rule. */
  private static List<Decision> place(List<Task> unassigned, SortedLoads work) {
    List<Decision> decisions = new ArrayList<>();
    for (Task task : unassigned) {
      WorkerLoad lightest = work.lightest(worker -> worker.accepts(task)).orElseThrow();
      decisions.add(new Decision.Assign(task, lightest.id()));
    }
    return decisions;
  }

  private List<Decision> moves(LoadView loads, SortedLoads work) {
    double mean = work.mean();
    List<Decision> moves = new ArrayList<>();
    for (WorkerLoad donor : work.heavierThan(mean)) {
      for (Task task : waitingOn(donor)) {
        double cost = loads.cost(task);
        if (cost < minimum || cost > work.of(donor) - mean) {
          continue;
        }
        Optional<WorkerLoad> tightest =
            work.heaviestUpTo(mean - cost, worker -> worker.accepts(task));
        if (tightest.isPresent()) {
          work.add(donor, -cost);
          work.add(tightest.get(), cost);
          moves.add(new Decision.Move(task, donor.id(), tightest.get().id()));
        }
      }
    }
    return moves;
  }

  /** Where every task is too large to move, halves the largest so that the next round can. */
  private List<Decision> halvings(LoadView loads, SortedLoads work) {
    double mean = work.mean();
    double largestDeficit = mean - work.min();
    List<Decision> halvings = new ArrayList<>();
    for (WorkerLoad donor : work.heavierThan(mean)) {
      double room = Math.min(largestDeficit, work.of(donor) - mean);
      for (Task task :
          donor.mostExpensiveQueuedWithin(Double.POSITIVE_INFINITY, Task::splittable).stream()
              .toList()) {
        Stage stage = task.stage();
        double smallest = stage.size(stage.smallestPiece()) * loads.costFactor(stage);
        boolean helps = room >= Math.max(minimum, smallest) && loads.cost(task) > room;
        if (helps && loads.cost(task) >= 2 * minimum) {
          Range range = task.range();
          Task half = task.slice(range.to() - range.length() / 2, range.to());
          halvings.add(
              new Decision.Split(
                  task, donor.id(), List.of(new Decision.Placement(half, donor.id()))));
        }
      }
    }
    return halvings;
  }

  private static List<Task> waitingOn(WorkerLoad worker) {
    return Stream.concat(
            worker.queued(LoadView.MAX_TASKS_PER_ROUND).stream(),
            worker.sent().stream().filter(sent -> !sent.started()).map(WorkerLoad.SentTask::task))
        .toList();
  }
}
