package io.evenkeel.appmaster.balance;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;

/** The workers in order of load, as a policy's decisions so far in this round would leave them. */
final class SortedLoads {
  private record Level(double load, int index) implements Comparable<Level> {
    @Override
    public int compareTo(Level other) {
      int byLoad = Double.compare(load, other.load);
      return byLoad != 0 ? byLoad : Integer.compare(index, other.index);
    }
  }

  private final List<? extends WorkerLoad> workers;
  private final NavigableSet<Level> rising = new TreeSet<>();
  private final Map<String, Level> byWorker = new HashMap<>();

  SortedLoads(List<? extends WorkerLoad> workers, ToDoubleFunction<WorkerLoad> load) {
    this(workers, workers.stream().mapToDouble(load).toArray());
  }

  SortedLoads(List<? extends WorkerLoad> workers, double[] loads) {
    this.workers = workers;
    for (int i = 0; i < loads.length; i++) {
      put(new Level(loads[i], i));
    }
  }

  /** Oldest first. */
  List<? extends WorkerLoad> workers() {
    return workers;
  }

  double of(WorkerLoad worker) {
    return level(worker).load();
  }

  void add(WorkerLoad worker, double load) {
    Level old = level(worker);
    rising.remove(old);
    put(new Level(Math.max(0, old.load() + load), old.index()));
  }

  double min() {
    return rising.first().load();
  }

  double mean() {
    return rising.stream().mapToDouble(Level::load).average().orElse(0);
  }

  Entropy entropy() {
    return Entropy.of(rising.stream().mapToDouble(Level::load).toArray());
  }

  /** Ties go to the older worker. */
  Optional<WorkerLoad> lightest(Predicate<WorkerLoad> suits) {
    return lightest(1, suits).stream().findFirst();
  }

  /** Lightest first; ties go to the older worker. */
  List<WorkerLoad> lightest(int count, Predicate<WorkerLoad> suits) {
    List<WorkerLoad> found = new ArrayList<>();
    for (Iterator<Level> levels = rising.iterator(); levels.hasNext() && found.size() < count; ) {
      WorkerLoad worker = worker(levels.next());
      if (suits.test(worker)) {
        found.add(worker);
      }
    }
    return found;
  }

  /** Heaviest first; ties go to the older worker. */
  List<WorkerLoad> heavierThan(double load) {
    return rising.tailSet(above(load), false).stream()
        .sorted(Comparator.comparingDouble(level -> -level.load()))
        .map(this::worker)
        .toList();
  }

  /** The heaviest worker at or below a load; ties go to the older worker. */
  Optional<WorkerLoad> heaviestUpTo(double load, Predicate<WorkerLoad> suits) {
    Level best = null;
    for (Level level : rising.headSet(above(load), false).descendingSet()) {
      if (best != null && level.load() < best.load()) {
        break;
      }
      if (suits.test(worker(level))) {
        best = level;
      }
    }
    return Optional.ofNullable(best).map(this::worker);
  }

  private static Level above(double load) {
    return new Level(load, Integer.MAX_VALUE);
  }

  private WorkerLoad worker(Level level) {
    return workers.get(level.index());
  }

  private Level level(WorkerLoad worker) {
    return requireNonNull(byWorker.get(worker.id()));
  }

  private void put(Level level) {
    rising.add(level);
    byWorker.put(worker(level).id(), level);
  }
}
