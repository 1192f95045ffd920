package io.evenkeel.appmaster.balance;

import io.evenkeel.common.job.Stage;
import io.evenkeel.common.job.StageSetup;
import io.evenkeel.common.job.Task;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** One worker, as one job's policy sees it. */
public interface WorkerLoad {
  /**
   * One of the job's tasks that the worker holds already, and about which nothing is pending.
   *
   * @param first whether the worker holds nothing ahead of it, for any job
   * @param preemptible whether the worker can still give it up, wholly or in part
   * @param seconds how long it has run
   * @param secondsLeft at the speed that it has shown
   * @param setup the estimated seconds of setup that are part of it
   */
  record SentTask(
      Task task,
      boolean started,
      boolean first,
      boolean preemptible,
      double seconds,
      double secondsLeft,
      double setup) {
    /**
     * Whether it should count as begun. The first will be by the time that its worker hears of a
     * change, which only an idle worker has time to find out.
     */
    boolean isUnderWay(boolean forIdleWorker) {
      return started || (first && !forIdleWorker);
    }
  }

  String id();

  String host();

  /** Learned, and relative to the average worker. */
  double speed();

  /** Its latest speed, not discounted for how far the job's estimates can be trusted. */
  double measuredSpeed();

  /** How many tasks it runs at once. */
  int slots();

  /** The number of tasks in {@link #work}. */
  long count();

  /**
   * The cost of this job's queue here plus whatever the worker holds ahead of it, for any job.
   * Tasks on their way count at their destination.
   */
  double work();

  /** The estimated seconds of setup that a task of this stage would add to its work. */
  double extraSetup(Stage stage);

  /** The setup of its latest attempt that had one. */
  StageSetup keptSetup();

  /** Whether it keeps any setup, or its queue needs one. */
  boolean hasSetup();

  /** The predicted time until it has done what it holds. */
  double heldSeconds();

  /** Its real load if it were given a request of this cost. See {@link TransferWeights}. */
  double realLoad(double request);

  /** The first of the tasks that the scheduler still holds for it, in the order of their start. */
  List<Task> queued(int limit);

  /** The most expensive queued task that costs no more than the limit, and passes the filter. */
  Optional<Task> mostExpensiveQueuedWithin(double cost, Predicate<Task> filter);

  /** The cheapest queued task that costs more than the limit, and passes the filter. */
  Optional<Task> cheapestQueuedAbove(double cost, Predicate<Task> filter);

  /** Whether nothing is queued for it or on its way to it. */
  boolean hasEmptyQueue();

  /** Whether it is running a task that another worker is expected to finish first. */
  boolean isOvertaken();

  List<SentTask> sent();

  /**
   * False if the task has failed less often on another host, or has failed on this worker and not
   * on an equal one. Some worker always accepts a task.
   */
  boolean accepts(Task task);

  /** Whether the task has been moved away from this worker before. */
  boolean isFormerOwnerOf(Task task);

  /**
   * Whether a task should move here. It leaves its data only for a worker that has an empty queue.
   */
  default boolean shouldReceive(Task task) {
    return (task.remote() || !task.on(host()).remote() || hasEmptyQueue()) && accepts(task);
  }
}
