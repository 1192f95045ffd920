package io.evenkeel.appmaster.schedule;

import io.evenkeel.appmaster.balance.Weighting;
import io.evenkeel.common.job.Task;
import io.evenkeel.common.job.TaskResult;
import io.evenkeel.common.lease.LeaseResult;
import io.evenkeel.common.protocol.Failure;
import io.evenkeel.common.protocol.WorkerIdentity;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/**
 * The scheduler's side of one leased job: its client brings tasks, is handed leases on them, and
 * says how each went. Only the scheduler's thread may use it, and only until the next step.
 */
public final class LeaseDesk {
  /** A task that the client may now ask of a worker. */
  public record Granted(String id, Task task, WorkerIdentity worker) {}

  private final JobRun job;
  private final Roster roster;
  private final Reconciler reconciler;
  private final Dispatcher dispatcher;
  private final TransferLoads transfers;
  private final RandomGenerator random;
  private final double now;

  LeaseDesk(
      JobRun job,
      Roster roster,
      Reconciler reconciler,
      Dispatcher dispatcher,
      TransferLoads transfers,
      RandomGenerator random,
      double now) {
    this.dispatcher = dispatcher;
    this.transfers = transfers;
    this.random = random;
    this.job = job;
    this.roster = roster;
    this.reconciler = reconciler;
    this.now = now;
  }

  public void add(List<Task> tasks) {
    job.emit(tasks);
  }

  public List<Granted> leases() {
    return attempts()
        .map(attempt -> new Granted(attempt.id(), attempt.task(), attempt.worker().identity()))
        .toList();
  }

  /** A result for a lease that has lapsed is ignored. */
  public void settle(LeaseResult result) {
    find(result.lease()).ifPresent(attempt -> settle(attempt, result));
  }

  /** The workers that take tasks, by their real load if they were given all of these. */
  public List<WorkerIdentity> rank(List<Task> request) {
    ToDoubleFunction<Lane> realLoad =
        lane ->
            transfers.realLoad(
                lane.worker, request.stream().map(lane::here).mapToDouble(job::cost).sum(), now);
    return Weighting.rank(List.copyOf(job.lanes()), realLoad, random).stream()
        .map(lane -> lane.worker.identity())
        .toList();
  }

  /** Leases a task on a worker that the client has gone to, however many that worker holds. */
  public Optional<String> hold(Task task, String workerId) {
    return roster.find(workerId).map(worker -> dispatcher.start(job, worker, task, now).id());
  }

  /** Notes how much of a lease is done, at a pace that says nothing of its worker. */
  public void advance(String lease, double progress) {
    find(lease).ifPresent(attempt -> attempt.advance(progress, now));
  }

  /** Ends a lease without learning from its time. */
  public void release(String lease, long bytes) {
    find(lease)
        .ifPresent(attempt -> reconciler.succeed(attempt, new TaskResult(bytes, bytes), now));
  }

  /** The job commits at the next step, whatever is still queued. */
  public void finish() {
    job.markFinished();
  }

  private void settle(Attempt attempt, LeaseResult result) {
    Failure failure = result.failure();
    if (failure != null && !attempt.spansPause()) {
      // The time was the worker's alone to lose, so the job's equivalent learns nothing from it.
      Task task = attempt.task();
      attempt
          .worker()
          .sendingSpeed()
          .observe(job.equivalent(task.stage()), task.size(), 0, attempt.seconds(now), now);
    }
    if (failure != null) {
      reconciler.fail(attempt, failure, now);
      return;
    }
    if (result.bytes() > 0 && !attempt.spansPause()) {
      attempt.learn(1, attempt.seconds(now), now);
    }
    reconciler.succeed(attempt, new TaskResult(result.bytes(), result.bytes()), now);
  }

  private Optional<Attempt> find(String lease) {
    return attempts().filter(attempt -> attempt.id().equals(lease)).findFirst();
  }

  private Stream<Attempt> attempts() {
    return roster.all().stream().flatMap(worker -> worker.attemptsOf(job).stream());
  }
}
