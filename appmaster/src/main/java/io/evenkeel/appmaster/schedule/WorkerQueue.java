package io.evenkeel.appmaster.schedule;

import io.evenkeel.common.job.Stage;
import io.evenkeel.common.job.Task;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/** One job's tasks for one worker. */
final class WorkerQueue {
  final WorkerState worker;

  /** Held by the scheduler, so that moving them costs no message. */
  final TaskQueue queued;

  /** Asked of other workers, which have yet to confirm. */
  final TaskQueue expected;

  /** When this job is next due on this worker. See {@link ComputeSlotPool}. */
  double virtualTime;

  private final Function<Stage, CostCalibration> costFactors;

  /** The names of the stages whose setup has gone to the worker with an attempt. */
  private final Set<String> setUp = new HashSet<>();

  /** By name, the stages that were queued here and whose setup is still to come. */
  private final Map<String, Stage> awaitingSetup = new LinkedHashMap<>();

  WorkerQueue(
      WorkerState worker,
      Supplier<TaskQueue> newQueue,
      Function<Stage, CostCalibration> costFactors) {
    this.worker = worker;
    this.costFactors = costFactors;
    queued = newQueue.get();
    expected = newQueue.get();
  }

  /** The task as it is on this worker's host. */
  Task here(Task task) {
    return task.on(worker.identity().host());
  }

  /** Counts a stage's setup in this queue's cost, because a task of it is about to be added. */
  void expectSetup(Stage stage) {
    if (count() == 0) {
      awaitingSetup.clear();
    }
    if (extraSetup(stage) > 0) {
      awaitingSetup.put(stage.name(), stage);
    }
  }

  /** The estimated seconds of setup that a task of this stage would add to the queue. */
  double extraSetup(Stage stage) {
    boolean free =
        stage.setupSeconds() == 0
            || setUp.contains(stage.name())
            || (count() > 0 && awaitingSetup.containsKey(stage.name()));
    return free ? 0 : stage.setupSeconds();
  }

  /** The estimated seconds of setup in an attempt that starts now. Only the first has any. */
  double takeSetup(Stage stage) {
    if (stage.setupSeconds() == 0 || !setUp.add(stage.name())) {
      return 0;
    }
    awaitingSetup.remove(stage.name());
    return stage.setupSeconds();
  }

  double cost() {
    double cost = queued.cost() + expected.cost();
    if (!awaitingSetup.isEmpty() && count() > 0) {
      for (Stage stage : awaitingSetup.values()) {
        cost += stage.setupSeconds() * costFactors.apply(stage).value();
      }
    }
    return cost;
  }

  long count() {
    return queued.count() + expected.count();
  }
}
