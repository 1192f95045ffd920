package io.evenkeel.appmaster.schedule;

import io.evenkeel.appmaster.balance.Weighting;
import io.evenkeel.appmaster.chronicle.Archive;
import io.evenkeel.common.chronicle.Span;
import io.evenkeel.common.control.JobState;
import io.evenkeel.common.control.JobStatus;
import io.evenkeel.common.protocol.AttemptReport;
import io.evenkeel.common.protocol.Failure;
import io.evenkeel.common.protocol.LiveClock;
import io.evenkeel.common.protocol.PauseAwareClock;
import io.evenkeel.common.protocol.WorkerReport;
import io.evenkeel.common.text.Figures;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.DoubleSupplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs jobs on workers. It is a state machine without a thread, a clock or any I/O of its own: one
 * thread tells it what has happened and then calls {@link #step}, which acts.
 *
 * <p>A migration is recall, confirm, reassign. A worker's units go to another only after that
 * worker has reported giving them up, or has been written off, after which nothing that it reports
 * of them counts. So each unit has one accepted result.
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
      Timing timing,
      Weighting weighting,
      DoubleSupplier clockSeconds,
      RandomGenerator random,
      Executor ownThread) {

    /** For real workers, on the real clock. */
    public static Setup live(
        int wantedWorkers,
        int masterAttempt,
        Duration silence,
        Weighting weighting,
        Executor ownThread) {
      return new Setup(
          wantedWorkers,
          masterAttempt,
          Timing.live(silence),
          weighting,
          LiveClock::seconds,
          new SplittableRandom(),
          ownThread);
    }
  }

  private static final Logger LOG = LoggerFactory.getLogger(Scheduler.class);

  private final Workers workers;
  private final Setup setup;
  private final Map<String, JobRun> jobs = new LinkedHashMap<>();

  /** Jobs that have ended, but that a new master would still resume. */
  private final Map<String, JobRun> closing = new LinkedHashMap<>();

  private final Archive archive = new Archive();
  private final Roster roster;
  private final TransferLoads transfers;
  private final Dispatcher dispatcher;
  private final Balancer balancer;
  private final Reconciler reconciler;
  private final PauseAwareClock clock;

  public Scheduler(Workers workers, Setup setup) {
    this.workers = workers;
    this.setup = setup;
    this.clock = new PauseAwareClock(setup.clockSeconds(), setup.timing().pause());
    this.roster = new Roster(setup.timing(), setup.wantedWorkers());
    this.transfers = new TransferLoads(setup.weighting(), jobs.values());
    this.dispatcher = new Dispatcher(workers, setup.timing(), setup.masterAttempt());
    this.balancer = new Balancer(dispatcher, transfers, setup.timing());
    this.reconciler =
        new Reconciler(roster, (job, failure) -> abort(job, JobState.FAILED, failure));
  }

  public int masterAttempt() {
    return setup.masterAttempt();
  }

  /** Starts or resumes a job. The result completes once it has ended and been cleaned up. */
  public CompletableFuture<JobStatus> submit(JobTicket ticket, JobHistory history) {
    JobRun job = new JobRun(ticket, history, setup, now());
    jobs.put(job.id(), job);
    roster.wake();
    transfers.presume(roster.all(), job.isLeased());
    for (WorkerState worker : roster.staying()) {
      worker.speed(job).doubt(now());
      job.openLane(worker);
    }
    if (job.fault(now()).isPresent()) {
      // The next step ends it.
      return job.ending();
    }
    if (history.committing()) {
      commit(job);
    } else {
      after(
          ticket.lifecycle().prepare(),
          job::markPrepared,
          failure -> abort(job, JobState.FAILED, failure));
    }
    return job.ending();
  }

  /** Ends a job as failed or cancelled, unless it is committing or has ended. */
  public void abort(String jobId, JobState ending, Failure reason) {
    Optional.ofNullable(jobs.get(jobId)).ifPresent(job -> abort(job, ending, reason));
  }

  /** Empty unless the job is leased and can still take tasks. */
  public Optional<LeaseDesk> leaseDesk(String jobId) {
    return Optional.ofNullable(jobs.get(jobId))
        .filter(job -> job.isLeased() && job.isOpen())
        .map(
            job ->
                new LeaseDesk(
                    job, roster, reconciler, dispatcher, transfers, setup.random(), now()));
  }

  /** Beyond this many, workers finish what they hold and are released. */
  public void want(int workerCount) {
    roster.want(workerCount);
  }

  /** Releases every worker until the next job comes. */
  public void rest() {
    roster.rest();
  }

  /** The cluster is about to take this worker: it finishes what it holds, and is then released. */
  public void drain(String workerId) {
    roster
        .find(workerId)
        .ifPresent(
            worker -> {
              roster.evict(worker);
              jobs.values().forEach(job -> job.closeLane(workerId));
            });
  }

  /**
   * Tells a new master of a worker that an earlier one had. No task that must not run twice starts
   * until that worker has reported or is lost.
   */
  public void inherit(String workerId) {
    roster.inherit(workerId);
  }

  public void onReport(WorkerReport report) {
    String id = report.worker().id();
    double now = now();
    if (roster.hasDeparted(id)) {
      acceptLateResults(report, now);
      return;
    }
    Optional<WorkerState> known = roster.find(id);
    WorkerState worker = known.orElseGet(() -> register(report, now));
    if (known.isEmpty() || worker.hear(report, now)) {
      for (AttemptReport held : report.attempts()) {
        worker.ordered(held.attemptId()).ifPresent(attempt -> reconcile(attempt, held, now));
      }
    }
  }

  /** The worker is known to be dead. {@code cause} is null if no task can be to blame. */
  public void onWorkerLost(String workerId, @Nullable Failure cause) {
    writeOff(workerId, cause, now());
    roster.confirmDead(workerId);
    for (JobRun job : List.copyOf(jobs.values())) {
      job.takeInDoubt(attempt -> attempt.worker().id().equals(workerId))
          .forEach(attempt -> reclaim(attempt, cause, now()));
    }
  }

  /** Acts on all that has happened since the last step, and on the time that has passed. */
  public void step() {
    double now = now();
    roster.silent(now).forEach(worker -> discard(worker.id(), worker.identity().log(), now));
    jobs.values().forEach(job -> job.journal().step(now));
    closing.values().forEach(job -> job.journal().step(now));
    closing.values().removeIf(job -> job.journal().isIdle());
    resize(now);
    for (JobRun job : List.copyOf(jobs.values())) {
      job.guard(() -> advance(job, now));
      job.fault(now).ifPresent(fault -> abort(job, JobState.FAILED, fault));
    }
    roster.takeAwake().forEach(worker -> dispatcher.serve(worker, jobs.values(), now));
  }

  /** The scheduler at this moment. The view is good until the next call to any other method. */
  public Overview overview() {
    return new Overview(roster, jobs, archive, transfers, setup.random(), now());
  }

  private void advance(JobRun job, double now) {
    Optional<String> refusal = job.ticket().job().refusal();
    if (refusal.isPresent()) {
      abort(job, JobState.FAILED, new Failure(Failure.Kind.BAD_INPUT, refusal.get(), null, null));
    } else if (job.isRunnable() && job.isComplete()) {
      // A job that cannot give its summary must fail before it has published anything.
      job.status(now, 0, null);
      if (job.isRunnable()) {
        commit(job);
      }
    } else if (job.isOverdue()) {
      String limit = Figures.seconds(job.ticket().timeoutSeconds());
      abort(
          job,
          JobState.FAILED,
          Failure.fatal("The job did not end within its --timeout of " + limit + "."));
    } else if (job.isRunnable()) {
      job.excludeFailingWorkers(roster, now);
      // After a change of master, a worker that has not returned may still be running any task.
      boolean safe = setup.masterAttempt() == 1 || job.toleratesOverlap();
      if (!safe) {
        roster.overdue(now).forEach(worker -> discard(worker, null, now));
      }
      boolean gathered = safe ? roster.hasGathered(now) : roster.hasHeardFromAll(now);
      if (job.needsPlanning(now) && gathered && !awaitsAnotherHost(job, now)) {
        balancer.balance(job, now);
      }
    }
  }

  /** The first host to start its workers may be a bad one, and must not use up the tasks' tries. */
  private boolean awaitsAnotherHost(JobRun job, double now) {
    return roster.surplus() < 0
        && job.failures().hasOnlyFailedSince(now - setup.timing().silence(), roster.all());
  }

  private void reconcile(Attempt attempt, AttemptReport report, double now) {
    attempt.job().guard(() -> reconciler.reconcile(attempt, report, now));
  }

  private void reclaim(Attempt attempt, @Nullable Failure cause, double now) {
    attempt.job().guard(() -> reconciler.reclaim(attempt, cause, now));
  }

  /** A task that is in doubt has gone to no other worker, so its result is as good as any. */
  private void acceptLateResults(WorkerReport report, double now) {
    for (AttemptReport held : report.attempts()) {
      JobRun job = jobs.get(held.job());
      if (job != null && held.state().hasEnded()) {
        job.takeInDoubt(attempt -> attempt.id().equals(held.attemptId()))
            .forEach(attempt -> reconcile(attempt, held, now));
      }
    }
  }

  private void discard(String workerId, @Nullable String log, double now) {
    String message =
        "Worker " + workerId + " was silent for " + Figures.seconds(setup.timing().silence());
    Failure cause = new Failure(Failure.Kind.TRANSIENT, message, null, log);
    writeOff(workerId, cause, now);
    workers.discard(workerId, cause);
  }

  private WorkerState register(WorkerReport report, double now) {
    LOG.info("Worker {} on {} has registered", report.worker().id(), report.worker().host());
    WorkerState worker = roster.add(report.worker(), now);
    worker.hear(report, now);
    transfers.presume(roster.all(), false);
    jobs.values().forEach(job -> job.openLane(worker));
    // Only now: later reports may still list attempts that this master has dealt with.
    for (AttemptReport held : report.attempts()) {
      JobRun job = jobs.get(held.job());
      if (job != null && job.isOpen()) {
        job.guard(() -> reconciler.adopt(worker, job, held, now));
      } else if (closing.containsKey(held.job())) {
        worker.retain(held.attemptId(), closing.get(held.job()).journal());
      }
    }
    return worker;
  }

  /** A task that must not run twice at once stays in doubt until its worker is known to be dead. */
  private void writeOff(String workerId, @Nullable Failure cause, double now) {
    List<Attempt> attempts = roster.find(workerId).map(WorkerState::attempts).orElse(List.of());
    remove(workerId, now);
    jobs.values().forEach(job -> job.closeLane(workerId));
    for (Attempt attempt : attempts) {
      if (attempt.task().stage().repeatable() || attempt.job().isLeased()) {
        reclaim(attempt, cause, now);
      } else {
        attempt.withdrawPromise();
        attempt.job().inDoubt().add(attempt);
      }
    }
  }

  private void resize(double now) {
    if (roster.surplus() > 0) {
      List<WorkerState> idlestFirst = new ArrayList<>(roster.staying());
      idlestFirst.sort(
          Comparator.comparingDouble(worker -> WorkerState.secondsLeft(worker.attempts(), now)));
      for (WorkerState worker : idlestFirst.subList(0, roster.surplus())) {
        roster.leaving().add(worker);
        jobs.values().forEach(job -> job.closeLane(worker.id()));
      }
    }
    for (WorkerState worker : List.copyOf(roster.leaving())) {
      if (roster.surplus() < 0 && !roster.isEvicted(worker)) {
        roster.leaving().remove(worker);
        jobs.values().forEach(job -> job.openLane(worker));
      } else if (worker.holdsNothing()) {
        remove(worker.id(), now);
        workers.release(worker.id());
      }
    }
  }

  private void remove(String workerId, double now) {
    roster.remove(workerId);
    jobs.values().forEach(job -> job.chronicler().left(workerId, now));
  }

  private void commit(JobRun job) {
    job.become(JobState.COMMITTING);
    after(
        job.ticket().lifecycle().commit(),
        () -> end(job, JobState.SUCCEEDED, null),
        failure -> end(job, JobState.FAILED, failure));
  }

  private void abort(JobRun job, JobState ending, Failure reason) {
    if (job.isOpen()) {
      end(job, ending, reason);
    }
  }

  private void end(JobRun job, JobState ending, @Nullable Failure reason) {
    LOG.info("{} has {}{}", job.id(), ending.word(), reason == null ? "" : ": " + reason.message());
    job.become(ending);
    if (job.ticket().job().isRemembered()) {
      job.guard(() -> archive.add(job.id(), overview().chronicle(job, Span.Ending.CANCELLED)));
    }
    for (WorkerState worker : roster.all()) {
      for (Attempt attempt : worker.attemptsOf(job)) {
        // One that has just finished is still needed if this master dies before it has journalled
        // the ending.
        if (worker.ordered(attempt.id()).isPresent()) {
          worker.retain(attempt.id(), job.journal());
        }
        worker.drop(attempt, now());
      }
      worker.wake();
    }
    jobs.remove(job.id());
    closing.put(job.id(), job);
    job.journal().suspend();
    job.journal().whenDurable(() -> LOG.debug("The journal has the ending of {}", job.id()));
    JobStatus status = job.status(now(), 0, reason);
    Consumer<JobStatus> closed =
        last -> {
          job.journal().resume();
          job.ending().complete(last);
        };
    after(
        job.ticket().lifecycle().close(status),
        () -> closed.accept(status),
        failure -> {
          LOG.warn("Cannot clean up after {}: {}", job.id(), failure.message());
          closed.accept(status.withWarning(failure.message()));
        });
  }

  private void after(
      CompletableFuture<Void> slowStep, Runnable onSuccess, Consumer<Failure> onFailure) {
    var unused =
        slowStep.whenComplete(
            (nothing, thrown) ->
                setup
                    .ownThread()
                    .execute(
                        thrown == null ? onSuccess : () -> onFailure.accept(Failure.of(thrown))));
  }

  private double now() {
    double pausedBefore = clock.pausedSeconds();
    double now = clock.getAsDouble();
    if (clock.pausedSeconds() > pausedBefore) {
      LOG.warn(
          "The scheduler was paused for {}", Figures.seconds(clock.pausedSeconds() - pausedBefore));
      roster.all().forEach(worker -> worker.attempts().forEach(Attempt::markPause));
    }
    return now;
  }
}
