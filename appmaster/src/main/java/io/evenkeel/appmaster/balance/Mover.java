package io.evenkeel.appmaster.balance;

import io.evenkeel.appmaster.job.Task;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Relieves a worker by moving or swapping whole tasks, within one round of planning. */
final class Mover {
  /** A gain within this share of the finish time is as likely to be an error of prediction. */
  private static final double LEAST_GAIN = 0.005;

  private static final double DEVIATIONS = 2;

  private static final int MOST_TASKS_TRIED = 16;
  private static final int MOST_PARTNERS = 24;

  private final Loads loads;
  private final Levels finish;
  private final double commonFinish;
  private final double moveSeconds;

  /** The view does not show this round's decisions, so each worker gives up tasks only once. */
  private final Set<String> takenFrom = new HashSet<>();

  Mover(Loads loads, Levels finish, double commonFinish, double moveSeconds) {
    this.loads = loads;
    this.finish = finish;
    this.commonFinish = commonFinish;
    this.moveSeconds = moveSeconds;
  }

  boolean hasTakenFrom(WorkerLoad worker) {
    return takenFrom.contains(worker.id());
  }

  void markTakenFrom(WorkerLoad worker) {
    takenFrom.add(worker.id());
  }

  /** The dearest task that takes neither worker past the common finish, near its data if any is. */
  Optional<List<Decision>> moveThatFits(WorkerLoad donor) {
    double excess = (finish.of(donor) - commonFinish) * donor.speed();
    for (WorkerLoad receiver : receivers(donor, EntropyPolicy.CANDIDATES)) {
      double limit = Math.min(excess, (commonFinish - finish.of(receiver)) * receiver.speed());
      Optional<Task> task =
          donor
              .dearestQueuedWithin(limit, near(receiver))
              .or(() -> donor.dearestQueuedWithin(limit, receiver::welcomes));
      if (task.isPresent()
          && helps(donor, finish.of(receiver) + loads.seconds(task.get(), receiver))) {
        return Optional.of(List.of(move(task.get(), donor, receiver)));
      }
    }
    return Optional.empty();
  }

  /** The cheapest task, recalled if need be, though it takes a worker past the common finish. */
  Optional<List<Decision>> moveThatHelps(WorkerLoad donor) {
    for (WorkerLoad receiver : receivers(donor, EntropyPolicy.CANDIDATES)) {
      Optional<Task> queued =
          donor
              .cheapestQueuedAbove(0, near(receiver))
              .or(() -> donor.cheapestQueuedAbove(0, receiver::welcomes));
      if (queued.isPresent()
          && helps(donor, finish.of(receiver) + loads.seconds(queued.get(), receiver))) {
        return Optional.of(List.of(move(queued.get(), donor, receiver)));
      }
      for (WorkerLoad.Sent sent : donor.sent()) {
        double receiverFinish =
            finish.of(receiver) + moveSeconds + loads.seconds(sent.task(), receiver);
        if (!sent.started() && receiver.welcomes(sent.task()) && helps(donor, receiverFinish)) {
          return Optional.of(List.of(move(sent.task(), donor, receiver)));
        }
      }
    }
    return Optional.empty();
  }

  /** The exchange of a dearer task for a cheaper one that leaves the later finish earliest. */
  Optional<List<Decision>> swap(WorkerLoad donor) {
    Swap best = null;
    List<Task> offered = donor.queued(MOST_TASKS_TRIED);
    for (WorkerLoad partner :
        offered.isEmpty() ? List.<WorkerLoad>of() : receivers(donor, MOST_PARTNERS)) {
      double evening =
          (finish.of(donor) - finish.of(partner)) / (1 / donor.speed() + 1 / partner.speed());
      for (Task given : hasTakenFrom(partner) ? List.<Task>of() : offered) {
        double ideal = loads.cost(given) - evening;
        for (Optional<Task> taken :
            List.of(
                partner.dearestQueuedWithin(ideal, near(donor)),
                partner.cheapestQueuedAbove(ideal, near(donor)))) {
          if (taken.isPresent() && near(partner).test(given)) {
            Swap swap =
                new Swap(
                    partner, given, taken.get(), laterFinish(donor, given, partner, taken.get()));
            best = best == null || swap.laterFinish() < best.laterFinish() ? swap : best;
          }
        }
      }
    }
    if (best == null || !helps(donor, best.laterFinish())) {
      return Optional.empty();
    }
    markTakenFrom(best.partner());
    return Optional.of(
        List.of(
            move(best.given(), donor, best.partner()), move(best.taken(), best.partner(), donor)));
  }

  private record Swap(WorkerLoad partner, Task given, Task taken, double laterFinish) {}

  private double laterFinish(WorkerLoad donor, Task given, WorkerLoad partner, Task taken) {
    return Math.max(
        finish.of(donor) - loads.seconds(given, donor) + loads.seconds(taken, donor),
        finish.of(partner) + loads.seconds(given, partner) - loads.seconds(taken, partner));
  }

  /** With noisy estimates, only a wide gap is real. Acting on less would move tasks to and fro. */
  private List<WorkerLoad> receivers(WorkerLoad donor, int count) {
    double clearlyEarlier = finish.of(donor) * Math.exp(-DEVIATIONS * loads.noise());
    return finish.lightest(count, worker -> true).stream()
        .filter(worker -> finish.of(worker) < clearlyEarlier)
        .toList();
  }

  private static Predicate<Task> near(WorkerLoad worker) {
    return task -> !task.on(worker.host()).remote() && worker.accepts(task);
  }

  private boolean helps(WorkerLoad donor, double laterFinish) {
    return laterFinish < finish.of(donor) * (1 - LEAST_GAIN);
  }

  private Decision move(Task task, WorkerLoad from, WorkerLoad to) {
    finish.add(from, -loads.seconds(task, from));
    finish.add(to, loads.seconds(task, to));
    return new Decision.Move(task, from.id(), to.id());
  }
}
