package io.evenkeel.appmaster.schedule;

import io.evenkeel.appmaster.balance.Policy;
import io.evenkeel.appmaster.chronicle.Chronicler;
import io.evenkeel.common.job.Task;
import io.evenkeel.common.lease.ActiveLease;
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
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A service's tasks in the transfer pool. It has a task set only while it is in use, so what was
 * learned of costs and failures does not outlast a quiet time.
 */
final class ServiceSession implements LeaseSession, TaskSet.Owner {
  private static final Logger LOG = LoggerFactory.getLogger(ServiceSession.class);
  private static final double IDLE_SECONDS = 30;

  private final String name;
  private final Supplier<Policy> policies;
  private final Scheduler scheduler;
  private final TransferPool pool;
  private final DoubleSupplier clockSeconds;
  private final Set<Task> submitted = new LinkedHashSet<>();
  private @Nullable TaskSet tasks;
  private boolean failed;
  private double usedAt;

  ServiceSession(
      String name,
      Supplier<Policy> policies,
      Scheduler scheduler,
      TransferPool pool,
      DoubleSupplier clockSeconds) {
    this.name = name;
    this.policies = policies;
    this.scheduler = scheduler;
    this.pool = pool;
    this.clockSeconds = clockSeconds;
  }

  /** Returns the tasks to balance, if any. After a failure they start afresh, in a new set. */
  Optional<TaskSet> step(double now) {
    if (tasks != null && (failed || (submitted.isEmpty() && now - usedAt > IDLE_SECONDS))) {
      scheduler.remove(tasks);
      tasks = null;
      failed = false;
    }
    return submitted.isEmpty() ? Optional.ofNullable(tasks) : Optional.of(use());
  }

  @Override
  public void submit(Task task) {
    use().unplace(task);
    submitted.add(task);
  }

  @Override
  public List<ActiveLease> leases() {
    return current().map(Leases::leases).orElse(List.of());
  }

  @Override
  public void acknowledge(LeaseResult result) {
    current().ifPresent(leases -> leases.acknowledge(result));
  }

  @Override
  public void release(String lease, long bytes) {
    current().ifPresent(leases -> leases.release(lease, bytes));
  }

  @Override
  public List<WorkerIdentity> rank(List<Task> request) {
    return scheduler.leases(use()).rank(request);
  }

  @Override
  public Optional<String> leaseOn(String workerId, Task task) {
    return scheduler.leases(use()).leaseOn(workerId, task);
  }

  @Override
  public void reportProgress(String lease, double progress) {
    scheduler.leases(use()).reportProgress(lease, progress);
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
    LOG.warn("The leases of {} start afresh: {}", name, cause.message());
    failed = true;
  }

  private Optional<Leases> current() {
    return Optional.ofNullable(tasks).map(scheduler::leases);
  }

  private TaskSet use() {
    usedAt = clockSeconds.getAsDouble();
    TaskSet set = tasks;
    if (set == null) {
      set = new TaskSet(name, this, pool, policies.get(), 1, new Chronicler(usedAt, usedAt));
      submitted.forEach(set::unplace);
      scheduler.add(set);
      tasks = set;
    }
    return set;
  }
}
