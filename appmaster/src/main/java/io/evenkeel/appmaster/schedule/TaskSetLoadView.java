package io.evenkeel.appmaster.schedule;

import io.evenkeel.appmaster.balance.LoadView;
import io.evenkeel.appmaster.balance.WorkerLoad;
import io.evenkeel.common.job.Stage;
import io.evenkeel.common.job.StageSetup;
import io.evenkeel.common.job.Task;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** A job's queues and the workers' attempts as a policy sees them. It copies no task. */
final class TaskSetLoadView implements LoadView {
  private final TaskSet tasks;
  private final TransferSlotPool transfers;
  private final double now;
  private final List<QueueLoad> workers;

  TaskSetLoadView(TaskSet tasks, TransferSlotPool transfers, double now) {
    this.tasks = tasks;
    this.transfers = transfers;
    this.now = now;
    this.workers = tasks.queues().stream().map(QueueLoad::new).toList();
  }

  @Override
  public List<? extends WorkerLoad> workers() {
    return workers;
  }

  @Override
  public List<Task> unassigned(int limit) {
    return tasks.unassigned().first(limit);
  }

  @Override
  public double costFactor(Stage stage) {
    return tasks.costFactor(stage).value();
  }

  @Override
  public double observedSeconds(Stage stage) {
    return tasks.costFactor(stage).observedSeconds();
  }

  @Override
  public double noise() {
    return tasks.noise();
  }

  private final class QueueLoad implements WorkerLoad {
    private final WorkerState worker;
    private final WorkerQueue queue;
    private final double speed;

    QueueLoad(WorkerQueue queue) {
      this.worker = queue.worker;
      this.queue = queue;
      this.speed = worker.speed(tasks).value();
    }

    @Override
    public String id() {
      return worker.id();
    }

    @Override
    public String host() {
      return worker.identity().host();
    }

    @Override
    public double speed() {
      return speed;
    }

    @Override
    public double measuredSpeed() {
      return worker.speed(tasks).measuredSpeed();
    }

    @Override
    public int slots() {
      return tasks.pool().slotsPerWorker();
    }

    @Override
    public long count() {
      return queue.count() + worker.attemptsOf(tasks).size();
    }

    @Override
    public double work() {
      return queue.cost() + heldSeconds() * speed;
    }

    @Override
    public double extraSetup(Stage stage) {
      return queue.extraSetup(stage);
    }

    @Override
    public StageSetup keptSetup() {
      return queue.keptSetup();
    }

    @Override
    public boolean hasSetup() {
      return queue.hasSetup();
    }

    @Override
    public double heldSeconds() {
      return WorkerState.secondsLeft(worker.inSlotsOf(tasks), now);
    }

    @Override
    public double realLoad(double request) {
      return transfers.realLoad(worker, request, now);
    }

    @Override
    public List<Task> queued(int limit) {
      return queue.queued.first(limit);
    }

    @Override
    public Optional<Task> mostExpensiveQueuedWithin(double cost, Predicate<Task> filter) {
      return queue.queued.mostExpensiveWithin(cost, filter);
    }

    @Override
    public Optional<Task> cheapestQueuedAbove(double cost, Predicate<Task> filter) {
      return queue.queued.cheapestAbove(cost, filter);
    }

    @Override
    public boolean hasEmptyQueue() {
      return queue.count() == 0;
    }

    @Override
    public boolean isOvertaken() {
      Iterator<Attempt> held = worker.inSlotsOf(tasks).iterator();
      return held.hasNext() && held.next().isOvertaken();
    }

    @Override
    public List<SentTask> sent() {
      return worker.attemptsOf(tasks).stream()
          .filter(Attempt::isStable)
          .map(
              attempt ->
                  new SentTask(
                      attempt.task(),
                      attempt.isRunning(),
                      attempt.equals(worker.inSlotsOf(tasks).iterator().next()),
                      !attempt.isSealed(),
                      attempt.seconds(now),
                      attempt.secondsLeft(now),
                      attempt.setup()))
          .toList();
    }

    @Override
    public boolean isFormerOwnerOf(Task task) {
      return tasks.hasMigratedFrom(task, id());
    }

    @Override
    public boolean accepts(Task task) {
      long here = failureScore(task);
      return here == 0 || workers.stream().allMatch(other -> other.failureScore(task) >= here);
    }

    private long failureScore(Task task) {
      return tasks.failures().failureScore(task, worker.identity());
    }
  }
}
