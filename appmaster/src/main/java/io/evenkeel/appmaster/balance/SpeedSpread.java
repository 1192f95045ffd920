package io.evenkeel.appmaster.balance;

import io.evenkeel.common.job.Task;

/**
 * Tells a real lag from one that may pass, within one round of planning. Progress comes in steps,
 * and workers that share a link or a disk take turns to fall behind. The spread of all workers'
 * speeds shows how large such differences are, and a change that costs work needs a larger one.
 */
final class SpeedSpread {
  /**
   * How far below the lower quartile a straggler's speed is, in interquartile ranges of its log.
   */
  private static final double OUTLIER_RANGES = 3;

  private static final double MIN_SLOWNESS = 1.5;

  /** A wide spread may also be permanent, so this multiple of the common finish is always late. */
  private static final double MAX_LATENESS = 2;

  private final LoadView loads;
  private final SortedLoads finish;
  private final double targetFinish;
  private final double meanWork;
  private final double slowestUsualSpeed;
  private final double latestUsualFinish;

  SpeedSpread(LoadView loads, SortedLoads finish, double targetFinish) {
    double[] speeds =
        finish.workers().stream().mapToDouble(WorkerLoad::measuredSpeed).sorted().toArray();
    // The slowest is left out, or with few workers it would set its own threshold.
    int others = speeds.length - 1;
    double lower = speeds[Math.min(others, 1 + others / 4)];
    double upper = speeds[Math.min(others, 1 + others * 3 / 4)];
    double usualRatio = Math.pow(upper / lower, OUTLIER_RANGES);
    this.loads = loads;
    this.finish = finish;
    this.targetFinish = targetFinish;
    this.meanWork = finish.workers().stream().mapToDouble(WorkerLoad::work).average().orElseThrow();
    this.slowestUsualSpeed = lower / Math.max(MIN_SLOWNESS, usualRatio);
    this.latestUsualFinish = targetFinish * Math.min(MAX_LATENESS, usualRatio);
  }

  /** Whether it is clearly slower than the others. */
  boolean isStraggler(WorkerLoad worker) {
    return worker.measuredSpeed() < slowestUsualSpeed;
  }

  /** Whether it will clearly finish after the others, be it slow or overloaded. */
  boolean isLate(WorkerLoad worker) {
    return isStraggler(worker) || finish.of(worker) > latestUsualFinish;
  }

  /**
   * Whether a task should stay whole and where it is for now. One that can be split may wait for
   * its worker's lag to prove real, because the end of the job can still be evened out with it.
   */
  boolean canWait(Task task, WorkerLoad owner) {
    if (!task.splittable() || finish.min() == 0) {
      return false;
    }
    // Early speeds mislead, so at first only plainly more work counts.
    double observed = loads.observedSeconds(task.stage()) / finish.workers().size();
    return observed < EntropyPolicy.WARM_UP_SHARE * targetFinish
        ? owner.work() <= MAX_LATENESS * meanWork
        : !isLate(owner);
  }
}
