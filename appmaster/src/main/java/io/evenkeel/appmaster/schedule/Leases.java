package io.evenkeel.appmaster.schedule;

import io.evenkeel.appmaster.balance.Weighting;
import io.evenkeel.common.job.Task;
import io.evenkeel.common.job.TaskResult;
import io.evenkeel.common.lease.ActiveLease;
import io.evenkeel.common.lease.LeaseResult;
import io.evenkeel.common.protocol.Failure;
import io.evenkeel.common.protocol.WorkerIdentity;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/**
 * The leases of one task set in the transfer pool. Its client submits tasks, is granted leases on
 * them, and says how each went. Only the scheduler's thread may use it, and only until the next
 * step.
 */
public final class Leases {

  private final TaskSet tasks;
  private final WorkerRegistry registry;
  private final Reconciler reconciler;

  private final TransferPool transfers;
  private final RandomGenerator random;
  private final double now;

  Leases(
      TaskSet tasks,
      WorkerRegistry registry,
      Reconciler reconciler,
      TransferPool transfers,
      RandomGenerator random,
      double now) {

    this.transfers = transfers;
    this.random = random;
    this.tasks = tasks;
    this.registry = registry;
    this.reconciler = reconciler;
    this.now = now;
  }

  public void submit(List<Task> added) {
    added.forEach(tasks::unplace);
  }

  public List<ActiveLease> leases() {
    return attempts()
        .map(attempt -> new ActiveLease(attempt.id(), attempt.task(), attempt.worker().identity()))
        .toList();
  }

  /** A result for a lease that has lapsed is ignored. */
  public void acknowledge(LeaseResult result) {
    find(result.lease()).ifPresent(attempt -> acknowledge(attempt, result));
  }

  /** The workers that take tasks, by their real load if they were given all of these. */
  public List<WorkerIdentity> rank(List<Task> request) {
    ToDoubleFunction<WorkerQueue> realLoad =
        queue ->
            transfers.realLoad(
                queue.worker,
                request.stream().map(queue::here).mapToDouble(tasks::cost).sum(),
                now);
    return Weighting.rank(List.copyOf(tasks.queues()), realLoad, random).stream()
        .map(queue -> queue.worker.identity())
        .toList();
  }

  /** Leases a task on a worker that the client has gone to, however many that worker holds. */
  public Optional<String> leaseOn(String workerId, Task task) {
    return registry.find(workerId).map(worker -> transfers.start(tasks, worker, task, now).id());
  }

  /** Notes how much of a lease is done, at a pace that says nothing of its worker. */
  public void reportProgress(String lease, double progress) {
    find(lease).ifPresent(attempt -> attempt.advance(progress, now));
  }

  /** Ends a lease without learning from its time. */
  public void release(String lease, long bytes) {
    find(lease)
        .ifPresent(attempt -> reconciler.succeed(attempt, new TaskResult(bytes, bytes), now));
  }

  private void acknowledge(Attempt attempt, LeaseResult result) {
    Failure failure = result.failure();
    if (failure != null && !attempt.spansPause()) {
      // The time was the worker's alone to lose, so the job's cost factor learns nothing from it.
      Task task = attempt.task();
      attempt
          .worker()
          .transfer()
          .speed()
          .observe(tasks.costFactor(task.stage()), task.size(), 0, attempt.seconds(now), now);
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
    return registry.all().stream().flatMap(worker -> worker.attemptsOf(tasks).stream());
  }
}
