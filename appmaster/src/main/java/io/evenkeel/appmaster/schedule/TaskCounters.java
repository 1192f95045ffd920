package io.evenkeel.appmaster.schedule;

import io.evenkeel.appmaster.status.WorkerCounters;
import io.evenkeel.common.job.KernelInfo;
import io.evenkeel.common.job.TaskResult;
import io.evenkeel.common.protocol.WorkerIdentity;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One job's running totals, for its summary. */
final class TaskCounters {
  private final Map<String, WorkerCounters> byWorker = new LinkedHashMap<>();
  long migrations;
  long retries;
  long speculations;

  /** Work that was done and then thrown away, in estimated seconds. */
  double unitSecondsDiscarded;

  List<WorkerCounters> workers() {
    return List.copyOf(byWorker.values());
  }

  /** Lists a worker, even if it never gets a task. */
  void addWorker(WorkerIdentity worker, @Nullable KernelInfo kernel) {
    add(worker, kernel, 0, 0, new TaskResult(0, 0));
  }

  void credit(CompletedTask completion) {
    add(completion.worker(), null, 1, completion.seconds(), completion.accepted().result());
  }

  /** Time spent on an attempt that gave no result. */
  void addWastedTime(WorkerIdentity worker, double seconds) {
    add(worker, null, 0, seconds, new TaskResult(0, 0));
  }

  private void add(
      WorkerIdentity worker,
      @Nullable KernelInfo kernel,
      long tasks,
      double seconds,
      TaskResult result) {
    WorkerCounters old =
        byWorker.getOrDefault(
            worker.id(), new WorkerCounters(worker.id(), worker.host(), 0, 0, 0, 0, null));
    byWorker.put(
        worker.id(),
        new WorkerCounters(
            worker.id(),
            worker.host(),
            old.tasks() + tasks,
            old.busySeconds() + seconds,
            old.bytesRead() + result.bytesRead(),
            old.bytesWritten() + result.bytesWritten(),
            kernel == null ? old.kernel() : kernel));
  }
}
