package io.evenkeel.appmaster.serve;

import io.evenkeel.appmaster.balance.Policy;
import io.evenkeel.appmaster.export.ExportJob;
import io.evenkeel.appmaster.schedule.JobHistory;
import io.evenkeel.appmaster.schedule.JobLifecycle;
import io.evenkeel.appmaster.schedule.JobTicket;
import io.evenkeel.appmaster.schedule.LeaseDesk;
import io.evenkeel.appmaster.schedule.Scheduler;
import io.evenkeel.common.export.SourceFile;
import io.evenkeel.common.job.LeasedJob;
import io.evenkeel.common.job.Task;
import io.evenkeel.common.lease.RangeBatch;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;

/**
 * An export whose client is the gateway. The scheduler has it only while there is use for it, and
 * it is not journalled: a new master has none of the old one's connections. Only the event loop may
 * use it.
 */
final class ServingJob implements LeasedJob {
  private static final double LINGER_SECONDS = 30;

  private final Scheduler scheduler;
  private final DoubleSupplier clockSeconds;
  private final String name;
  private final String policyName;
  private final Supplier<Policy> policies;
  private final ExportJob prices = new ExportJob(0);
  private int run;
  private long batches;
  private double usedAt;

  ServingJob(
      Scheduler scheduler,
      String name,
      String policyName,
      Supplier<Policy> policies,
      DoubleSupplier clockSeconds) {
    this.clockSeconds = clockSeconds;
    this.scheduler = scheduler;
    this.name = name;
    this.policyName = policyName;
    this.policies = policies;
  }

  /** Empty if the job has ended, and with it all its tasks. */
  Optional<LeaseDesk> desk() {
    return scheduler.leaseDesk(id());
  }

  /** Starts the job again if it has ended. */
  LeaseDesk open() {
    usedAt = clockSeconds.getAsDouble();
    if (desk().isEmpty()) {
      run++;
      var lifecycle = JobLifecycle.withoutFiles(completion -> {});
      var ticket = new JobTicket(id(), name, policyName, policies.get(), 0, 1, this, lifecycle);
      var unused = scheduler.submit(ticket, JobHistory.none());
    }
    return desk().orElseThrow();
  }

  /** A task for each block, which is leased whole. */
  List<Task> price(boolean decoded, List<RangeBatch.Block> blocks) {
    long longest = blocks.stream().mapToLong(block -> block.range().length()).max().orElse(1);
    return prices.toTasks(new RangeBatch(batches++, name, 1, decoded, longest, false, blocks));
  }

  void endIfUnused() {
    if (clockSeconds.getAsDouble() - usedAt > LINGER_SECONDS) {
      desk().ifPresent(LeaseDesk::finish);
    }
  }

  static boolean isDecoded(SourceFile file) {
    return file.striped() || file.encrypted();
  }

  @Override
  public boolean isRemembered() {
    return false;
  }

  @Override
  public double totalUnitSeconds() {
    return 0;
  }

  @Override
  public Map<String, Long> figures() {
    return Map.of();
  }

  private String id() {
    return name + "_" + run;
  }
}
