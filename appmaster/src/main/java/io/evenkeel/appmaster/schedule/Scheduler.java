package io.evenkeel.appmaster.schedule;

import io.evenkeel.appmaster.balance.Policy;
import io.evenkeel.appmaster.balance.TransferWeights;
import io.evenkeel.appmaster.history.JobHistory;
import io.evenkeel.appmaster.status.JobState;
import io.evenkeel.appmaster.status.JobStatus;
import io.evenkeel.common.MonotonicClock;
import io.evenkeel.common.Quantities;
import io.evenkeel.common.lease.Lease;
import io.evenkeel.common.lease.LeaseRequest;
import io.evenkeel.common.lease.LeaseResponse;
import io.evenkeel.common.lease.LeaseSession;
import io.evenkeel.common.lease.TransferJob;
import io.evenkeel.common.protocol.Failure;
import io.evenkeel.common.protocol.WorkerReport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs jobs on workers. It is a state machine without a thread, a clock or any I/O of its own: one
 * thread tells it what has happened and then calls {@link #step}, which acts.
 *
 * <p>A migration is recall, confirm, reassign. A worker's units go to another only after that
 * worker has reported giving them up, or has been marked as lost, after which nothing that it
 * reports of them counts. So each unit has one accepted result.
 *
 * <p>A worker keeps a result until the journal holds it, and is not released before. So a master's
 * death loses no finished work.
 */
public final class Scheduler {
  /**
   * What a scheduler is given.
   *
   * @param masterAttempt which of its application's masters this is
   * @param clockSeconds wall time. The scheduler leaves its own pauses out of it
   * @param ownThread queues a call for the thread that makes all the others
   */
  public record Setup(
      int wantedWorkers,
      int masterAttempt,
      SchedulerTiming timing,
      TransferWeights weights,
      DoubleSupplier clockSeconds,
      RandomGenerator random,
      Executor ownThread) {

    /** For real workers, on the real clock. */
    public static Setup live(
        int wantedWorkers,
        int masterAttempt,
        Duration silence,
        TransferWeights weights,
        Executor ownThread) {
      return new Setup(
          wantedWorkers,
          masterAttempt,
          SchedulerTiming.live(silence),
          weights,
          MonotonicClock::seconds,
          new SplittableRandom(),
          ownThread);
    }
  }

  private static final Logger LOG = LoggerFactory.getLogger(Scheduler.class);

  private final Setup setup;
  private final List<ServiceLeaseSession> sessions = new ArrayList<>();

  private final WorkerRegistry registry;
  private final TransferSlotPool transfers;
  private final ComputeSlotPool compute;
  private final TaskSetRegistry taskSets;
  private final JobCoordinator jobs;
  private final WorkerLifecycle workers;
  private final MonotonicClock clock;
  private long attempts;

  public Scheduler(SchedulerBackend backend, Setup setup) {
    this.setup = setup;
    this.clock = new MonotonicClock(setup.clockSeconds(), setup.timing().pause());
    this.registry = new WorkerRegistry(setup.timing(), setup.wantedWorkers());
    String attemptPrefix = "attempt_" + setup.masterAttempt() + "_";
    Supplier<String> attemptIds = () -> attemptPrefix + ++attempts;
    this.compute = new ComputeSlotPool(backend, setup.timing(), setup.masterAttempt(), attemptIds);
    AttemptReconciler reconciler = new AttemptReconciler(registry);
    this.transfers = new TransferSlotPool(setup, registry, reconciler, attemptIds);
    this.taskSets = new TaskSetRegistry(registry, transfers);
    this.jobs =
        new JobCoordinator(setup, registry, taskSets, compute, transfers, this::view, this::now);
    this.workers =
        new WorkerLifecycle(
            backend,
            setup.timing(),
            registry,
            reconciler,
            transfers,
            jobs,
            taskSets.all(),
            this::now);
  }

  public int masterAttempt() {
    return setup.masterAttempt();
  }

  /** Starts or resumes a job. The result completes once it has ended and been cleaned up. */
  public CompletableFuture<JobStatus> submit(JobDescriptor descriptor, RecoveredState recovered) {
    return jobs.submit(descriptor, recovered);
  }

  /** Ends a job as failed or cancelled, unless it is committing or has ended. */
  public void abort(String jobId, JobState ending, Failure reason) {
    jobs.findRunning(jobId).ifPresent(job -> jobs.abort(job, ending, reason));
  }

  /** Takes the batches and results of a {@link TransferJob}'s client. */
  public void onHeartbeat(LeaseRequest request) {
    openTransfer(request.jobId()).ifPresent(job -> job.onHeartbeat(request, now()));
  }

  /** The answer to a heartbeat. After a step, it holds the leases that there is now room for. */
  public LeaseResponse leases(String jobId) {
    Optional<List<Lease>> leases = openTransfer(jobId).map(TransferJobExecution::leases);
    return new LeaseResponse(setup.masterAttempt(), leases.orElse(List.of()), leases.isPresent());
  }

  /** Gives a service transfer slots of its own, for as long as the scheduler lives. */
  public LeaseSession openSession(String name, Supplier<Policy> policies) {
    ServiceLeaseSession session =
        new ServiceLeaseSession(name, policies, taskSets, transfers, this::now);
    sessions.add(session);
    return session;
  }

  /** Beyond this many, workers finish what they hold and are released. */
  public void setWantedWorkers(int workerCount) {
    registry.want(workerCount);
  }

  /** Releases every worker until the next job comes. */
  public void scaleToZero() {
    registry.scaleToZero();
  }

  /** The cluster is about to take this worker: it finishes what it holds, and is then released. */
  public void drain(String workerId) {
    workers.drain(workerId);
  }

  /**
   * Tells a new master of a worker that an earlier one had. No task that must not run twice starts
   * until that worker has reported or is lost.
   */
  public void inheritWorker(String workerId) {
    registry.inherit(workerId);
  }

  /** Tells a new master the history of a job that had ended before. */
  public void inheritHistory(String jobId, JobHistory history) {
    jobs.histories().add(jobId, history);
  }

  public void onReport(WorkerReport report) {
    workers.onReport(report);
  }

  /** The worker is known to be dead. {@code cause} is null if no task can be to blame. */
  public void onWorkerLost(String workerId, @Nullable Failure cause) {
    workers.onWorkerLost(workerId, cause);
  }

  /**
   * Comes before {@link #onWorkerLost} if the worker was killed for the memory that it used. A
   * program that had it to itself would only get the next one killed, so it is not tried again.
   */
  public void onWorkerOutOfMemory(String workerId, Failure cause) {
    workers.onWorkerOutOfMemory(workerId, cause);
  }

  /** Acts on all that has happened since the last step, and on the time that has passed. */
  public void step() {
    double now = now();
    registry
        .silent(now)
        .forEach(worker -> workers.discard(worker.id(), worker.identity().log(), now));
    jobs.flushJournals(now);
    workers.resize(now);
    for (JobExecution job : jobs.running()) {
      job.guard(() -> advance(job, now));
      job.fault(now).ifPresent(fault -> jobs.fail(job, fault));
    }
    for (ServiceLeaseSession session : sessions) {
      session.step(now).ifPresent(tasks -> session.guard(() -> balance(tasks, true, now)));
    }
    for (WorkerState worker : registry.takeDispatchable()) {
      compute.dispatch(worker, now);
      transfers.dispatch(worker, now);
    }
  }

  /** The scheduler at this moment. The view is good until the next call to any other method. */
  public SchedulerView view() {
    return new SchedulerView(registry, jobs, taskSets.all(), transfers, now());
  }

  private Optional<TransferJobExecution> openTransfer(String jobId) {
    return jobs.findRunning(jobId)
        .filter(job -> job instanceof TransferJobExecution && job.isOpen())
        .map(TransferJobExecution.class::cast);
  }

  private void advance(JobExecution job, double now) {
    jobs.advance(job, now);
    if (job.isRunnable()) {
      // After a change of master, a worker that has not returned may still be running any task.
      balance(job.tasks(), setup.masterAttempt() == 1 || job.toleratesOverlap(), now);
    }
  }

  /** Unless it is {@code safe}, no task is placed until every inherited worker is accounted for. */
  private void balance(TaskSet tasks, boolean safe, double now) {
    tasks.excludeFailingWorkers(registry, now);
    if (!safe) {
      registry.overdue(now).forEach(worker -> workers.discard(worker, null, now));
    }
    boolean ready = safe ? registry.hasInitialWorkers(now) : registry.hasAllInheritedReported(now);
    if (tasks.needsPlanning(now)
        && ready
        && !tasks.queues().isEmpty()
        && !isWaitingForAnotherHost(tasks, now)) {
      new Balancer(tasks, transfers, now).balance(setup.timing().planInterval());
    }
  }

  /** The first host to start its workers may be a bad one, and must not use up the tasks' tries. */
  private boolean isWaitingForAnotherHost(TaskSet tasks, double now) {
    return registry.surplus() < 0
        && tasks.failures().hasOnlyFailedSince(now - setup.timing().silence(), registry.all());
  }

  private double now() {
    double pausedBefore = clock.pausedSeconds();
    double now = clock.getAsDouble();
    double pause = clock.pausedSeconds() - pausedBefore;
    if (pause > 0) {
      LOG.warn("The scheduler was paused for {}", Quantities.seconds(pause));
      taskSets.all().forEach(tasks -> tasks.historyRecorder().paused(pause, now));
      registry.all().forEach(worker -> worker.attempts().forEach(Attempt::markPause));
    }
    return now;
  }
}
