package io.evenkeel.appmaster.schedule;

import io.evenkeel.common.control.JobState;
import io.evenkeel.common.control.JobStatus;
import io.evenkeel.common.protocol.AttemptReport;
import io.evenkeel.common.protocol.Failure;
import io.evenkeel.common.protocol.WorkerReport;
import io.evenkeel.common.text.Figures;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.DoubleSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs jobs on workers. It is a state machine without a thread, a clock or any I/O of its own: one
 * thread tells it what has happened and then calls {@link #step}, which acts.
 *
 * <p>A migration is recall, confirm, reassign. A worker's units go to another only after that
 * worker has reported giving them up, or has been written off, after which nothing that it reports
 * counts. So each unit has one accepted result.
 */
public final class Scheduler {
  private static final Logger LOG = LoggerFactory.getLogger(Scheduler.class);

  private final Workers workers;
  private final Timing timing;
  private final DoubleSupplier clockSeconds;
  private final Executor ownThread;
  private final Roster roster;
  private final Balancer balancer;
  private final Dispatcher dispatcher;
  private final Reconciler reconciler;
  private final Map<String, JobRun> jobs = new LinkedHashMap<>();

  /** {@code ownThread} queues a call for the thread that makes all the others. */
  public Scheduler(
      Workers workers,
      int wantedWorkers,
      int masterAttempt,
      Timing timing,
      DoubleSupplier clockSeconds,
      Executor ownThread) {
    this.workers = workers;
    this.timing = timing;
    this.clockSeconds = clockSeconds;
    this.ownThread = ownThread;
    this.roster = new Roster(timing, wantedWorkers);
    this.balancer = new Balancer(roster, timing);
    this.dispatcher = new Dispatcher(workers, timing, masterAttempt);
    this.reconciler = new Reconciler((job, failure) -> abort(job, JobState.FAILED, failure));
  }

  /** Starts or resumes a job. The result completes once it has ended and been cleaned up. */
  public CompletableFuture<JobStatus> submit(JobTicket ticket, JobHistory history) {
    JobRun job = new JobRun(ticket, history, clockSeconds.getAsDouble());
    jobs.put(job.id(), job);
    roster.staying().forEach(job::openLane);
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

  /** Beyond this many, workers finish what they hold and are released. */
  public void want(int workerCount) {
    roster.want(workerCount);
  }

  public void onReport(WorkerReport report) {
    String id = report.worker().id();
    if (roster.hasDeparted(id)) {
      return;
    }
    double now = clockSeconds.getAsDouble();
    WorkerState worker = roster.find(id).orElseGet(() -> register(report, now));
    if (worker.hear(report, now)) {
      for (AttemptReport held : report.attempts()) {
        worker
            .attempt(held.attemptId())
            .ifPresent(attempt -> reconciler.reconcile(worker, attempt, held, now));
      }
    }
  }

  /** {@code cause} is null if no task can be to blame, as after a preemption. */
  public void onWorkerLost(String workerId, @Nullable Failure cause) {
    Optional<WorkerState> worker = roster.find(workerId);
    roster.remove(workerId);
    jobs.values().forEach(job -> job.closeLane(workerId));
    worker.ifPresent(lost -> reconciler.reclaim(lost, cause));
  }

  /** Acts on all that has happened since the last step, and on the time that has passed. */
  public void step() {
    double now = clockSeconds.getAsDouble();
    writeOffSilentWorkers(now);
    resize(now);
    for (JobRun job : List.copyOf(jobs.values())) {
      if (job.isRunnable() && job.isComplete()) {
        commit(job);
      } else if (job.isOverdue(now)) {
        String limit = Figures.seconds(job.ticket().timeoutSeconds());
        abort(
            job,
            JobState.FAILED,
            Failure.fatal("The job did not end within its --timeout of " + limit + "."));
      } else if (job.isRunnable() && job.needsPlanning(now) && roster.hasGathered(now)) {
        balancer.balance(job, now);
      }
    }
    for (WorkerState worker : roster.all()) {
      dispatcher.serve(worker, jobs.values(), now);
    }
  }

  /** The scheduler at this moment. The view is good until the next call to any other method. */
  public Overview overview() {
    return new Overview(roster, jobs, clockSeconds.getAsDouble());
  }

  private WorkerState register(WorkerReport report, double now) {
    LOG.info("Worker {} on {} has registered", report.worker().id(), report.worker().host());
    WorkerState worker = roster.add(report.worker(), now);
    jobs.values().forEach(job -> job.openLane(worker));
    // Only now: later reports may still list attempts that this master has dealt with.
    for (AttemptReport held : report.attempts()) {
      JobRun job = jobs.get(held.job());
      if (job != null && job.isOpen()) {
        reconciler.adopt(worker, job, held);
      }
    }
    return worker;
  }

  private void writeOffSilentWorkers(double now) {
    for (WorkerState worker : roster.silent(now)) {
      String message =
          "Worker " + worker.id() + " was silent for " + Figures.seconds(timing.silence());
      Failure cause = new Failure(Failure.Kind.TRANSIENT, message, null, worker.identity().log());
      onWorkerLost(worker.id(), cause);
      workers.discard(worker.id(), cause);
    }
  }

  private void resize(double now) {
    List<WorkerState> staying = roster.staying();
    int surplus = staying.size() - roster.wanted();
    if (surplus > 0) {
      staying.stream()
          .sorted(Comparator.comparingDouble(worker -> worker.heldWork(now)))
          .limit(surplus)
          .forEach(
              worker -> {
                worker.setLeaving(true);
                jobs.values().forEach(job -> job.closeLane(worker.id()));
              });
    }
    for (WorkerState worker : List.copyOf(roster.all())) {
      if (worker.isLeaving() && surplus < 0) {
        surplus++;
        worker.setLeaving(false);
        jobs.values().forEach(job -> job.openLane(worker));
      } else if (worker.isLeaving() && worker.attempts().isEmpty()) {
        roster.remove(worker.id());
        workers.release(worker.id());
      }
    }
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
    for (WorkerState worker : roster.all()) {
      job.tally().note(worker.identity(), worker.kernel());
      List.copyOf(worker.attempts()).stream()
          .filter(attempt -> attempt.job() == job)
          .forEach(worker::drop);
    }
    jobs.remove(job.id());
    JobStatus status = job.status(clockSeconds.getAsDouble(), 0, reason);
    after(
        job.ticket().lifecycle().close(status),
        () -> job.ending().complete(status),
        failure -> {
          LOG.warn("Cannot clean up after {}: {}", job.id(), failure.message());
          job.ending().complete(status);
        });
  }

  private void after(
      CompletableFuture<Void> slowStep, Runnable onSuccess, Consumer<Failure> onFailure) {
    var unused =
        slowStep.whenComplete(
            (nothing, thrown) ->
                ownThread.execute(
                    thrown == null ? onSuccess : () -> onFailure.accept(Failure.of(thrown))));
  }
}
