package io.evenkeel.appmaster.schedule;

import io.evenkeel.common.job.KernelInfo;
import io.evenkeel.common.protocol.NodeLoad;
import io.evenkeel.common.protocol.WorkerIdentity;
import io.evenkeel.common.protocol.WorkerReport;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the scheduler knows of one worker. */
final class WorkerState {
  private final WorkerIdentity identity;
  private final Consumer<WorkerState> wake;
  private final ComputeSlots compute;
  private final TransferSlots transfer;
  private @Nullable KernelInfo kernel;
  private NodeLoad load = NodeLoad.idle();
  private long sequence = -1;
  private double lastReportAt;

  /** {@code wake} is called whenever the worker may need to be sent something. */
  WorkerState(WorkerIdentity identity, SchedulerTiming timing, Consumer<WorkerState> wake) {
    this.identity = identity;
    this.wake = wake;
    this.compute = new ComputeSlots(this, timing);
    this.transfer = new TransferSlots(this, timing);
  }

  String id() {
    return identity.id();
  }

  WorkerIdentity identity() {
    return identity;
  }

  ComputeSlots compute() {
    return compute;
  }

  TransferSlots transfer() {
    return transfer;
  }

  SpeedEstimator speed(TaskSet tasks) {
    return tasks.pool().slotsOn(this).speed;
  }

  /** The attempts that fill the slots which these tasks need. */
  Collection<Attempt> inSlotsOf(TaskSet tasks) {
    return tasks.pool().slotsOn(this).attemptsOf(tasks);
  }

  List<Attempt> attemptsOf(TaskSet tasks) {
    return inSlotsOf(tasks).stream().filter(attempt -> attempt.tasks() == tasks).toList();
  }

  List<Attempt> attempts() {
    return Stream.concat(compute.ordered().stream(), transfer.all()).toList();
  }

  @Nullable KernelInfo kernel() {
    return kernel;
  }

  NodeLoad load() {
    return load;
  }

  double lastReportAt() {
    return lastReportAt;
  }

  void wake() {
    wake.accept(this);
  }

  /** Notes a report, and tells whether it is newer than all before it. */
  boolean onReport(WorkerReport report, double now) {
    if (report.sequence() <= sequence) {
      return false;
    }
    sequence = report.sequence();
    lastReportAt = now;
    kernel = report.kernel();
    load = report.load();
    wake();
    return true;
  }

  /** Whether nothing would be lost with it. */
  boolean holdsNothing() {
    return compute.retainedCount() == 0 && attempts().isEmpty();
  }

  static double secondsLeft(Collection<Attempt> attempts, double now) {
    double seconds = 0;
    for (Attempt attempt : attempts) {
      seconds += attempt.secondsLeft(now);
    }
    return seconds;
  }
}
