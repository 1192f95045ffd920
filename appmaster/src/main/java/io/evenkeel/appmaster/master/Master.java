package io.evenkeel.appmaster.master;

import io.evenkeel.appmaster.balance.Entropy;
import io.evenkeel.appmaster.balance.Policies;
import io.evenkeel.appmaster.balance.Policy;
import io.evenkeel.appmaster.history.JobHistory;
import io.evenkeel.appmaster.history.JobRecord;
import io.evenkeel.appmaster.journal.Journal;
import io.evenkeel.appmaster.journal.JournalEntry;
import io.evenkeel.appmaster.journal.JournalState;
import io.evenkeel.appmaster.journal.RequestFiles;
import io.evenkeel.appmaster.schedule.JobDescriptor;
import io.evenkeel.appmaster.schedule.RecoveredState;
import io.evenkeel.appmaster.schedule.Scheduler;
import io.evenkeel.appmaster.schedule.SchedulerView;
import io.evenkeel.appmaster.schedule.Timing;
import io.evenkeel.appmaster.status.ApplicationStatus;
import io.evenkeel.appmaster.status.JobState;
import io.evenkeel.appmaster.status.JobStatus;
import io.evenkeel.appmaster.status.WorkerStatus;
import io.evenkeel.common.BadInputException;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.job.Job;
import io.evenkeel.common.job.JobContext;
import io.evenkeel.common.job.JobRequest;
import io.evenkeel.common.job.JobSubmission;
import io.evenkeel.common.job.RequestReference;
import io.evenkeel.common.lease.LeaseRequest;
import io.evenkeel.common.lease.LeaseResponse;
import io.evenkeel.common.lease.LeaseSession;
import io.evenkeel.common.lease.TransferSlots;
import io.evenkeel.common.protocol.Failure;
import io.evenkeel.common.protocol.WorkerIdentity;
import io.evenkeel.common.service.EventLoop;
import io.evenkeel.common.service.MasterService;
import io.evenkeel.common.settings.Settings;
import io.evenkeel.common.settings.WorkerShape;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The scheduler as its clients see it, on YARN or in the client's own JVM. Any thread may call it,
 * and every answer comes from the event loop.
 */
public final class Master {
  private static final Logger LOG = LoggerFactory.getLogger(Master.class);
  private static final int MAX_RUNNING_JOBS = 256;
  private static final long MAX_WATCH_MILLIS = 10_000;

  private final Scheduler scheduler;
  private final EventLoop loop;
  private final WorkerShape shape;
  private final Journal journal;
  private final FileSystems fileSystems;
  private final RequestFiles requests;
  private final Executor io;
  private final JobTable book = new JobTable();

  private final ClientMonitor attendance;
  private double idleSince;
  private boolean stopping;
  private volatile @Nullable MasterService service;

  /** {@code io} runs the jobs' slow steps, several at once. */
  public Master(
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
    this.requests = new RequestFiles(fileSystems);
    this.io = io;

    this.attendance = new ClientMonitor(scheduler, loop::seconds);
    this.idleSince = loop.seconds();
  }

  /** What the event loop runs after each batch of events. */
  public void step() {
    attendance.endAbandonedJobs();
    scheduler.step();
    Optional.ofNullable(service).ifPresent(MasterService::step);
  }

  public void attach(MasterService added) {
    service = added;
  }

  /** Takes over the jobs of earlier masters. It comes before any worker's report. */
  public CompletableFuture<Void> recover(JournalState replay) throws IOException {
    Map<JournalState.RecordedJob, Optional<JobRequest>> jobs = new LinkedHashMap<>();
    for (JournalState.RecordedJob recorded : replay.jobs()) {
      jobs.put(recorded, recorded.loadRequest(requests));
    }
    return CompletableFuture.runAsync(() -> jobs.forEach(this::recover), loop);
  }

  /** Submitting a job again changes nothing, so a client may retry. */
  public CompletableFuture<JobStatus> submit(JobSubmission submission) {
    return load(submission.request())
        .handleAsync(
            (request, failure) -> {
              // A job that is known may have ended, and then its request's file is gone.
              if (!book.has(submission.id())) {
                if (failure != null) {
                  throw new CompletionException(failure);
                }
                admit(submission, request);
              }
              return book.get(submission.id()).status(scheduler.overview());
            },
            loop);
  }

  /** Answers as soon as the job has ended, or else after the wait. */
  public CompletableFuture<JobStatus> watch(String jobId, long waitMillis) {
    long wait = Math.min(waitMillis, MAX_WATCH_MILLIS);
    CompletableFuture<JobStatus> timer =
        new CompletableFuture<JobStatus>().completeOnTimeout(null, wait, TimeUnit.MILLISECONDS);
    loop.execute(() -> attendance.hear(jobId));
    return loop.ask(() -> book.get(jobId))
        .thenCompose(
            entry ->
                entry
                    .ending
                    .applyToEither(timer, status -> entry)
                    .thenApplyAsync(ignored -> entry.collect(scheduler.overview()), loop));
  }

  /** The answer comes after a step, so it holds the leases that the exchange made room for. */
  public CompletableFuture<LeaseResponse> exchange(LeaseRequest exchange) {
    return loop.begin(
        () -> {
          attendance.hear(exchange.jobId());
          scheduler.onHeartbeat(exchange);
          // Asked from the loop itself, this waits for the next batch.
          return loop.ask(() -> scheduler.leases(exchange.jobId()));
        });
  }

  /** For services, whose sessions are balanced by the configuration's policy. */
  public TransferSlots transferSlots(Configuration configuration) {
    String policy = Settings.POLICY.in(configuration);
    double threshold = Settings.ENTROPY_THRESHOLD.in(configuration);
    return new TransferSlots() {
      @Override
      public Optional<WorkerIdentity> worker(String id) {
        return scheduler.overview().worker(id);
      }

      @Override
      public LeaseSession openSession(String name) {
        return scheduler.openSession(name, () -> policy(policy, threshold));
      }
    };
  }

  public List<MasterService.Metric> serviceMetrics() {
    return Optional.ofNullable(service).map(MasterService::metrics).orElse(List.of());
  }

  /** The job's status once it has ended, however long that takes. */
  public CompletableFuture<JobStatus> ending(String jobId) {
    return loop.begin(() -> book.get(jobId).ending);
  }

  public CompletableFuture<JobRecord> record(String jobId) {
    return loop.ask(
        () -> {
          SchedulerView overview = scheduler.overview();
          return new JobRecord(book.get(jobId).status(overview), overview.history(jobId));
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
          SchedulerView overview = scheduler.overview();
          List<WorkerStatus> workers = overview.workers();
          Entropy entropy =
              Entropy.of(workers.stream().mapToDouble(WorkerStatus::loadSeconds).toArray());
          return new ApplicationStatus(
              overview.wantedWorkers(),
              shape,
              entropy.shannon(),
              entropy.evenness(),
              entropy.efficiency(),
              workers,
              book.statuses(overview),
              Optional.ofNullable(service).map(MasterService::status).orElse(null));
        });
  }

  public CompletableFuture<ApplicationStatus> scale(int workers) {
    if (workers < 0 || workers > Settings.MAX_WORKERS) {
      throw new BadInputException(
          "An application has from 0 to " + Settings.MAX_WORKERS + " workers.");
    }
    return loop.begin(
            () -> {
              scheduler.want(workers);
              idleSince = loop.seconds();
              return journal.append(new JournalEntry.Scaled(workers));
            })
        .thenCompose(nothing -> status());
  }

  /** Takes no more jobs and ends the running ones. Completes with every job's ending. */
  public CompletableFuture<List<JobStatus>> shutDown(JobState ending, Failure reason) {
    return loop.begin(
            () -> {
              stopping = true;
              book.ids().forEach(id -> scheduler.abort(id, ending, reason));
              return CompletableFuture.allOf(
                  book.ids().stream()
                      .map(id -> book.get(id).ending)
                      .toArray(CompletableFuture<?>[]::new));
            })
        .thenApplyAsync(nothing -> book.statuses(scheduler.overview()), loop);
  }

  /** The histories that a client may still want for a report, by job. */
  public CompletableFuture<Map<String, JobHistory>> histories() {
    return loop.ask(
        () ->
            book.awaited().stream()
                .collect(Collectors.toMap(id -> id, scheduler.overview()::history)));
  }

  /** Whether every job's ending has been given to a client. */
  public CompletableFuture<Boolean> allCollected() {
    return loop.ask(book::allCollected);
  }

  /** How long it has had no job and no service. Only the event loop may call this. */
  public Duration idleTime() {
    return book.running() > 0 || service != null
        ? Duration.ZERO
        : Duration.ofMillis((long) (1000 * (loop.seconds() - idleSince)));
  }

  private CompletableFuture<JobRequest> load(JobRequest request) {
    if (!(request instanceof RequestReference)) {
      return CompletableFuture.completedFuture(request);
    }
    return CompletableFuture.supplyAsync(
        () -> {
          RequestFiles.checkRoom(request, Runtime.getRuntime().maxMemory());
          try {
            return requests.load(request);
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        },
        io);
  }

  private void admit(JobSubmission submission, JobRequest request) {
    if (stopping) {
      throw new BadInputException(
          "The application is stopping and takes no more jobs. Start another.");
    }
    if (book.running() >= MAX_RUNNING_JOBS) {
      throw new BadInputException(
          "The application is running "
              + MAX_RUNNING_JOBS
              + " jobs, which is its limit. Try again when some have ended.");
    }
    int workers = Math.max(1, scheduler.overview().wantedWorkers());
    var submitted =
        new JournalEntry.Submitted(submission, shape, workers, System.currentTimeMillis());
    // Either may refuse the job, which must happen before the journal has it.
    Job job = plan(submitted, request);
    Policy policy = policy(submission);
    LOG.info("{} is {}", submission.id(), submission.request().describe());
    schedule(submission, job, policy, journal.append(submitted), RecoveredState.none());
  }

  private void recover(JournalState.RecordedJob recorded, Optional<JobRequest> request) {
    if (request.isEmpty()) {
      JobStatus cleanedUp = recorded.ending().orElseThrow();
      book.add(cleanedUp, CompletableFuture.completedFuture(cleanedUp));
      return;
    }
    JobSubmission submission = recorded.submitted().job();
    Job job = replan(recorded.submitted(), request.get());
    CompletableFuture<Void> inJournal = CompletableFuture.completedFuture(null);
    Optional<JobStatus> ending = recorded.ending();
    if (ending.isPresent()) {
      var lifecycle =
          new JournalledJobLifecycle(submission, job, inJournal, journal, fileSystems, io);
      JobStatus status = ending.get();
      book.add(
          status,
          lifecycle
              .cleanUpAgain()
              .handle(
                  (nothing, failure) ->
                      failure == null
                          ? status
                          : status.withWarning(Failure.of(failure).message())));
    } else {
      RecoveredState history = recorded.history(System.currentTimeMillis());
      LOG.info("Resuming {} with {} results", submission.id(), history.completions().size());
      schedule(submission, job, policy(submission), inJournal, history);
    }
  }

  private void schedule(
      JobSubmission submission,
      Job job,
      Policy policy,
      CompletableFuture<Void> inJournal,
      RecoveredState history) {
    var lifecycle =
        new JournalledJobLifecycle(submission, job, inJournal, journal, fileSystems, io);
    var ticket =
        new JobDescriptor(
            submission.id(),
            submission.request().describe(),
            submission.policy(),
            policy,
            submission.timeoutSeconds(),
            submission.slowdown(),
            job,
            lifecycle);
    CompletableFuture<JobStatus> ending =
        scheduler
            .submit(ticket, history)
            .whenComplete(
                (status, thrown) -> {
                  idleSince = loop.seconds();
                  attendance.forget(submission.id());
                });
    attendance.expectClientOf(submission);
    book.add(scheduler.overview().job(submission.id()).orElseThrow(), ending);
  }

  private Job replan(JournalEntry.Submitted submitted, JobRequest request) {
    try {
      return plan(submitted, request);
    } catch (RuntimeException | Error e) {
      return new UnplannedJob(
          request,
          new JobContext(submitted.job().id(), submitted.shape(), submitted.workers(), fileSystems),
          e);
    }
  }

  private Job plan(JournalEntry.Submitted submitted, JobRequest request) {
    return submitted.plan(fileSystems, request);
  }

  private static Policy policy(JobSubmission submission) {
    return policy(submission.policy(), submission.entropyThreshold());
  }

  private static Policy policy(String name, double entropyThreshold) {
    return Policies.named(name, entropyThreshold, Timing.LIVE_MOVE_SECONDS, new SplittableRandom());
  }
}
