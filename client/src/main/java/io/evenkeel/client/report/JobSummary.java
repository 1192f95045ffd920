package io.evenkeel.client.report;

import io.evenkeel.appmaster.balance.Entropy;
import io.evenkeel.appmaster.status.JobStatus;
import io.evenkeel.appmaster.status.WorkerCounters;
import io.evenkeel.client.cli.Console;
import io.evenkeel.client.job.ExportResult;
import io.evenkeel.client.job.JobResult;
import io.evenkeel.common.Quantities;
import io.evenkeel.common.job.JobTypes;
import io.evenkeel.common.job.KernelInfo;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** An ended job, in words. */
public final class JobSummary {
  private static final int MAX_WORKERS_LISTED = 12;

  private JobSummary() {}

  public static void print(Console console, JobResult result) {
    JobStatus job = result.status();
    lines(result).forEach(console::say);
    kernelWarnings(job).forEach(console::warn);
    console.result(result.json(), List.of());
  }

  public static List<String> lines(ExportResult export) {
    List<String> lines = new ArrayList<>(lines(export.job()));
    if (!export.job().wasSubmitted()) {
      lines.add(export.job().status().description() + " had no bytes to send.");
    }
    lines.add(export.counts());
    return lines;
  }

  public static List<String> lines(JobResult result) {
    if (!result.wasSubmitted()) {
      return List.of();
    }
    JobStatus job = result.status();
    List<String> lines = new ArrayList<>();
    String retries = job.retries() == 0 ? "" : ", " + job.retries() + " tried again";
    long tasks = job.workers().stream().mapToLong(WorkerCounters::tasks).sum();
    lines.add(job.successMessage());
    if (tasks == 0) {
      return lines;
    }
    if (job.workers().size() <= MAX_WORKERS_LISTED) {
      new TextTable<>(job.workers())
          .column("WORKER", WorkerCounters::id)
          .column("HOST", WorkerCounters::host)
          .column("TASKS", WorkerCounters::tasks)
          .bars("BUSY", WorkerCounters::busySeconds)
          .lines()
          .forEach(line -> lines.add("  " + line));
    }
    Entropy balance = job.balance();
    lines.add(
        String.format(
            Locale.ROOT,
            "%s on %s%s, %s. Busy time has evenness %.3f and efficiency %.2f.",
            Quantities.count(tasks, "task"),
            Quantities.count(job.workers().size(), "worker"),
            retries,
            Quantities.count(job.migrations(), "migration"),
            balance.evenness(),
            balance.efficiency()));
    lines.addAll(job.notes());
    return lines;
  }

  /** One warning for each cause, naming the workers that ran a slower kernel. */
  private static List<String> kernelWarnings(JobStatus job) {
    Map<String, List<String>> workersByWarning = new LinkedHashMap<>();
    for (WorkerCounters worker : job.workers()) {
      KernelInfo kernel = worker.kernel();
      if (usesKernel(job) && kernel != null && kernel.fallbackCause() != null) {
        String warning = " ran the slower " + kernel.name() + " kernel: " + kernel.fallbackCause();
        workersByWarning
            .computeIfAbsent(warning, key -> new ArrayList<>())
            .add(worker.id() + " on " + worker.host());
      }
    }
    return workersByWarning.entrySet().stream()
        .map(group -> String.join(", ", group.getValue()) + group.getKey())
        .toList();
  }

  private static boolean usesKernel(JobStatus job) {
    return JobTypes.all().stream().anyMatch(type -> type.usesKernel(job.statistics()));
  }
}
