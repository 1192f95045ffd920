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
  private record IndexedLoad(double load, int index) implements Comparable<IndexedLoad> {
    @Override
    public int compareTo(IndexedLoad other) {
      int byLoad = Double.compare(load, other.load);
      return byLoad != 0 ? byLoad : Integer.compare(index, other.index);
    }
  }

  private final List<? extends WorkerLoad> workers;
  private final NavigableSet<IndexedLoad> ascending = new TreeSet<>();
  private final Map<String, IndexedLoad> byWorker = new HashMap<>();

  SortedLoads(List<? extends WorkerLoad> workers, ToDoubleFunction<WorkerLoad> load) {
    this(workers, workers.stream().mapToDouble(load).toArray());
  }

  SortedLoads(List<? extends WorkerLoad> workers, double[] loads) {
    this.workers = workers;
    for (int i = 0; i < loads.length; i++) {
      put(new IndexedLoad(loads[i], i));
    }
  }

  /** Oldest first. */
  List<? extends WorkerLoad> workers() {
    return workers;
  }

  double of(WorkerLoad worker) {
    return entry(worker).load();
  }

  void add(WorkerLoad worker, double load) {
    IndexedLoad old = entry(worker);
    ascending.remove(old);
    put(new IndexedLoad(Math.max(0, old.load() + load), old.index()));
  }

  double min() {
    return ascending.first().load();
  }

  double mean() {
    return ascending.stream().mapToDouble(IndexedLoad::load).average().orElse(0);
  }

  Entropy entropy() {
    return Entropy.of(ascending.stream().mapToDouble(IndexedLoad::load).toArray());
  }

  /** Ties go to the older worker. */
  Optional<WorkerLoad> lightest(Predicate<WorkerLoad> filter) {
    return lightest(1, filter).stream().findFirst();
  }

  /** Lightest first; ties go to the older worker. */
  List<WorkerLoad> lightest(int count, Predicate<WorkerLoad> filter) {
    List<WorkerLoad> found = new ArrayList<>();
    for (Iterator<IndexedLoad> entries = ascending.iterator();
        entries.hasNext() && found.size() < count; ) {
      WorkerLoad worker = worker(entries.next());
      if (filter.test(worker)) {
        found.add(worker);
      }
    }
    return found;
  }

  /** Heaviest first; ties go to the older worker. */
  List<WorkerLoad> heavierThan(double load) {
    return ascending.tailSet(above(load), false).stream()
        .sorted(Comparator.comparingDouble(entry -> -entry.load()))
        .map(this::worker)
        .toList();
  }

  /** The heaviest worker at or below a load; ties go to the older worker. */
  Optional<WorkerLoad> heaviestUpTo(double load, Predicate<WorkerLoad> filter) {
    IndexedLoad best = null;
    for (IndexedLoad entry : ascending.headSet(above(load), false).descendingSet()) {
      if (best != null && entry.load() < best.load()) {
        break;
      }
      if (filter.test(worker(entry))) {
        best = entry;
      }
    }
    return Optional.ofNullable(best).map(this::worker);
  }

  private static IndexedLoad above(double load) {
    return new IndexedLoad(load, Integer.MAX_VALUE);
  }

  private WorkerLoad worker(IndexedLoad entry) {
    return workers.get(entry.index());
  }

  private IndexedLoad entry(WorkerLoad worker) {
    return requireNonNull(byWorker.get(worker.id()));
  }

  private void put(IndexedLoad entry) {
    ascending.add(entry);
    byWorker.put(worker(entry).id(), entry);
  }
}
