package io.evenkeel.appmaster.balance;

import io.evenkeel.common.job.Task;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Relieves a worker by moving or swapping whole tasks, within one round of planning. */
final class MovePlanner {
  /** A gain within this share of the finish time is as likely to be an error of prediction. */
  private static final double MIN_GAIN = 0.005;

  private static final double DEVIATIONS = 2;
  private static final double RETURN_BELOW = 0.6;

  private static final int MAX_TASKS_TRIED = 10;
  private static final int MAX_PARTNERS = 64;
  private static final int MAX_SWAP_SEARCHES = 4;

  private final LoadView loads;
  private final SortedLoads finish;
  private final SetupAffinity setups;
  private final SpeedSpread spread;
  private final double targetFinish;
  private final double moveSeconds;

  /** The view does not show this round's decisions, so each worker gives up tasks only once. */
  private final Set<String> donors = new HashSet<>();

  private int swapSearches;

  MovePlanner(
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

  boolean hasDonated(WorkerLoad worker) {
    return donors.contains(worker.id());
  }

  void markDonated(WorkerLoad worker) {
    donors.add(worker.id());
  }

  /**
   * The most expensive task that takes neither worker past the common finish, near its data if any
   * is.
   */
  Optional<Decision> moveWithinTarget(WorkerLoad donor) {
    double excess = (finish.of(donor) - targetFinish) * donor.speed();
    for (WorkerLoad receiver : receivers(donor, EntropyPolicy.CANDIDATES)) {
      double limit = Math.min(excess, (targetFinish - finish.of(receiver)) * receiver.speed());
      Optional<Task> task =
          donor
              .mostExpensiveQueuedWithin(limit, near(donor, receiver))
              .or(() -> donor.mostExpensiveQueuedWithin(limit, receivable(donor, receiver)));
      if (task.isPresent()
          && helps(donor, finish.of(receiver) + loads.seconds(task.get(), receiver))) {
        return Optional.of(move(task.get(), donor, receiver));
      }
    }
    return Optional.empty();
  }

  /** The cheapest task, recalled if need be, though it takes a worker past the common finish. */
  Optional<Decision> moveBeyondTarget(WorkerLoad donor) {
    for (WorkerLoad receiver : receivers(donor, EntropyPolicy.CANDIDATES)) {
      Optional<Task> queued =
          donor
              .cheapestQueuedAbove(0, near(donor, receiver))
              .or(() -> donor.cheapestQueuedAbove(0, receivable(donor, receiver)));
      if (queued.isPresent()
          && helps(donor, finish.of(receiver) + loads.seconds(queued.get(), receiver))) {
        return Optional.of(move(queued.get(), donor, receiver));
      }
      for (WorkerLoad.SentTask sent : donor.sent()) {
        double receiverFinish =
            finish.of(receiver) + moveSeconds + loads.seconds(sent.task(), receiver);
        if (!sent.isUnderWay(finish.of(receiver) == 0)
            && receivable(donor, receiver).test(sent.task())
            && helps(donor, receiverFinish)) {
          return Optional.of(move(sent.task(), donor, receiver));
        }
      }
    }
    return Optional.empty();
  }

  /** The exchange of one or two tasks for one or two that leaves the later finish earliest. */
  Optional<Decision> swap(WorkerLoad donor) {
    if (donor.hasEmptyQueue() || ++swapSearches > MAX_SWAP_SEARCHES) {
      return Optional.empty();
    }
    SwapCandidate best = null;
    double earliest = finish.of(donor) * (1 - MIN_GAIN);
    for (WorkerLoad partner : receivers(donor, MAX_PARTNERS)) {
      List<TaskGroup> offers = hasDonated(partner) ? List.of() : groups(partner, donor);
      double donorFinish = finish.of(donor);
      double partnerFinish = finish.of(partner);
      for (TaskGroup given : offers.isEmpty() ? offers : groups(donor, partner)) {
        for (TaskGroup taken : offers) {
          double later =
              Math.max(
                  donorFinish - given.secondsHere() + taken.secondsThere(),
                  partnerFinish - taken.secondsHere() + given.secondsThere());
          if (later < earliest) {
            earliest = later;
            best = new SwapCandidate(partner, given, taken);
          }
        }
      }
    }
    return Optional.ofNullable(best).map(swap -> moves(donor, swap));
  }

  private record TaskGroup(List<Task> tasks, double secondsHere, double secondsThere) {}

  private record SwapCandidate(WorkerLoad partner, TaskGroup given, TaskGroup taken) {}

  /** Each of a worker's first tasks that another could take, and each pair of them. */
  private List<TaskGroup> groups(WorkerLoad from, WorkerLoad to) {
    List<TaskGroup> singles =
        from.queued(MAX_TASKS_TRIED).stream()
            .filter(near(from, to))
            .map(
                task ->
                    new TaskGroup(
                        List.of(task), loads.seconds(task, from), loads.seconds(task, to)))
            .toList();
    List<TaskGroup> groups = new ArrayList<>(singles);
    for (int i = 0; i < singles.size(); i++) {
      TaskGroup one = singles.get(i);
      for (TaskGroup other : singles.subList(0, i)) {
        groups.add(
            new TaskGroup(
                List.of(one.tasks().get(0), other.tasks().get(0)),
                one.secondsHere() + other.secondsHere(),
                one.secondsThere() + other.secondsThere()));
      }
    }
    return groups;
  }

  private Decision moves(WorkerLoad donor, SwapCandidate swap) {
    markDonated(swap.partner());
    List<Decision.Move> moves = new ArrayList<>();
    swap.given().tasks().forEach(task -> moves.add(move(task, donor, swap.partner())));
    swap.taken().tasks().forEach(task -> moves.add(move(task, swap.partner(), donor)));
    return new Decision.Swap(moves);
  }

  /** With noisy estimates, only a wide gap is real. Acting on less would move tasks to and fro. */
  private List<WorkerLoad> receivers(WorkerLoad donor, int count) {
    double clearlyEarlier = finish.of(donor) * Math.exp(-DEVIATIONS * loads.noise());
    return finish.lightest(count, worker -> true).stream()
        .filter(worker -> finish.of(worker) < clearlyEarlier)
        .toList();
  }

  private Predicate<Task> near(WorkerLoad from, WorkerLoad to) {
    return task -> !task.on(to.host()).remote() && to.accepts(task) && mayMove(task, from, to);
  }

  private Predicate<Task> receivable(WorkerLoad from, WorkerLoad to) {
    return task -> to.shouldReceive(task) && mayMove(task, from, to);
  }

  private boolean mayMove(Task task, WorkerLoad from, WorkerLoad to) {
    return !spread.canWait(task, from)
        && setups.allows(task, from, to)
        && avoidsPingPong(task, from, to);
  }

  /**
   * Predictions fluctuate, so a task goes back to a worker that it has left only across a wide gap.
   */
  private boolean avoidsPingPong(Task task, WorkerLoad from, WorkerLoad to) {
    return !to.isFormerOwnerOf(task) || finish.of(to) < RETURN_BELOW * finish.of(from);
  }

  private boolean helps(WorkerLoad donor, double laterFinish) {
    return laterFinish < finish.of(donor) * (1 - MIN_GAIN);
  }

  private Decision.Move move(Task task, WorkerLoad from, WorkerLoad to) {
    finish.add(from, -loads.seconds(task, from));
    finish.add(to, loads.seconds(task, to));
    setups.add(task.stage(), to);
    return new Decision.Move(task, from.id(), to.id());
  }
}
