package io.evenkeel.appmaster.balance;

import io.evenkeel.appmaster.job.Task;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * Evens out predicted finish times. It acts while either entropy says that they are uneven, and
 * makes only changes that bring the later of the finish times concerned forward.
 */
public final class EntropyPolicy implements Policy {
  /** The lightest worker may be too slow to help, so a few are tried. */
  private static final int CANDIDATES = 8;

  /** A gain within this share of the finish time is as likely to be an error of prediction. */
  private static final double LEAST_GAIN = 0.005;

  private final double threshold;
  private final double moveSeconds;

  public EntropyPolicy(double threshold, double moveSeconds) {
    this.threshold = threshold;
    this.moveSeconds = moveSeconds;
  }

  @Override
  public List<Decision> plan(Loads loads) {
    Levels finish = new Levels(loads.workers(), worker -> worker.work() / worker.speed());
    List<Task> unplaced = loads.unplaced();
    if (!unplaced.isEmpty()) {
      return place(unplaced, loads, finish);
    }
    Entropy entropy = finish.entropy();
    if (entropy.evenness() >= threshold && entropy.efficiency() >= threshold) {
      return List.of();
    }
    double level = commonFinish(loads, finish);
    Splitter splitter = new Splitter(loads, finish, level, moveSeconds);
    List<Decision> decisions = new ArrayList<>();
    for (WorkerLoad donor : finish.heavierThan(level)) {
      List<WorkerLoad> receivers = finish.lightest(CANDIDATES, worker -> !worker.equals(donor));
      moveThatFits(donor, receivers, level, loads, finish)
          .or(() -> splitter.split(donor))
          .or(() -> moveOfTheCheapest(donor, receivers, loads, finish))
          .ifPresent(decisions::add);
    }
    return decisions;
  }

  /** Dearest first, each to the worker that would finish it soonest. */
  private static List<Decision> place(List<Task> unplaced, Loads loads, Levels finish) {
    List<Decision> decisions = new ArrayList<>();
    for (Task task : unplaced) {
      double cost = loads.cost(task);
      WorkerLoad soonest =
          Collections.min(
              finish.lightest(CANDIDATES, worker -> worker.accepts(task)),
              Comparator.comparingDouble(worker -> finish.of(worker) + cost / worker.speed()));
      finish.add(soonest, cost / soonest.speed());
      decisions.add(new Decision.Assign(task, soonest.id()));
    }
    return decisions;
  }

  /** When all workers would finish if the work could be shared out at will. */
  private static double commonFinish(Loads loads, Levels finish) {
    double work = 0;
    double speed = 0;
    for (WorkerLoad worker : loads.workers()) {
      work += finish.of(worker) * worker.speed();
      speed += worker.speed();
    }
    return work / speed;
  }

  /** A task that leaves the receiver no later than the common finish. */
  private Optional<Decision> moveThatFits(
      WorkerLoad donor, List<WorkerLoad> receivers, double level, Loads loads, Levels finish) {
    double excess = (finish.of(donor) - level) * donor.speed();
    for (WorkerLoad receiver : receivers) {
      double room = (level - finish.of(receiver)) * receiver.speed();
      Optional<Decision> move =
          donor
              .dearestQueuedWithin(Math.min(excess, room))
              .flatMap(task -> move(task, donor, receiver, 0, loads, finish));
      if (move.isPresent()) {
        return move;
      }
    }
    return Optional.empty();
  }

  /** A task that overshoots the common finish but still helps, recalled if need be. */
  private Optional<Decision> moveOfTheCheapest(
      WorkerLoad donor, List<WorkerLoad> receivers, Loads loads, Levels finish) {
    for (WorkerLoad receiver : receivers) {
      Optional<Decision> move =
          donor.cheapestQueued().flatMap(task -> move(task, donor, receiver, 0, loads, finish));
      for (WorkerLoad.Sent sent : donor.sent()) {
        if (move.isEmpty() && !sent.started()) {
          move = move(sent.task(), donor, receiver, moveSeconds, loads, finish);
        }
      }
      if (move.isPresent()) {
        return move;
      }
    }
    return Optional.empty();
  }

  private static Optional<Decision> move(
      Task task, WorkerLoad donor, WorkerLoad receiver, double delay, Loads loads, Levels finish) {
    double cost = loads.cost(task);
    double receiverFinish = finish.of(receiver) + delay + cost / receiver.speed();
    if (!receiver.accepts(task) || receiverFinish >= finish.of(donor) * (1 - LEAST_GAIN)) {
      return Optional.empty();
    }
    finish.add(donor, -cost / donor.speed());
    finish.add(receiver, cost / receiver.speed());
    return Optional.of(new Decision.Move(task, donor.id(), receiver.id()));
  }
}
