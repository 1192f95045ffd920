package io.evenkeel.appmaster.schedule;

import io.evenkeel.appmaster.status.JobState;
import io.evenkeel.appmaster.status.JobStatus;
import io.evenkeel.common.job.FailedItem;
import io.evenkeel.common.job.Job;
import io.evenkeel.common.job.Task;
import io.evenkeel.common.lease.TransferJob;
import io.evenkeel.common.protocol.Failure;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.DoubleSupplier;
import org.jspecify.annotations.Nullable;

/** How far one job has got, and what it last said of itself. Its status is made from these. */
final class JobProgress {
  private final JobDescriptor descriptor;
  private final DoubleSupplier wallClock;
  private final double plannedAtWallTime;

  private double unitSecondsDone;
  private double progress;
  private double startedAt = Double.NaN;
  private double progressAtStart;

  private double totalUnitSeconds;
  private boolean refusedByPlanner;
  private Map<String, Long> jobStatistics = Map.of();
  private List<String> warnings = List.of();
  private List<FailedItem> failedItems = List.of();

  /** {@code ageSeconds} is how long ago the job was planned. */
  JobProgress(JobDescriptor descriptor, DoubleSupplier wallClock, double ageSeconds) {
    this.descriptor = descriptor;
    this.wallClock = wallClock;
    this.plannedAtWallTime = wallClock.getAsDouble() - ageSeconds;
  }

  /** The job's age as its user sees it, which includes the scheduler's pauses. */
  double wallSeconds() {
    return wallClock.getAsDouble() - plannedAtWallTime;
  }

  /**
   * Each call into the job goes through the guard, so that one that throws costs only its value.
   */
  void readJob(Consumer<Runnable> guard) {
    Job job = descriptor.job();
    guard.accept(() -> totalUnitSeconds = job.totalUnitSeconds());
    guard.accept(() -> refusedByPlanner = job.refusal().isPresent());
    guard.accept(() -> jobStatistics = Map.copyOf(job.statistics()));
    guard.accept(() -> warnings = List.copyOf(job.warnings()));
    guard.accept(() -> failedItems = FailedItem.listed(job.failedItems()));
  }

  /** The time left is estimated from the pace since this master's first attempt. */
  void onFirstAttempt(double now) {
    startedAt = now;
    progressAtStart = shareDone(0);
  }

  void credit(Task task) {
    unitSecondsDone += task.range().length() * task.stage().unitSeconds();
  }

  /**
   * Progress never falls when a lost worker's share is done again. A transfer's may, since its
   * total grows as its client lists.
   */
  void update(boolean complete, double unitSecondsUnderWay, @Nullable Failure failure) {
    if (wasRefused(failure)) {
      progress = 0;
    } else if (complete) {
      progress = 1;
    } else if (descriptor.job() instanceof TransferJob transfer) {
      progress = transfer.shareDone().orElse(shareDone(unitSecondsUnderWay));
    } else {
      progress = Math.max(progress, shareDone(unitSecondsUnderWay));
    }
  }

  JobStatus status(JobState state, TaskCounters counters, @Nullable Failure failure, double now) {
    Map<String, Long> statistics = new HashMap<>(jobStatistics);
    statistics.put(JobStatus.BACKUPS, counters.speculations);
    statistics.put(
        JobStatus.DISCARDED_PER_MILLE,
        totalUnitSeconds > 0
            ? Math.round(1000 * counters.unitSecondsDiscarded / totalUnitSeconds)
            : 0);

    double gained = progress - progressAtStart;
    Double secondsLeft =
        state == JobState.RUNNING && gained > 0
            ? (now - startedAt) * (1 - progress) / gained
            : null;
    return new JobStatus(
        descriptor.id(),
        descriptor.description(),
        descriptor.policyName(),
        state,
        state.limitProgress(progress),
        descriptor.startedEpochMillis(),
        wallSeconds(),
        secondsLeft,
        counters.migrations,
        counters.retries,
        statistics,
        counters.workers(),
        failure,
        null,
        warnings,
        failedItems);
  }

  /**
   * Whether bad input has kept its real work from starting. The tasks that examined the input for
   * its planner have then brought it no nearer to a result.
   */
  private boolean wasRefused(@Nullable Failure failure) {
    boolean hasRun = !Double.isNaN(startedAt) || unitSecondsDone > 0;
    return refusedByPlanner
        || (!hasRun && failure != null && failure.kind() == Failure.Kind.BAD_INPUT);
  }

  private double shareDone(double unitSecondsUnderWay) {
    return totalUnitSeconds == 0
        ? 0
        : Math.min(1, (unitSecondsDone + unitSecondsUnderWay) / totalUnitSeconds);
  }
}
