package io.evenkeel.appmaster.schedule;

import io.evenkeel.appmaster.balance.Policy;
import io.evenkeel.appmaster.history.HistoryRecorder;
import io.evenkeel.common.job.Task;
import io.evenkeel.common.lease.Lease;
import io.evenkeel.common.lease.LeaseResult;
import io.evenkeel.common.lease.LeaseSession;
import io.evenkeel.common.protocol.Failure;
import io.evenkeel.common.protocol.WorkerIdentity;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A service's tasks in the transfer pool. It has a task set only while it is in use, so what was
 * learned of costs and failures is dropped when it goes idle.
 */
final class ServiceLeaseSession implements LeaseSession, TaskSet.Owner {
  private static final Logger LOG = LoggerFactory.getLogger(ServiceLeaseSession.class);
  private static final double IDLE_SECONDS = 30;

  private final String name;
  private final Supplier<Policy> policies;
  private final TaskSetRegistry taskSets;
  private final TransferSlotPool pool;
  private final DoubleSupplier clockSeconds;
  private final Set<Task> submitted = new LinkedHashSet<>();
  private @Nullable TaskSet tasks;
  private boolean failed;
  private double usedAt;

  ServiceLeaseSession(
      String name,
      Supplier<Policy> policies,
      TaskSetRegistry taskSets,
      TransferSlotPool pool,
      DoubleSupplier clockSeconds) {
    this.name = name;
    this.policies = policies;
    this.taskSets = taskSets;
    this.pool = pool;
    this.clockSeconds = clockSeconds;
  }

  /** Returns the tasks to balance, if any. After a failure they are moved to a new set. */
  Optional<TaskSet> step(double now) {
    if (tasks != null && (failed || (submitted.isEmpty() && now - usedAt > IDLE_SECONDS))) {
      taskSets.remove(tasks, now);
      tasks = null;
      failed = false;
    }
    return submitted.isEmpty() ? Optional.ofNullable(tasks) : Optional.of(use());
  }

  @Override
  public void submit(Task task) {
    use().unassign(task);
    submitted.add(task);
  }

  @Override
  public List<Lease> leases() {
    return tasks == null ? List.of() : pool.leases(tasks);
  }

  @Override
  public void acknowledge(LeaseResult result) {
    if (tasks != null) {
      pool.acknowledge(tasks, result, clockSeconds.getAsDouble());
    }
  }

  @Override
  public void release(String lease, long bytes) {
    if (tasks != null) {
      pool.find(tasks, lease)
          .ifPresent(held -> pool.release(held, bytes, clockSeconds.getAsDouble()));
    }
  }

  @Override
  public List<WorkerIdentity> rank(List<Task> request) {
    TaskSet set = use();
    List<WorkerState> workers = set.queues().stream().map(queue -> queue.worker).toList();
    ToDoubleFunction<WorkerState> cost =
        worker ->
            request.stream().mapToDouble(task -> set.cost(task.on(worker.identity().host()))).sum();
    return pool.rank(workers, cost, usedAt).stream().map(WorkerState::identity).toList();
  }

  @Override
  public Optional<String> leaseOn(String workerId, Task task) {
    return pool.leaseOn(use(), workerId, task, usedAt);
  }

  @Override
  public void reportProgress(String lease, double progress) {
    pool.find(use(), lease).ifPresent(held -> held.advance(progress, usedAt));
  }

  @Override
  public boolean isRunnable() {
    return !failed;
  }

  @Override
  public void guard(Runnable action) {
    try {
      action.run();
    } catch (RuntimeException e) {
      fail(Failure.of(e));
    }
  }

  @Override
  public void onAttemptStarted(double now) {}

  @Override
  public void onResult(Attempt attempt, CompletedTask completion) {
    submitted.remove(attempt.task());
    attempt.tasks().credit(attempt.task(), completion);
  }

  @Override
  public void fail(Failure cause) {
    LOG.warn("Resetting the leases of {}: {}", name, cause.message());
    failed = true;
  }

  private TaskSet use() {
    usedAt = clockSeconds.getAsDouble();
    TaskSet set = tasks;
    if (set == null) {
      set = new TaskSet(name, this, pool, policies.get(), 1, new HistoryRecorder(usedAt, usedAt));
      submitted.forEach(set::unassign);
      taskSets.add(set, usedAt);
      tasks = set;
    }
    return set;
  }
}
