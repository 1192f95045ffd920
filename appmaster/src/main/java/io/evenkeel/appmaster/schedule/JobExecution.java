package io.evenkeel.appmaster.schedule;

import io.evenkeel.appmaster.history.HistoryRecorder;
import io.evenkeel.appmaster.history.JobDetails;
import io.evenkeel.appmaster.history.JobHistory;
import io.evenkeel.appmaster.status.JobState;
import io.evenkeel.appmaster.status.JobStatus;
import io.evenkeel.common.job.AcceptedResult;
import io.evenkeel.common.job.Job;
import io.evenkeel.common.job.Task;
import io.evenkeel.common.lease.TransferJob;
import io.evenkeel.common.protocol.Failure;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One job, from its submission to its ending: its state, and what its planner and its journal are
 * told. Where its tasks are is in its {@link TaskSet}, and how far it has got is in its {@link
 * JobProgress}.
 */
sealed class JobExecution implements TaskSet.Owner permits TransferJobExecution {
  private static final Logger LOG = LoggerFactory.getLogger(JobExecution.class);

  private final JobDescriptor descriptor;
  private final JobProgress progress;
  private final GroupCommit journal;
  private final Executor ownThread;
  private final Set<Task> awaitingJournal = new LinkedHashSet<>();
  private final TaskSet tasks;
  private final BiConsumer<JobExecution, Failure> failJob;
  private final CompletableFuture<JobStatus> ending = new CompletableFuture<>();

  private JobState state = JobState.WAITING;
  private boolean repeatable = true;
  private boolean prepared;

  private long unitsLeft;
  private @Nullable Failure fault;

  /** Results that the job has yet to take. Until there are none, another thread may be in it. */
  private int resultsInPlanning;

  JobExecution(
      JobDescriptor descriptor,
      RecoveredState recovered,
      SlotPool pool,
      Scheduler.Setup setup,
      BiConsumer<JobExecution, Failure> failJob,
      double now) {
    this.failJob = failJob;
    this.ownThread = setup.ownThread();
    this.descriptor = descriptor;
    this.progress = new JobProgress(descriptor, setup.clockSeconds(), recovered.seconds());
    this.journal = new GroupCommit(descriptor.lifecycle(), setup.ownThread());
    HistoryRecorder historyRecorder = new HistoryRecorder(now - recovered.seconds(), now);
    this.tasks =
        new TaskSet(
            descriptor.id(),
            this,
            pool,
            descriptor.policy(),
            descriptor.slowdown(),
            historyRecorder);
    guard(() -> replay(recovered));
    if (recovered.seconds() > 0) {
      guard(() -> restore(recovered.checkpoint()));
    }
  }

  /** Adds what the journal does not hold. For a transfer, that includes the results. */
  private void restore(@Nullable JobDetails checkpoint) {
    boolean withResults = descriptor.job() instanceof TransferJob;
    if (checkpoint == null) {
      tasks.historyRecorder().restore(JobHistory.lost(), withResults);
    } else {
      tasks.historyRecorder().restore(checkpoint.history(), withResults);
      tasks
          .counters()
          .restore(checkpoint.status(), descriptor.job().totalUnitSeconds(), withResults);
    }
  }

  private void replay(RecoveredState recovered) {
    if (recovered.completions().isEmpty()) {
      tasks.sortForPolicy();
    }
    emit(descriptor.job().firstTasks());
    for (CompletedTask completion : recovered.completions()) {
      AcceptedResult accepted = completion.accepted();
      Task task =
          tasks
              .extract(accepted.stage(), accepted.range())
              .orElseThrow(() -> new IllegalStateException(accepted + " is not part of " + id()));
      credit(task, completion);
      emit(descriptor.job().onAccepted(accepted));
    }
    if (!recovered.completions().isEmpty()) {
      tasks.sortForPolicy();
    }
  }

  String id() {
    return descriptor.id();
  }

  JobDescriptor descriptor() {
    return descriptor;
  }

  JobState state() {
    return state;
  }

  TaskSet tasks() {
    return tasks;
  }

  GroupCommit journal() {
    return journal;
  }

  @Override
  public void guard(Runnable action) {
    try {
      action.run();
    } catch (RuntimeException | Error e) {
      if (fault == null) {
        LOG.error("{} cannot be scheduled", id(), e);
        fault = Failure.of(e).prefixed("The job could not be scheduled");
      }
    }
  }

  /** Why the job cannot go on, if its own code has thrown or its journal stays unwritable. */
  Optional<Failure> fault(double now) {
    return fault == null ? journal.lastingFailure(now) : Optional.of(fault);
  }

  CompletableFuture<JobStatus> ending() {
    return ending;
  }

  void become(JobState next) {
    if (!state.canBecome(next)) {
      throw new IllegalStateException("Job " + id() + " cannot go from " + state + " to " + next);
    }
    state = next;
  }

  @Override
  public void onAttemptStarted(double now) {
    if (state == JobState.WAITING) {
      become(JobState.RUNNING);
      readJob();
      progress.onFirstAttempt(now);
    }
  }

  @Override
  public void fail(Failure cause) {
    failJob.accept(this, cause);
  }

  @Override
  public void failAtOnce(Attempt attempt, Failure cause) {
    // It may have had side effects. A master that missed the job's ending must not run it again.
    attempt.worker().compute().retain(attempt.id(), journal);
    fail(cause);
  }

  void markPrepared() {
    prepared = true;
  }

  /** Whether it does no harm to start a task that may still be running elsewhere. */
  boolean toleratesOverlap() {
    return repeatable;
  }

  /** Whether it can still be cancelled. */
  boolean isOpen() {
    return state == JobState.WAITING || state == JobState.RUNNING;
  }

  @Override
  public boolean isRunnable() {
    return prepared && isOpen() && fault == null;
  }

  boolean isComplete() {
    return unitsLeft == 0 && resultsInPlanning == 0;
  }

  /** Why the job itself, from its results so far, wants to end. */
  Optional<Failure> earlyEnding() {
    if (resultsInPlanning > 0) {
      return Optional.empty();
    }
    Job job = descriptor.job();
    return job.refusal()
        .map(text -> new Failure(Failure.Kind.BAD_INPUT, text, null, null))
        .or(() -> job.stopReason().map(Failure::fatal));
  }

  boolean isOverdue() {
    return descriptor.timeoutSeconds() > 0 && progress.wallSeconds() > descriptor.timeoutSeconds();
  }

  Collection<Task> awaitingJournal() {
    return awaitingJournal;
  }

  @Override
  public void onResult(Attempt attempt, CompletedTask completion) {
    record(attempt, completion);
    credit(attempt.task(), completion);
    resultsInPlanning++;
    CompletableFuture<List<Task>> planned =
        descriptor
            .lifecycle()
            .plan(() -> List.copyOf(descriptor.job().onAccepted(completion.accepted())));
    Executor executor = planned.isDone() ? Runnable::run : ownThread;
    var unused =
        planned.whenCompleteAsync((next, thrown) -> guard(() -> onPlanned(planned)), executor);
  }

  /**
   * The tasks that a result makes possible wait until it is in the journal. So whatever a new
   * master finds on a worker is part of the plan that it replays.
   */
  private void onPlanned(CompletableFuture<List<Task>> planned) {
    resultsInPlanning--;
    if (!isOpen()) {
      return;
    }
    List<Task> next = planned.join();
    if (!next.isEmpty()) {
      readJob();
      next.forEach(this::count);
      awaitingJournal.addAll(next);
      journal.whenDurable(() -> guard(() -> next.forEach(this::release)));
    }
    if (resultsInPlanning == 0) {
      descriptor.lifecycle().deleteObsoleteData();
    }
  }

  /** Journals a result. Its worker keeps it until it is durable. */
  void record(Attempt attempt, CompletedTask completion) {
    descriptor.lifecycle().record(completion);
    attempt.worker().compute().retain(attempt.id(), journal);
  }

  private void release(Task task) {
    awaitingJournal.remove(task);
    tasks.unassign(task);
  }

  private void credit(Task task, CompletedTask completion) {
    unitsLeft -= task.range().length();
    progress.credit(task);
    tasks.credit(task, completion);
  }

  JobStatus status(double now, double unitSecondsUnderWay, @Nullable Failure failure) {
    readJob();
    progress.update(isComplete() && fault == null, unitSecondsUnderWay, failure);
    return progress.status(state, tasks.counters(), failure, now);
  }

  /** While the job is planning, the last values stand. */
  private void readJob() {
    if (resultsInPlanning == 0) {
      progress.readJob(this::guard);
    }
  }

  private void emit(List<Task> next) {
    for (Task task : next) {
      count(task);
      tasks.unassign(task);
    }
  }

  private void count(Task task) {
    unitsLeft += task.range().length();
    repeatable &= task.stage().repeatable();
  }
}
