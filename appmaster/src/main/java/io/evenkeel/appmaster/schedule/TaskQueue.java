package io.evenkeel.appmaster.schedule;

import io.evenkeel.appmaster.job.Stage;
import io.evenkeel.appmaster.job.Task;
import io.evenkeel.common.work.Range;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Tasks in order of cost. They are kept by type and size, so that learning an equivalent changes
 * the order and the total without touching any task.
 */
final class TaskQueue {
  private record Key(double size, String stage, long from) {
    static Key of(Task task) {
      return new Key(task.size(), task.stage().name(), task.range().from());
    }
  }

  private static final Comparator<Key> LARGEST_FIRST =
      Comparator.<Key>comparingDouble(key -> -key.size())
          .thenComparing(Key::stage)
          .thenComparingLong(Key::from);

  private static final class OfType {
    final NavigableMap<Key, Task> tasks = new TreeMap<>(LARGEST_FIRST);
    final Equivalent equivalent;
    double size;

    OfType(Equivalent equivalent) {
      this.equivalent = equivalent;
    }
  }

  private final Function<Stage, Equivalent> equivalents;
  private final Map<String, OfType> types = new LinkedHashMap<>();

  TaskQueue(Function<Stage, Equivalent> equivalents) {
    this.equivalents = equivalents;
  }

  void add(Task task) {
    OfType type =
        types.computeIfAbsent(
            task.stage().type(), name -> new OfType(equivalents.apply(task.stage())));
    if (type.tasks.put(Key.of(task), task) != null) {
      throw new IllegalStateException("Task " + task + " is queued twice");
    }
    type.size += task.size();
  }

  boolean remove(Task task) {
    OfType type = types.get(task.stage().type());
    if (type == null || !type.tasks.remove(Key.of(task), task)) {
      return false;
    }
    type.size -= task.size();
    if (type.tasks.isEmpty()) {
      types.remove(task.stage().type());
    }
    return true;
  }

  /** Takes a range out of whichever task holds it, and leaves the rest of that task queued. */
  Optional<Task> carve(String stage, Range range) {
    Optional<Task> holder =
        all()
            .filter(task -> task.stage().name().equals(stage) && task.range().contains(range))
            .findFirst();
    return holder.map(task -> carve(task, range));
  }

  Task carve(Task task, Range range) {
    remove(task);
    if (task.range().from() < range.from()) {
      add(task.part(task.range().from(), range.from()));
    }
    if (range.to() < task.range().to()) {
      add(task.part(range.to(), task.range().to()));
    }
    return task.part(range.from(), range.to());
  }

  boolean isEmpty() {
    return types.isEmpty();
  }

  long count() {
    return types.values().stream().mapToLong(type -> type.tasks.size()).sum();
  }

  double cost() {
    double cost = 0;
    for (OfType type : types.values()) {
      cost += type.size * type.equivalent.value();
    }
    return cost;
  }

  List<Task> dearestFirst() {
    return all().sorted(Comparator.comparingDouble(task -> -cost(task))).toList();
  }

  Optional<Task> dearestWithin(double limit) {
    Task dearest = null;
    for (OfType type : types.values()) {
      Map.Entry<Key, Task> fit =
          type.tasks.ceilingEntry(new Key(limit / type.equivalent.value(), "", 0));
      if (fit != null && (dearest == null || cost(fit.getValue()) > cost(dearest))) {
        dearest = fit.getValue();
      }
    }
    return Optional.ofNullable(dearest);
  }

  Optional<Task> cheapest() {
    return types.values().stream()
        .map(type -> type.tasks.lastEntry().getValue())
        .min(Comparator.comparingDouble(this::cost));
  }

  private Stream<Task> all() {
    return types.values().stream().flatMap(type -> type.tasks.values().stream());
  }

  private double cost(Task task) {
    return task.size() * equivalents.apply(task.stage()).value();
  }
}
