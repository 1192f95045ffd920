package io.evenkeel.appmaster.schedule;

import io.evenkeel.appmaster.history.HistoryCache;
import io.evenkeel.appmaster.history.TimelineEntry;
import io.evenkeel.appmaster.status.JobState;
import io.evenkeel.appmaster.status.JobStatus;
import io.evenkeel.common.Quantities;
import io.evenkeel.common.lease.TransferJob;
import io.evenkeel.common.protocol.Failure;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The part of the {@link Scheduler} that takes each job through its {@link JobState}s, and starts
 * the slow steps of its {@link JobLifecycle} on the way.
 */
final class JobCoordinator {
  private static final Logger LOG = LoggerFactory.getLogger(JobCoordinator.class);

  private final Scheduler.Setup setup;
  private final WorkerRegistry registry;
  private final TaskSetRegistry taskSets;
  private final ComputeSlotPool compute;
  private final TransferSlotPool transfers;
  private final Supplier<SchedulerView> view;
  private final DoubleSupplier clock;

  private final Map<String, JobExecution> running = new LinkedHashMap<>();

  /** Jobs that have ended, but that a new master would still resume. */
  private final Map<String, JobExecution> closing = new LinkedHashMap<>();

  private final HistoryCache histories = new HistoryCache();

  JobCoordinator(
      Scheduler.Setup setup,
      WorkerRegistry registry,
      TaskSetRegistry taskSets,
      ComputeSlotPool compute,
      TransferSlotPool transfers,
      Supplier<SchedulerView> view,
      DoubleSupplier clock) {
    this.setup = setup;
    this.registry = registry;
    this.taskSets = taskSets;
    this.compute = compute;
    this.transfers = transfers;
    this.view = view;
    this.clock = clock;
  }

  /** The jobs that have not ended, oldest first. It is a copy, so the caller may end them. */
  List<JobExecution> running() {
    return List.copyOf(running.values());
  }

  Optional<JobExecution> findRunning(String id) {
    return Optional.ofNullable(running.get(id));
  }

  /** A job whose ending has yet to reach the journal. */
  Optional<JobExecution> findClosing(String id) {
    return Optional.ofNullable(closing.get(id));
  }

  /** Those of the jobs that have ended. */
  HistoryCache histories() {
    return histories;
  }

  CompletableFuture<JobStatus> submit(JobDescriptor descriptor, RecoveredState recovered) {
    double now = clock.getAsDouble();
    JobExecution job =
        descriptor.job() instanceof TransferJob
            ? new TransferJobExecution(descriptor, recovered, transfers, setup, this::fail, now)
            : new JobExecution(descriptor, recovered, compute, setup, this::fail, now);
    running.put(job.id(), job);
    taskSets.add(job.tasks(), now);
    if (job.fault(now).isPresent()) {
      // The next step ends it.
      return job.ending();
    }
    if (recovered.committing()) {
      commit(job);
    } else {
      after(descriptor.lifecycle().prepare(), job::markPrepared, failure -> fail(job, failure));
    }
    return job.ending();
  }

  /** Flushes the journal for each job that waits for it. */
  void flushJournals(double now) {
    running.values().forEach(job -> job.journal().step(now));
    closing.values().forEach(job -> job.journal().step(now));
    closing.values().removeIf(job -> job.journal().isIdle());
  }

  /** Commits or fails a job whose time for that has come. */
  void advance(JobExecution job, double now) {
    Optional<Failure> earlyEnding = job.earlyEnding();
    if (earlyEnding.isPresent()) {
      fail(job, earlyEnding.get());
    } else if (job.isRunnable() && job.isComplete()) {
      // A job that cannot give its summary must fail before it has published anything.
      job.status(now, 0, null);
      if (job.isRunnable()) {
        commit(job);
      }
    } else if (job.isOverdue()) {
      String limit = Quantities.seconds(job.descriptor().timeoutSeconds());
      abort(
          job,
          JobState.FAILED,
          Failure.fatal("The job did not end within its --timeout of " + limit + "."));
    }
  }

  void fail(JobExecution job, Failure cause) {
    abort(job, JobState.FAILED, cause);
  }

  /** Does nothing to a job that is committing or has ended. */
  void abort(JobExecution job, JobState ending, Failure reason) {
    if (job.isOpen()) {
      end(job, ending, reason);
    }
  }

  private void commit(JobExecution job) {
    job.become(JobState.COMMITTING);
    after(
        job.descriptor().lifecycle().commit(),
        () -> end(job, JobState.SUCCEEDED, null),
        failure -> end(job, JobState.FAILED, failure));
  }

  private void end(JobExecution job, JobState ending, @Nullable Failure reason) {
    LOG.info("{} has {}{}", job.id(), ending.word(), reason == null ? "" : ": " + reason.message());
    double now = clock.getAsDouble();
    job.become(ending);
    job.guard(
        () -> histories.add(job.id(), view.get().history(job, TimelineEntry.Outcome.CANCELLED)));
    for (Attempt cut : registry.attemptsOf(job.tasks()).toList()) {
      job.tasks().counters().addWastedTime(cut.worker().identity(), cut.seconds(now));
    }
    for (WorkerState worker : registry.all()) {
      // A result that has just come is still needed if this master dies before it has journalled
      // the job's end.
      worker.compute().ordered().stream()
          .filter(attempt -> attempt.tasks() == job.tasks())
          .forEach(attempt -> worker.compute().retain(attempt.id(), job.journal()));
    }
    taskSets.remove(job.tasks(), now);
    running.remove(job.id());
    closing.put(job.id(), job);
    close(job, job.status(now, 0, reason));
  }

  /** Cleans up, and only then tells of the ending. */
  private void close(JobExecution job, JobStatus status) {
    job.journal().suspend();
    job.journal().whenDurable(() -> LOG.debug("The journal has the ending of {}", job.id()));

    Consumer<JobStatus> closed =
        last -> {
          job.journal().resume();
          job.ending().complete(last);
        };
    after(
        job.descriptor().lifecycle().close(status),
        () -> closed.accept(status),
        failure -> {
          LOG.warn("Cannot clean up after {}: {}", job.id(), failure.message());
          closed.accept(status.withCleanUpWarning(failure.message()));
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
}
