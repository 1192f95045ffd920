package io.evenkeel.appmaster.simulate;

import static java.util.Objects.requireNonNull;

import io.evenkeel.appmaster.balance.Policy;
import io.evenkeel.appmaster.balance.Weighting;
import io.evenkeel.appmaster.schedule.Completion;
import io.evenkeel.appmaster.schedule.JobHistory;
import io.evenkeel.appmaster.schedule.JobLifecycle;
import io.evenkeel.appmaster.schedule.JobTicket;
import io.evenkeel.appmaster.schedule.Scheduler;
import io.evenkeel.appmaster.schedule.Timing;
import io.evenkeel.appmaster.schedule.Workers;
import io.evenkeel.common.control.JobStatus;
import io.evenkeel.common.job.Job;
import io.evenkeel.common.protocol.Failure;
import io.evenkeel.common.protocol.Orders;
import io.evenkeel.common.protocol.WorkerIdentity;
import io.evenkeel.common.protocol.WorkerReport;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;

/** The real scheduler over simulated workers. The same seed gives the same history. */
public final class SimulatedCluster {
  /**
   * How messages travel.
   *
   * @param delay the mean; each takes from half to one and a half times this, so they can overtake
   * @param reportLoss the share of reports that never arrive
   */
  public record Links(double delay, double reportInterval, double reportLoss) {}

  private final VirtualTime time = new VirtualTime();
  private final StepTimer steps = new StepTimer();
  private final Links links;
  private final Timing timing;
  private final RandomGenerator random;
  private final Map<String, SimulatedWorker> workers = new LinkedHashMap<>();
  private final Map<String, TrueCost> costs = new HashMap<>();
  private Scheduler scheduler;

  public SimulatedCluster(int wantedWorkers, Links links, Timing timing, RandomGenerator random) {
    this.links = links;
    this.timing = timing;
    this.random = random;
    this.scheduler = newScheduler(wantedWorkers, 1);
    tick();
  }

  public Scheduler scheduler() {
    return scheduler;
  }

  public double now() {
    return time.now();
  }

  public StepTimer steps() {
    return steps;
  }

  public List<String> livingWorkers() {
    return workers.keySet().stream().filter(id -> !worker(id).isDead()).toList();
  }

  public void after(double delay, Runnable action) {
    time.after(delay, action);
  }

  /** Returns its id. The scheduler is not told its speed. */
  public String addWorker(double speed) {
    String id = "worker-" + (workers.size() + 1);
    SimulatedWorker worker =
        new SimulatedWorker(
            new WorkerIdentity(id, id, null, null),
            speed,
            time,
            job -> requireNonNull(costs.get(job)),
            this::carry);
    workers.put(id, worker);
    worker.reportEvery(links.reportInterval());
    return id;
  }

  public void changeSpeed(String workerId, double speed) {
    worker(workerId).changeSpeed(speed);
  }

  /** The scheduler hears of it, as it would from YARN. */
  public void kill(String workerId) {
    worker(workerId).die();
    toMaster(() -> scheduler.onWorkerLost(workerId, null));
  }

  /** The scheduler has to notice by itself. */
  public void silence(String workerId) {
    worker(workerId).die();
  }

  /**
   * Replaces the scheduler by one that knows nothing. Messages that are on their way still arrive.
   */
  public void restartMaster() {
    scheduler = newScheduler(scheduler.overview().wantedWorkers(), scheduler.masterAttempt() + 1);
  }

  /** Runs a job's tasks and none of its I/O. {@code journal} gets each accepted result. */
  public CompletableFuture<JobStatus> submit(
      String id,
      Job job,
      TrueCost cost,
      String policyName,
      Policy policy,
      JobHistory history,
      Consumer<Completion> journal) {
    costs.put(id, cost);
    return scheduler.submit(
        new JobTicket(id, id, policyName, policy, 0, 1, job, JobLifecycle.withoutFiles(journal)),
        history);
  }

  public void runNextEvent() {
    time.runNext();
  }

  private Scheduler newScheduler(int wantedWorkers, int attempt) {
    Executor ownThread = call -> time.after(0, () -> handle(call));
    return new Scheduler(
        new Pool(),
        new Scheduler.Setup(
            wantedWorkers, attempt, timing, Weighting.even(), time::now, random, ownThread));
  }

  private void tick() {
    time.after(timing.planInterval(), () -> handle(this::tick));
  }

  private void carry(WorkerReport report) {
    if (links.reportLoss() == 0 || random.nextDouble() >= links.reportLoss()) {
      toMaster(() -> scheduler.onReport(report));
    }
  }

  private void toMaster(Runnable event) {
    time.after(delay(), () -> handle(event));
  }

  private void handle(Runnable event) {
    event.run();
    steps.time(scheduler::step);
  }

  private double delay() {
    return links.delay() * (0.5 + random.nextDouble());
  }

  private SimulatedWorker worker(String id) {
    return requireNonNull(workers.get(id));
  }

  private final class Pool implements Workers {
    @Override
    public void send(String workerId, Orders orders) {
      time.after(delay(), () -> worker(workerId).receive(orders));
    }

    @Override
    public void release(String workerId) {
      worker(workerId).die();
    }

    @Override
    public void discard(String workerId, Failure cause) {
      kill(workerId);
    }
  }
}
