package io.evenkeel.appmaster.master;

import io.evenkeel.appmaster.balance.Policy;
import io.evenkeel.appmaster.schedule.JobHistory;
import io.evenkeel.appmaster.schedule.JobLifecycle;
import io.evenkeel.appmaster.schedule.JobTicket;
import io.evenkeel.appmaster.schedule.LeaseDesk;
import io.evenkeel.appmaster.schedule.Scheduler;
import io.evenkeel.common.job.Accepted;
import io.evenkeel.common.job.Job;
import io.evenkeel.common.job.Task;
import io.evenkeel.common.lease.ActiveLease;
import io.evenkeel.common.lease.LeaseResult;
import io.evenkeel.common.lease.LeaseSession;
import io.evenkeel.common.protocol.WorkerIdentity;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;

/** A service's leases, in a job that the scheduler has only while there is use for it. */
final class ServiceLeases implements LeaseSession {
  private static final double LINGER_SECONDS = 30;

  private final Scheduler scheduler;
  private final String name;
  private final Supplier<Policy> policies;
  private final DoubleSupplier clockSeconds;
  private final Set<Task> submitted = new LinkedHashSet<>();
  private int run;
  private double usedAt;

  ServiceLeases(
      Scheduler scheduler, String name, Supplier<Policy> policies, DoubleSupplier clockSeconds) {
    this.scheduler = scheduler;
    this.name = name;
    this.policies = policies;
    this.clockSeconds = clockSeconds;
  }

  @Override
  public void submit(Task task) {
    open().add(List.of(task));
    submitted.add(task);
  }

  @Override
  public List<ActiveLease> leases() {
    if (!submitted.isEmpty()) {
      open();
    } else if (clockSeconds.getAsDouble() - usedAt > LINGER_SECONDS) {
      desk().ifPresent(LeaseDesk::finish);
    }
    return desk().stream()
        .flatMap(desk -> desk.leases().stream())
        .map(lease -> new ActiveLease(lease.id(), lease.task(), lease.worker()))
        .toList();
  }

  @Override
  public void acknowledge(LeaseResult result) {
    if (result.failure() == null) {
      forget(result.lease());
    }
    desk().ifPresent(desk -> desk.settle(result));
  }

  @Override
  public void release(String lease, long bytes) {
    forget(lease);
    desk().ifPresent(desk -> desk.release(lease, bytes));
  }

  @Override
  public List<WorkerIdentity> rank(List<Task> request) {
    return open().rank(request);
  }

  @Override
  public Optional<String> leaseOn(String workerId, Task task) {
    return open().hold(task, workerId);
  }

  @Override
  public void reportProgress(String lease, double progress) {
    open().advance(lease, progress);
  }

  private void forget(String id) {
    leases().stream()
        .filter(lease -> lease.id().equals(id))
        .forEach(lease -> submitted.remove(lease.task()));
  }

  private Optional<LeaseDesk> desk() {
    return scheduler.leaseDesk(name + "_" + run);
  }

  private LeaseDesk open() {
    usedAt = clockSeconds.getAsDouble();
    if (desk().isEmpty()) {
      var lifecycle = JobLifecycle.withoutFiles(completion -> {});
      var ticket =
          new JobTicket(name + "_" + ++run, name, "", policies.get(), 0, 1, new NoJob(), lifecycle);
      var unused = scheduler.submit(ticket, JobHistory.none());
      desk().orElseThrow().add(List.copyOf(submitted));
    }
    return desk().orElseThrow();
  }

  private static final class NoJob implements Job {
    @Override
    public boolean isLeased() {
      return true;
    }

    @Override
    public boolean isRemembered() {
      return false;
    }

    @Override
    public List<Task> firstTasks() {
      return List.of();
    }

    @Override
    public List<Task> onAccepted(Accepted accepted) {
      return List.of();
    }

    @Override
    public double totalUnitSeconds() {
      return 0;
    }

    @Override
    public Map<String, Long> figures() {
      return Map.of();
    }
  }
}
