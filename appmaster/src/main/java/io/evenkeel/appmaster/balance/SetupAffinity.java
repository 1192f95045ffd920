package io.evenkeel.appmaster.balance;

import io.evenkeel.common.job.Stage;
import io.evenkeel.common.job.StageSetup;
import io.evenkeel.common.job.Task;
import java.util.HashMap;
import java.util.Map;

/**
 * Keeps tasks among the workers that have their {@link StageSetup}, within one round of planning. A
 * setup is mostly reading, which also loads the hosts that serve it, and an early imbalance often
 * passes. So a worker changes to another setup only when it has run out of work, or when its queue
 * is empty and the other worker is clearly late. It repeats a setup only for more than a sliver of
 * work.
 */
final class SetupAffinity {
  /** In multiples of the setup's cost. */
  private static final double MIN_WORK_TO_REPEAT = 0.25;

  /** The view does not show this round's decisions. */
  private final Map<String, StageSetup> newSetups = new HashMap<>();

  private final SpeedSpread spread;

  SetupAffinity(SpeedSpread spread) {
    this.spread = spread;
  }

  /** Whether so many units of a stage may pass between these workers. */
  boolean allows(Stage stage, long units, WorkerLoad from, WorkerLoad to) {
    StageSetup setup = stage.setup();
    if (to.extraSetup(stage) == 0) {
      return true;
    }
    if (newSetups.containsKey(to.id())) {
      return setup.equals(newSetups.get(to.id()));
    }
    if (!to.hasSetup()) {
      return true;
    }
    return to.hasEmptyQueue()
        && (to.count() == 0 || spread.isLate(from))
        && (!setup.equals(from.keptSetup())
            || (double) units * stage.unitSeconds() >= MIN_WORK_TO_REPEAT * setup.seconds());
  }

  boolean allows(Task task, WorkerLoad from, WorkerLoad to) {
    return allows(task.stage(), task.range().length(), from, to);
  }

  /** Notes that a worker has been given some of a stage. */
  void add(Stage stage, WorkerLoad to) {
    if (to.extraSetup(stage) > 0) {
      newSetups.put(to.id(), stage.setup());
    }
  }
}
