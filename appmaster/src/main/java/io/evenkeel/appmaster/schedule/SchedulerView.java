package io.evenkeel.appmaster.schedule;

import static java.util.Objects.requireNonNull;

import io.evenkeel.appmaster.history.AttemptRecord;
import io.evenkeel.appmaster.history.JobHistory;
import io.evenkeel.appmaster.history.TimelineEntry;
import io.evenkeel.appmaster.status.JobStatus;
import io.evenkeel.appmaster.status.WorkerStatus;
import io.evenkeel.common.job.Task;
import io.evenkeel.common.protocol.WorkerIdentity;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Read-only access to the scheduler's state, for the status, the page and the metrics. */
public final class SchedulerView {
  private final WorkerRegistry registry;
  private final JobCoordinator jobs;
  private final List<TaskSet> taskSets;
  private final TransferSlotPool transfers;

  private final double now;

  SchedulerView(
      WorkerRegistry registry,
      JobCoordinator jobs,
      List<TaskSet> taskSets,
      TransferSlotPool transfers,
      double now) {
    this.registry = registry;
    this.jobs = jobs;
    this.taskSets = taskSets;
    this.transfers = transfers;

    this.now = now;
  }

  public int wantedWorkers() {
    return registry.wanted();
  }

  /** As many as are wanted, except while the scheduler is idle. */
  public int neededWorkers() {
    return registry.needed();
  }

  public List<WorkerIdentity> identities() {
    return registry.all().stream().map(WorkerState::identity).toList();
  }

  public Optional<WorkerIdentity> worker(String id) {
    return registry.find(id).map(WorkerState::identity);
  }

  /** Whether the worker's death, if it came now, might be the doing of a user's program. */
  public boolean holdsExternalWork(String workerId) {
    return attemptsOn(workerId).anyMatch(Attempt::isExternal);
  }

  /** Whether it holds such a program that may have killed a worker before. */
  public boolean holdsSuspectWork(String workerId) {
    return attemptsOn(workerId).anyMatch(Attempt::isSuspect);
  }

  /** Oldest first. */
  public List<WorkerStatus> workers() {
    Map<WorkerState, Integer> ranks = new HashMap<>();
    transfers
        .rank(registry.all(), worker -> 0, now)
        .forEach(worker -> ranks.put(worker, ranks.size() + 1));
    return registry.all().stream()
        .map(worker -> status(worker, requireNonNull(ranks.get(worker))))
        .toList();
  }

  /** The status of a job that has not ended. */
  public Optional<JobStatus> job(String id) {
    return jobs.findRunning(id).map(this::status);
  }

  /** The history of a job that is running or has lately ended. That of any other is lost. */
  public JobHistory history(String jobId) {
    return jobs.findRunning(jobId)
        .map(job -> history(job, TimelineEntry.Outcome.RUNNING))
        .or(() -> jobs.histories().find(jobId))
        .orElseGet(JobHistory::lost);
  }

  /** {@code unfinished} is what becomes of the attempts that are still running. */
  JobHistory history(JobExecution job, TimelineEntry.Outcome unfinished) {
    List<AttemptRecord> running =
        registry
            .attemptsOf(job.tasks())
            .flatMap(attempt -> attempt.toRecord(unfinished, null, now).stream())
            .toList();
    return job.tasks()
        .historyRecorder()
        .history(
            job.descriptor().policy().threshold(),
            workers(),
            job.tasks().counters().workers(),
            running);
  }

  /** The mean progress of the running jobs, or 0 if there are none. */
  public double progress() {
    return jobs.running().stream().mapToDouble(job -> status(job).progress()).average().orElse(0);
  }

  /**
   * Every task of a job that is queued or sent. One that has a speculative attempt is listed once.
   */
  public List<Task> tasks(String jobId) {
    JobExecution job = jobs.findRunning(jobId).orElse(null);
    if (job == null) {
      return List.of();
    }
    List<Task> tasks = new ArrayList<>(job.tasks().unassigned().all());
    tasks.addAll(job.awaitingJournal());
    job.tasks().queues().forEach(queue -> tasks.addAll(queue.queued.all()));
    Stream.concat(registry.attemptsOf(job.tasks()), job.tasks().inDoubt().stream())
        .filter(attempt -> !attempt.isOvertaken())
        .map(Attempt::task)
        .forEach(tasks::add);
    return tasks;
  }

  private Stream<Attempt> attemptsOn(String workerId) {
    return registry.find(workerId).stream().flatMap(worker -> worker.attempts().stream());
  }

  private JobStatus status(JobExecution job) {
    return job.status(
        now, registry.attemptsOf(job.tasks()).mapToDouble(Attempt::unitSecondsDone).sum(), null);
  }

  private WorkerStatus status(WorkerState worker, int rank) {
    double seconds = WorkerState.secondsLeft(worker.attempts(), now);
    long tasks = worker.attempts().size();
    for (TaskSet set : taskSets) {
      seconds +=
          set.queue(worker.id()).map(WorkerQueue::cost).orElse(0.0) / worker.speed(set).value();
      tasks += set.queue(worker.id()).map(WorkerQueue::count).orElse(0L);
    }
    var transferLoad =
        new WorkerStatus.TransferLoad(
            rank,
            transfers.weight(worker),
            transfers.queueLoad(worker, 0, now),
            transfers.realLoad(worker, 0, now));
    WorkerIdentity identity = worker.identity();
    return new WorkerStatus(
        identity.id(),
        identity.host(),
        seconds,
        worker.compute().speed.value(),
        tasks,
        registry.draining().contains(worker),
        worker.kernel(),
        identity.log(),
        worker.load(),
        transferLoad);
  }
}
