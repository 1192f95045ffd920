package io.evenkeel.appmaster.master;

import io.evenkeel.appmaster.balance.Entropy;
import io.evenkeel.appmaster.history.JobDetails;
import io.evenkeel.appmaster.journal.Journal;
import io.evenkeel.appmaster.journal.JournalEntry;
import io.evenkeel.appmaster.journal.JournalState;
import io.evenkeel.appmaster.journal.LargeRequestStore;
import io.evenkeel.appmaster.master.JobStarter.PlannedJob;
import io.evenkeel.appmaster.schedule.Scheduler;
import io.evenkeel.appmaster.schedule.SchedulerView;
import io.evenkeel.appmaster.status.ApplicationStatus;
import io.evenkeel.appmaster.status.JobState;
import io.evenkeel.appmaster.status.JobStatus;
import io.evenkeel.appmaster.status.WorkerStatus;
import io.evenkeel.common.BadInputException;
import io.evenkeel.common.display.PageTable;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.job.JobSubmission;
import io.evenkeel.common.job.JobTypes;
import io.evenkeel.common.lease.LeaseRequest;
import io.evenkeel.common.lease.LeaseResponse;
import io.evenkeel.common.lease.LeaseScheduler;
import io.evenkeel.common.lease.LeaseSession;
import io.evenkeel.common.protocol.Failure;
import io.evenkeel.common.protocol.WorkerIdentity;
import io.evenkeel.common.service.EventLoop;
import io.evenkeel.common.service.MasterService;
import io.evenkeel.common.settings.Settings;
import io.evenkeel.common.settings.WorkerShape;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * Admits and plans jobs, and answers their clients, on YARN or in the client's own JVM. Any thread
 * may call it, and every response comes from the event loop. Jobs are planned before they reach
 * that loop.
 */
public final class JobManager {
  private static final int MAX_RUNNING_JOBS = 256;
  private static final long MAX_WATCH_MILLIS = 10_000;

  private final Scheduler scheduler;
  private final EventLoop loop;
  private final WorkerShape shape;
  private final Journal journal;
  private final FileSystems fileSystems;
  private final LargeRequestStore requests;
  private final Executor io;
  private final JobTable jobs = new JobTable();
  private final JobStarter starter;

  private double idleSince;
  private boolean stopping;
  private volatile @Nullable MasterService service;

  /** {@code io} plans the jobs and runs their slow steps, several at once. */
  public JobManager(
      Scheduler scheduler,
      EventLoop loop,
      WorkerShape shape,
      Journal journal,
      FileSystems fileSystems,
      Executor io) {
    this.scheduler = scheduler;
    this.loop = loop;
    this.shape = shape;
    this.journal = journal;
    this.fileSystems = fileSystems;
    this.requests = new LargeRequestStore(fileSystems);
    this.io = io;
    this.starter = new JobStarter(scheduler, jobs, journal, fileSystems, io, loop::seconds);

    this.idleSince = loop.seconds();
  }

  /** What the event loop runs after each batch of events. */
  public void step() {
    jobs.failAbandoned(scheduler, loop.seconds());
    scheduler.step();
    jobs.limitFailedItems();
    if (jobs.running() > 0) {
      idleSince = loop.seconds();
    }

    Optional.ofNullable(service).ifPresent(MasterService::step);
  }

  public void attach(MasterService added) {
    service = added;
  }

  /**
   * Takes over the jobs of earlier masters, planning them on this thread. It precedes any report.
   *
   * @param checkpoints gives what they last stored of a job's history
   */
  public CompletableFuture<Void> recover(
      JournalState recovered, Function<String, Optional<JobDetails>> checkpoints)
      throws IOException {
    JobRecovery recovery = new JobRecovery(starter, scheduler, fileSystems);
    return CompletableFuture.runAsync(recovery.prepare(recovered, checkpoints), loop);
  }

  /** Submitting a job again changes nothing, so a client may retry. */
  public CompletableFuture<JobStatus> submit(JobSubmission submission) {
    return loop.ask(() -> Math.max(1, scheduler.view().wantedWorkers()))
        .thenApplyAsync(workers -> plan(submission, workers), io)
        .handleAsync(
            (planned, failure) -> {
              // A job that is known may have ended, and then its request's file is gone.
              if (!jobs.has(submission.id())) {
                checkAdmission();
                if (failure != null) {
                  throw new CompletionException(
                      Objects.requireNonNullElse(failure.getCause(), failure));
                }
                starter.start(planned);
              }
              return jobs.get(submission.id()).status(scheduler.view());
            },
            loop);
  }

  /** Answers as soon as the job has ended, or else after the wait. */
  public CompletableFuture<JobStatus> watch(String jobId, long waitMillis) {
    long wait = Math.min(waitMillis, MAX_WATCH_MILLIS);
    CompletableFuture<JobStatus> timer =
        new CompletableFuture<JobStatus>().completeOnTimeout(null, wait, TimeUnit.MILLISECONDS);
    loop.execute(() -> jobs.onClientCall(jobId, loop.seconds()));
    return loop.ask(() -> jobs.get(jobId))
        .thenCompose(
            entry ->
                entry
                    .ending
                    .applyToEither(timer, status -> entry)
                    .thenApplyAsync(ignored -> entry.collect(scheduler.view()), loop));
  }

  /** The answer comes after a step, so it holds the leases that the heartbeat made room for. */
  public CompletableFuture<LeaseResponse> heartbeat(LeaseRequest request) {
    return loop.askAsync(
        () -> {
          jobs.onClientCall(request.jobId(), loop.seconds());
          scheduler.onHeartbeat(request);
          // Asked from the loop itself, this waits for the next batch.
          return loop.ask(() -> scheduler.leases(request.jobId()));
        });
  }

  /** For services, whose sessions are balanced by the configuration's policy. */
  public LeaseScheduler transferSlots(Configuration configuration) {
    String policy = Settings.POLICY.in(configuration);
    double threshold = Settings.ENTROPY_THRESHOLD.in(configuration);
    return new LeaseScheduler() {
      @Override
      public Optional<WorkerIdentity> worker(String id) {
        return scheduler.view().worker(id);
      }

      @Override
      public LeaseSession openSession(String name) {
        return scheduler.openSession(name, () -> JobStarter.policy(policy, threshold));
      }
    };
  }

  public List<MasterService.MetricSample> serviceMetrics() {
    return Optional.ofNullable(service).map(MasterService::metrics).orElse(List.of());
  }

  public List<PageTable> serviceTables() {
    return Optional.ofNullable(service).map(MasterService::tables).orElse(List.of());
  }

  /** The running jobs and the latest that ended. */
  CompletableFuture<List<JobStatus>> jobs() {
    return loop.ask(() -> jobs.statuses(scheduler.view()));
  }

  /** The job's status once it has ended, however long that takes. */
  public CompletableFuture<JobStatus> ending(String jobId) {
    return loop.askAsync(() -> jobs.get(jobId).ending);
  }

  public CompletableFuture<JobDetails> details(String jobId) {
    return loop.ask(
        () -> {
          SchedulerView view = scheduler.view();
          return new JobDetails(jobs.get(jobId).status(view), view.history(jobId));
        });
  }

  /** A job that is committing or has ended stays as it is. */
  public CompletableFuture<JobStatus> cancel(String jobId) {
    loop.execute(
        () -> scheduler.abort(jobId, JobState.CANCELLED, Failure.fatal("The job was cancelled.")));
    return watch(jobId, MAX_WATCH_MILLIS);
  }

  public CompletableFuture<ApplicationStatus> status() {
    return loop.ask(
        () -> {
          SchedulerView view = scheduler.view();
          List<WorkerStatus> workers = view.workers();
          Entropy entropy =
              Entropy.of(workers.stream().mapToDouble(WorkerStatus::loadSeconds).toArray());
          return new ApplicationStatus(
              view.wantedWorkers(),
              shape,
              entropy.shannon(),
              entropy.evenness(),
              entropy.efficiency(),
              workers,
              jobs.statuses(view),
              Optional.ofNullable(service).map(MasterService::status).orElse(null));
        });
  }

  public CompletableFuture<ApplicationStatus> scale(int workers) {
    if (workers < 0 || workers > Settings.MAX_WORKERS) {
      throw new BadInputException(
          "An application has from 0 to " + Settings.MAX_WORKERS + " workers.");
    }
    return loop.askAsync(
            () -> {
              scheduler.setWantedWorkers(workers);
              idleSince = loop.seconds();
              return journal.append(new JournalEntry.Scaled(workers));
            })
        .thenCompose(nothing -> status());
  }

  /** Takes no more jobs, and fails the running ones or, with no failure, cancels them. */
  public CompletableFuture<ApplicationOutcome> shutDown(@Nullable Failure failure) {
    JobState ending = failure == null ? JobState.CANCELLED : JobState.FAILED;
    Failure reason = failure == null ? Failure.fatal("The application was stopped.") : failure;
    return loop.askAsync(
            () -> {
              stopping = true;
              return jobs.abortAll(scheduler, ending, reason);
            })
        .thenApplyAsync(nothing -> jobs.outcome(scheduler.view(), failure), loop);
  }

  /** Whether every job's ending has been given to a client. */
  public CompletableFuture<Boolean> allCollected() {
    return loop.ask(jobs::allCollected);
  }

  /** How long it has had no job and no service. Only the event loop may call this. */
  public Duration idleTime() {
    return jobs.running() > 0 || service != null
        ? Duration.ZERO
        : Duration.ofMillis((long) (1000 * (loop.seconds() - idleSince)));
  }

  private PlannedJob plan(JobSubmission submission, int workers) {
    LargeRequestStore.checkRoom(submission.request(), Runtime.getRuntime().maxMemory());
    var entry = new JournalEntry.Submitted(submission, shape, workers, System.currentTimeMillis());
    try {
      return new PlannedJob(
          entry, JobTypes.plan(requests.load(submission.request()), entry.context(fileSystems)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void checkAdmission() {
    if (stopping) {
      throw new BadInputException(
          "The application is stopping and takes no more jobs. Start another.");
    }
    if (jobs.running() >= MAX_RUNNING_JOBS) {
      throw new BadInputException(
          "The application is running %s jobs, which is its limit. Try again when some have ended."
              .formatted(MAX_RUNNING_JOBS));
    }
  }
}
