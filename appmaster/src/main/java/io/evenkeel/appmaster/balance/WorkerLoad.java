package io.evenkeel.appmaster.balance;

import io.evenkeel.appmaster.job.Task;
import java.util.List;
import java.util.Optional;

/** One worker, as one job's policy sees it. */
public interface WorkerLoad {
  /**
   * A task that the worker holds already and can still give up, wholly or in part.
   *
   * @param seconds how long it has run
   * @param left the share of its cost that is still to do
   */
  record Sent(Task task, boolean started, double seconds, double left) {}

  String id();

  /** Learned, and relative to the average worker. */
  double speed();

  /**
   * The cost of this job's queue here plus whatever the worker holds, for any job. Tasks on their
   * way count at their destination.
   */
  double work();

  /** The tasks that the scheduler still holds for this worker, dearest first. */
  List<Task> queued();

  /** The dearest queued task that costs no more than the limit. */
  Optional<Task> dearestQueuedWithin(double cost);

  Optional<Task> cheapestQueued();

  List<Sent> sent();

  /** False if the task has failed here and another worker has yet to try it. */
  boolean accepts(Task task);
}
