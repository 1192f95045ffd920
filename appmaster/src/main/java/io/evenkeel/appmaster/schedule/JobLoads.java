package io.evenkeel.appmaster.schedule;

import io.evenkeel.appmaster.balance.Loads;
import io.evenkeel.appmaster.balance.WorkerLoad;
import io.evenkeel.common.job.Stage;
import io.evenkeel.common.job.Task;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** A job's queues and the workers' attempts as a policy sees them. It copies no task. */
final class JobLoads implements Loads {
  private final JobRun job;
  private final TransferLoads transfers;
  private final double now;
  private final List<View> workers;

  JobLoads(JobRun job, TransferLoads transfers, double now) {
    this.job = job;
    this.transfers = transfers;
    this.now = now;
    this.workers = job.lanes().stream().map(View::new).toList();
  }

  @Override
  public List<? extends WorkerLoad> workers() {
    return workers;
  }

  @Override
  public List<Task> unplaced(int most) {
    return job.unplaced().first(most);
  }

  @Override
  public double equivalent(Stage stage) {
    return job.equivalent(stage).value();
  }

  @Override
  public double noise() {
    return job.noise();
  }

  private final class View implements WorkerLoad {
    private final WorkerState worker;
    private final Lane lane;
    private final double speed;

    View(Lane lane) {
      this.worker = lane.worker;
      this.lane = lane;
      this.speed = worker.speed(job).value();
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
    public double pace() {
      return worker.speed(job).pace();
    }

    @Override
    public int slots() {
      return job.isLeased() ? Dispatcher.LEASES_PER_WORKER : 1;
    }

    @Override
    public long count() {
      return lane.count() + worker.attemptsOf(job).size();
    }

    @Override
    public double work() {
      return lane.cost() + heldSeconds() * speed;
    }

    @Override
    public double heldSeconds() {
      return WorkerState.secondsLeft(worker.inSlotsOf(job), now);
    }

    @Override
    public double realLoad(double request) {
      return transfers.realLoad(worker, request, now);
    }

    @Override
    public List<Task> queued(int most) {
      return lane.queued.first(most);
    }

    @Override
    public Optional<Task> dearestQueuedWithin(double cost, Predicate<Task> suits) {
      return lane.queued.dearestWithin(cost, suits);
    }

    @Override
    public Optional<Task> cheapestQueuedAbove(double cost, Predicate<Task> suits) {
      return lane.queued.cheapestAbove(cost, suits);
    }

    @Override
    public boolean isDry() {
      return lane.count() == 0;
    }

    @Override
    public boolean isOvertaken() {
      Iterator<Attempt> held = worker.inSlotsOf(job).iterator();
      return held.hasNext() && held.next().isOvertaken();
    }

    @Override
    public List<Sent> sent() {
      return worker.attemptsOf(job).stream()
          .filter(Attempt::isUndisturbed)
          .map(
              attempt ->
                  new Sent(
                      attempt.task(),
                      attempt.isRunning(),
                      !attempt.isSealed(),
                      attempt.seconds(now),
                      attempt.secondsLeft(now)))
          .toList();
    }

    @Override
    public boolean hasGivenUp(Task task) {
      return job.hasLeft(task, id());
    }

    @Override
    public boolean accepts(Task task) {
      long here = aversion(task);
      return here == 0 || workers.stream().allMatch(other -> other.aversion(task) >= here);
    }

    private long aversion(Task task) {
      return job.failures().aversion(task, worker.identity());
    }
  }
}
