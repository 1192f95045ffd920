package io.evenkeel.appmaster.balance;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Starts a second attempt at a task that is running late. An idle worker costs nothing to use. A
 * busy one is used only if the owner is clearly slower than the others, because a task that is
 * merely larger than its estimate would be just as late anywhere.
 */
final class Speculator {
  private static final double MIN_GAIN = 0.1;

  private record Helper(WorkerLoad worker, double heldSeconds) {}

  /** Those that hold the least are the likeliest to finish first. */
  private static final int MAX_HELPERS_TRIED = 64;

  private final LoadView loads;
  private final SortedLoads finish;
  private final SpeedSpread spread;
  private final double targetFinish;
  private final double totalSpeed;
  private final double moveSeconds;

  // Most rounds need no speculation, so this is worked out when first needed.
  private @Nullable List<Helper> helpers;

  Speculator(
      LoadView loads,
      SortedLoads finish,
      SpeedSpread spread,
      double targetFinish,
      double totalSpeed,
      double moveSeconds) {
    this.loads = loads;
    this.totalSpeed = totalSpeed;
    this.finish = finish;
    this.spread = spread;
    this.targetFinish = targetFinish;
    this.moveSeconds = moveSeconds;
  }

  Optional<Decision> speculate(WorkerLoad owner, Predicate<WorkerLoad.SentTask> exempt) {
    return owner.sent().stream()
        .filter(sent -> sent.started() && sent.task().stage().repeatable() && !exempt.test(sent))
        .filter(sent -> sent.secondsLeft() * (1 - MIN_GAIN) > targetFinish)
        .findFirst()
        .flatMap(late -> speculate(owner, late));
  }

  private Optional<Decision> speculate(WorkerLoad owner, WorkerLoad.SentTask late) {
    boolean anyone = spread.isStraggler(owner);
    if (!anyone && finish.min() > 0) {
      return Optional.empty();
    }
    List<Helper> unused = helpers();
    Helper best = null;
    double earliest = late.secondsLeft() * (1 - MIN_GAIN);
    for (Helper helper : unused.subList(0, Math.min(MAX_HELPERS_TRIED, unused.size()))) {
      WorkerLoad worker = helper.worker();
      if (anyone || helper.heldSeconds() == 0) {
        // It goes ahead of the worker's queue, which later rounds share out again.
        double done = helper.heldSeconds() + moveSeconds + loads.seconds(late.task(), worker);
        if (done < earliest && (anyone || finish.of(worker) == 0) && worker.accepts(late.task())) {
          best = helper;
          earliest = done;
        }
      }
    }
    if (best == null || !shortensJob(owner, late, earliest)) {
      return Optional.empty();
    }
    unused.remove(best);
    finish.add(best.worker(), loads.seconds(late.task(), best.worker()));
    return Optional.of(new Decision.Speculate(late.task(), owner.id(), best.worker().id()));
  }

  /**
   * The task starts again, and its owner is busy until it ends. With few workers, that can lengthen
   * the job.
   */
  private boolean shortensJob(WorkerLoad owner, WorkerLoad.SentTask late, double done) {
    double moreWork = loads.cost(late.task()) - (late.secondsLeft() - done) * owner.speed();
    return targetFinish + moreWork / totalSpeed < late.secondsLeft() * (1 - MIN_GAIN);
  }

  private List<Helper> helpers() {
    if (helpers == null) {
      helpers =
          new ArrayList<>(
              finish.workers().stream()
                  .map(worker -> new Helper(worker, worker.heldSeconds()))
                  .sorted(Comparator.comparingDouble(Helper::heldSeconds))
                  .toList());
    }
    return helpers;
  }
}
