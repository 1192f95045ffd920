package io.evenkeel.appmaster.balance;

import io.evenkeel.common.job.Task;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Evens out predicted finish times. It acts while either entropy says that they are uneven, and
 * makes only changes that bring the later of the finish times concerned forward. Each overloaded
 * worker gets the first change that helps, from the cheapest to the most expensive.
 */
final class EntropyPolicy implements Policy {
  /** The lightest worker may be too slow to help, so a few are tried. */
  static final int CANDIDATES = 8;

  /** Only the latest finish decides a job's time, and later rounds handle the rest. */
  private static final int MAX_DONORS = 64;

  /** In one round. Placing a task costs more here than in the other policies. */
  private static final int MAX_PLACED = LoadView.MAX_TASKS_PER_ROUND / 4;

  /** A task's first moments say little about its speed. In multiples of a move's time. */
  private static final double WARM_UP_MOVES = 20;

  /** A cold start slows workers unequally. As a share of the time that the job seems to need. */
  static final double WARM_UP_SHARE = 0.1;

  private final double threshold;
  private final double moveSeconds;

  EntropyPolicy(double threshold, double moveSeconds) {
    this.threshold = threshold;
    this.moveSeconds = moveSeconds;
  }

  @Override
  public boolean startsMostExpensiveFirst() {
    return true;
  }

  @Override
  public OptionalDouble threshold() {
    return OptionalDouble.of(threshold);
  }

  @Override
  public List<Decision> plan(LoadView loads) {
    List<Task> unassigned = loads.unassigned(MAX_PLACED);
    if (!unassigned.isEmpty()) {
      return place(unassigned, loads);
    }
    // The finish time of a worker that has been overtaken is not the job's.
    List<? extends WorkerLoad> workers =
        loads.workers().stream()
            .filter(worker -> !worker.isOvertaken() || !worker.hasEmptyQueue())
            .toList();
    double[] finishes = workers.stream().mapToDouble(EntropyPolicy::finish).toArray();
    Entropy entropy = Entropy.of(finishes);
    if (entropy.evenness() >= threshold && entropy.efficiency() >= threshold) {
      return List.of();
    }
    double speed = 0;
    double work = 0;
    for (int i = 0; i < finishes.length; i++) {
      speed += workers.get(i).speed();
      work += finishes[i] * workers.get(i).speed();
    }
    return rebalance(loads, new SortedLoads(workers, finishes), work / speed, speed);
  }

  private List<Decision> rebalance(
      LoadView loads, SortedLoads finish, double targetFinish, double speed) {
    // While none is idle, a running task that could be split first gets to show its speed.
    double warmUp = Math.max(WARM_UP_MOVES * moveSeconds, WARM_UP_SHARE * targetFinish);
    Predicate<WorkerLoad.SentTask> warmingUp =
        sent -> sent.task().splittable() && finish.min() > 0 && sent.seconds() < warmUp;
    SpeedSpread spread = new SpeedSpread(loads, finish, targetFinish);
    SetupAffinity setups = new SetupAffinity(spread);
    MovePlanner moves = new MovePlanner(loads, finish, setups, spread, targetFinish, moveSeconds);
    SplitPlanner splits =
        new SplitPlanner(loads, finish, setups, spread, targetFinish, moveSeconds);
    Speculator speculator = new Speculator(loads, finish, spread, targetFinish, speed, moveSeconds);
    List<Decision> decisions = new ArrayList<>();
    List<WorkerLoad> donors = finish.heavierThan(targetFinish / threshold);
    for (WorkerLoad donor : donors.subList(0, Math.min(MAX_DONORS, donors.size()))) {
      if (!moves.hasDonated(donor)) {
        moves
            .moveWithinTarget(donor)
            .or(() -> splits.split(donor, warmingUp))
            .or(() -> moves.moveBeyondTarget(donor))
            .or(() -> moves.swap(donor))
            .or(() -> speculator.speculate(donor, warmingUp))
            .ifPresent(
                change -> {
                  moves.markDonated(donor);
                  decisions.add(change);
                });
      }
    }
    return decisions;
  }

  /** Each task goes to the worker that would finish it soonest, among those that store its data. */
  private static List<Decision> place(List<Task> unassigned, LoadView loads) {
    SortedLoads finish = new SortedLoads(loads.workers(), EntropyPolicy::finish);
    Map<String, List<WorkerLoad>> byHost =
        loads.workers().stream().collect(Collectors.groupingBy(WorkerLoad::host));
    List<Decision> decisions = new ArrayList<>();
    for (Task task : unassigned) {
      List<WorkerLoad> candidates = new ArrayList<>();
      task.preferredHosts()
          .forEach(host -> candidates.addAll(byHost.getOrDefault(host, List.of())));
      candidates.removeIf(worker -> !worker.accepts(task));
      if (candidates.isEmpty()) {
        candidates.addAll(finish.lightest(CANDIDATES, worker -> worker.accepts(task)));
      }
      WorkerLoad soonest =
          Collections.min(
              candidates,
              Comparator.comparingDouble(
                  worker -> finish.of(worker) + loads.seconds(task, worker)));
      finish.add(soonest, loads.seconds(task, soonest));
      decisions.add(new Decision.Assign(task, soonest.id()));
    }
    return decisions;
  }

  private static double finish(WorkerLoad worker) {
    return worker.work() / worker.speed();
  }
}
