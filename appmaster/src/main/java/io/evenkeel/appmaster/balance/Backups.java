package io.evenkeel.appmaster.balance;

import io.evenkeel.appmaster.job.Task;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToDoubleFunction;

/**
 * Starts a second attempt at a task that is running late. An idle worker costs nothing to use. A
 * busy one is used only if the owner is clearly slower than the others, because a task that is
 * merely larger than its estimate would be just as late anywhere.
 */
final class Backups {
  private static final double LEAST_GAIN = 0.1;

  /**
   * How far below the lower quartile a clearly slow pace is, in interquartile ranges of its log.
   */
  private static final double OUTLIER_RANGES = 3;

  private final Loads loads;
  private final List<? extends WorkerLoad> workers;
  private final Levels finish;
  private final double commonFinish;
  private final double moveSeconds;
  private final Set<String> used = new HashSet<>();

  Backups(
      Loads loads,
      List<? extends WorkerLoad> workers,
      Levels finish,
      double commonFinish,
      double moveSeconds) {
    this.loads = loads;
    this.workers = workers;
    this.finish = finish;
    this.commonFinish = commonFinish;
    this.moveSeconds = moveSeconds;
  }

  Optional<Decision> backUp(WorkerLoad owner) {
    return owner.sent().stream()
        .filter(sent -> sent.started() && sent.task().stage().repeatable())
        .filter(sent -> sent.secondsLeft() * (1 - LEAST_GAIN) > commonFinish)
        .findFirst()
        .flatMap(late -> backUp(owner, late));
  }

  private Optional<Decision> backUp(WorkerLoad owner, WorkerLoad.Sent late) {
    Task task = late.task();
    boolean anyone = isClearlySlow(owner);
    // It goes ahead of the worker's queue, which later rounds share out again.
    ToDoubleFunction<WorkerLoad> done =
        worker -> worker.heldSeconds() + moveSeconds + loads.seconds(task, worker);
    Optional<? extends WorkerLoad> helper =
        workers.stream()
            .filter(worker -> anyone || finish.of(worker) == 0)
            .filter(
                worker ->
                    !worker.equals(owner) && !used.contains(worker.id()) && worker.accepts(task))
            .min(Comparator.comparingDouble(done))
            .filter(worker -> done.applyAsDouble(worker) < late.secondsLeft() * (1 - LEAST_GAIN));
    helper.ifPresent(
        worker -> {
          used.add(worker.id());
          finish.add(worker, loads.seconds(task, worker));
        });
    return helper.map(worker -> new Decision.BackUp(task, owner.id(), worker.id()));
  }

  private boolean isClearlySlow(WorkerLoad owner) {
    double[] others =
        workers.stream()
            .filter(worker -> !worker.equals(owner))
            .mapToDouble(worker -> Math.log(worker.pace()))
            .sorted()
            .toArray();
    if (others.length == 0) {
      return false;
    }
    double lower = others[others.length / 4];
    double upper = others[others.length * 3 / 4];
    return Math.log(owner.pace())
        < lower - Math.max(Math.log(1.5), OUTLIER_RANGES * (upper - lower));
  }
}
