package io.evenkeel.appmaster.schedule;

import io.evenkeel.appmaster.balance.Loads;
import io.evenkeel.appmaster.balance.WorkerLoad;
import io.evenkeel.appmaster.job.Stage;
import io.evenkeel.appmaster.job.Task;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** A job's queues and the workers' attempts as a policy sees them. It copies no task. */
final class JobLoads implements Loads {
  private final JobRun job;
  private final double now;
  private final List<View> workers = new ArrayList<>();

  JobLoads(JobRun job, Collection<WorkerState> roster, double now) {
    this.job = job;
    this.now = now;
    for (WorkerState worker : roster) {
      job.lane(worker.id()).ifPresent(lane -> workers.add(new View(worker, lane)));
    }
  }

  @Override
  public List<? extends WorkerLoad> workers() {
    return workers;
  }

  @Override
  public List<Task> unplaced() {
    return job.unplaced().dearestFirst();
  }

  @Override
  public double equivalent(Stage stage) {
    return job.equivalent(stage).value();
  }

  private final class View implements WorkerLoad {
    private final WorkerState worker;
    private final Lane lane;
    private final double speed;

    View(WorkerState worker, Lane lane) {
      this.worker = worker;
      this.lane = lane;
      this.speed = worker.speed().value();
    }

    @Override
    public String id() {
      return worker.id();
    }

    @Override
    public double speed() {
      return speed;
    }

    @Override
    public double work() {
      return lane.cost() + worker.heldWork(now);
    }

    @Override
    public List<Task> queued() {
      return lane.queued.dearestFirst();
    }

    @Override
    public Optional<Task> dearestQueuedWithin(double cost) {
      return lane.queued.dearestWithin(cost);
    }

    @Override
    public Optional<Task> cheapestQueued() {
      return lane.queued.cheapest();
    }

    @Override
    public List<Sent> sent() {
      return worker.attempts().stream()
          .filter(attempt -> attempt.job() == job && attempt.canYield())
          .map(
              attempt ->
                  new Sent(
                      attempt.task(),
                      attempt.isRunning(),
                      attempt.seconds(now),
                      attempt.left(now, speed)))
          .toList();
    }

    @Override
    public boolean accepts(Task task) {
      Setbacks setbacks = job.setbacks();
      return !setbacks.hasFailedOn(task, id())
          || workers.stream().allMatch(other -> setbacks.hasFailedOn(task, other.id()));
    }
  }
}
