package io.evenkeel.appmaster.balance;

import io.evenkeel.common.job.Stage;
import io.evenkeel.common.job.Task;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Spreads the tail of one task over lighter workers, so that they and its owner finish together.
 * Each new piece repeats the stage's fixed cost, and a running task loses its work on the units
 * that it gives up. So a split must gain more than a move, which leaves most splits to the end of a
 * job.
 */
final class SplitPlanner {
  /** The share of the owner's remaining time that a split must save while everyone is busy. */
  private static final double MIN_GAIN = 0.1;

  private static final double MIN_GAIN_WITH_IDLE_WORKER = 0.01;

  /** The saving is only predicted, and the loss is certain. */
  private static final double MIN_SAVED_PER_DISCARDED = 2;

  private static final int BISECTIONS = 40;

  private final LoadView loads;
  private final SortedLoads finish;
  private final SetupAffinity setups;
  private final SpeedSpread spread;
  private final double targetFinish;
  private final double moveSeconds;

  SplitPlanner(
      LoadView loads,
      SortedLoads finish,
      SetupAffinity setups,
      SpeedSpread spread,
      double targetFinish,
      double moveSeconds) {
    this.loads = loads;
    this.finish = finish;
    this.setups = setups;
    this.spread = spread;
    this.targetFinish = targetFinish;
    this.moveSeconds = moveSeconds;
  }

  /** Tries the owner's tasks from the cheapest to give up to the most expensive. */
  Optional<Decision> split(WorkerLoad owner, Predicate<WorkerLoad.SentTask> exempt) {
    boolean someoneIdle = finish.min() == 0;
    Optional<Decision> split =
        owner
            .mostExpensiveQueuedWithin(Double.POSITIVE_INFINITY, task -> true)
            .flatMap(task -> new SplitCandidate(owner, task, 1, 0).decide(someoneIdle));
    List<WorkerLoad.SentTask> sent = owner.sent();
    // A lag that may pass is no reason to discard work, while every worker has something to do.
    boolean mayDiscard = owner.hasEmptyQueue() && (someoneIdle || spread.isStraggler(owner));
    for (int i = sent.size() - 1; i >= 0 && split.isEmpty(); i--) {
      WorkerLoad.SentTask held = sent.get(i);
      if (held.preemptible()
          && (!held.isUnderWay(someoneIdle) || (mayDiscard && !exempt.test(held)))) {
        // A split saves none of the setup.
        double setup = held.setup() * loads.costFactor(held.task().stage()) / owner.speed();
        double left = held.secondsLeft() / (loads.seconds(held.task(), owner) + setup);
        if (savesMoreThanItDiscards(owner, left)) {
          split = new SplitCandidate(owner, held.task(), left, moveSeconds).decide(someoneIdle);
        }
      }
    }
    return split;
  }

  /**
   * Each unit that a running task gives up saves its owner the share that is left, and throws away
   * the rest. Doing that again loads disks and links that others share, so a small gain is not
   * worth it.
   */
  private static boolean savesMoreThanItDiscards(WorkerLoad owner, double left) {
    return left / owner.speed() >= MIN_SAVED_PER_DISCARDED * (1 - left);
  }

  private final class SplitCandidate {
    private final WorkerLoad owner;
    private final Task task;
    private final Stage stage;
    private final double left;
    private final double delay;

    SplitCandidate(WorkerLoad owner, Task task, double left, double delay) {
      this.owner = owner;
      this.task = task;
      this.stage = task.stage();
      this.left = left;
      this.delay = delay;
    }

    Optional<Decision> decide(boolean someoneIdle) {
      if (!task.splittable() || spread.canWait(task, owner)) {
        return Optional.empty();
      }
      double now = finish.of(owner);
      double latest =
          now - Math.max(delay, (someoneIdle ? MIN_GAIN_WITH_IDLE_WORKER : MIN_GAIN) * now);
      List<WorkerLoad> receivers =
          finish.lightest(
              Integer.MAX_VALUE,
              worker ->
                  !worker.equals(owner) && worker.shouldReceive(task) && room(worker, latest) > 0);
      if (receivers.isEmpty() || ownerFinish(stage.smallestPiece()) > latest) {
        return Optional.empty();
      }
      // Stopping at the common finish leaves room for the other overloaded workers' tails.
      double early = Math.min(targetFinish, now / 2);
      double late = latest;
      if (early > late || !fits(receivers, late)) {
        return Optional.empty();
      }
      for (int i = 0; i < BISECTIONS; i++) {
        double middle = (early + late) / 2;
        if (fits(receivers, middle)) {
          late = middle;
        } else {
          early = middle;
        }
      }
      return Optional.of(share(receivers, late));
    }

    private boolean fits(List<WorkerLoad> receivers, double deadline) {
      long units = kept(deadline);
      for (WorkerLoad receiver : receivers) {
        units += room(receiver, deadline);
      }
      return units >= task.range().length();
    }

    private Decision share(List<WorkerLoad> receivers, double deadline) {
      long start = task.range().from();
      long kept = kept(deadline);
      long end = task.range().to();
      Deque<Decision.Placement> pieces = new ArrayDeque<>();
      for (WorkerLoad receiver : receivers) {
        long surplus = end - start - kept;
        long wanted = Math.min(room(receiver, deadline), Math.max(surplus, stage.smallestPiece()));
        long units = Math.min(wanted, end - start - stage.smallestPiece());
        if (surplus > 0 && units >= stage.smallestPiece()) {
          pieces.addFirst(new Decision.Placement(task.slice(end - units, end), receiver.id()));
          finish.add(receiver, loads.setupSeconds(stage, receiver) + seconds(units, receiver));
          setups.add(stage, receiver);
          end -= units;
        }
      }
      finish.add(owner, ownerFinish(end - start) - finish.of(owner));
      return new Decision.Split(task, owner.id(), List.copyOf(pieces));
    }

    /** What the owner can do by the deadline, but always a piece, and never everything. */
    private long kept(double deadline) {
      double seconds = (deadline - ownerFinish(0)) / left;
      long units = Math.max(stage.smallestPiece(), unitsIn(seconds, owner));
      return Math.min(units, task.range().length() - 1);
    }

    private long room(WorkerLoad receiver, double deadline) {
      double start = delay + finish.of(receiver) + loads.setupSeconds(stage, receiver);
      long units = Math.min(unitsIn(deadline - start, receiver), task.range().length());
      return units >= stage.smallestPiece() && setups.allows(stage, units, owner, receiver)
          ? units
          : 0;
    }

    private double ownerFinish(long keptUnits) {
      double saved = seconds(task.range().length(), owner) - seconds(keptUnits, owner);
      return finish.of(owner) - left * saved;
    }

    private double seconds(long units, WorkerLoad worker) {
      return stage.size(units) * secondsPerSize(worker);
    }

    private long unitsIn(double seconds, WorkerLoad worker) {
      return stage.unitsWithin(seconds / secondsPerSize(worker));
    }

    private double secondsPerSize(WorkerLoad worker) {
      return loads.costFactor(stage) * task.on(worker.host()).penalty() / worker.speed();
    }
  }
}
