package io.evenkeel.client.command;

import io.evenkeel.client.cli.Table;
import io.evenkeel.client.job.Summary;
import io.evenkeel.common.control.ApplicationStatus;
import io.evenkeel.common.control.JobStatus;
import io.evenkeel.common.control.WorkerStatus;
import io.evenkeel.common.protocol.Failure;
import io.evenkeel.common.protocol.NodeLoad;
import io.evenkeel.common.text.Figures;
import io.evenkeel.common.work.KernelInfo;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** A running application, for people and as JSON. */
final class StatusReport {
  private static final int ENDED_JOBS_LISTED = 10;

  private StatusReport() {}

  static List<String> lines(String id, ApplicationStatus status) {
    List<String> lines = new ArrayList<>();
    lines.add(
        String.format(
            Locale.ROOT,
            "%s has %d of %s, each with %s and %s. Load has evenness %.3f and efficiency %.2f.",
            id,
            status.workers().size(),
            Figures.count(status.wantedWorkers(), "worker"),
            Figures.count(status.workerShape().cores(), "core"),
            Figures.bytes(status.workerShape().memoryBytes()),
            status.evenness(),
            status.efficiency()));
    if (!status.workers().isEmpty()) {
      lines.add("");
      lines.addAll(workers(status.workers()));
      lines.add("");
      lines.addAll(standings(status.workers()));
    }
    if (!status.jobs().isEmpty()) {
      lines.add("");
      lines.addAll(jobs(status.jobs()));
    }
    return lines;
  }

  static Map<String, Object> json(String id, ApplicationStatus status) {
    Map<String, Object> json = Results.succeeded(id);
    json.put("state", "running");
    json.put("wantedWorkers", status.wantedWorkers());
    json.put("workerCores", status.workerShape().cores());
    json.put("workerMemoryBytes", status.workerShape().memoryBytes());
    json.put("entropy", status.entropy());
    json.put("evenness", status.evenness());
    json.put("efficiency", status.efficiency());
    json.put("workers", status.workers().stream().map(StatusReport::json).toList());
    json.put("jobs", status.jobs().stream().map(StatusReport::json).toList());
    return json;
  }

  private static List<String> workers(List<WorkerStatus> workers) {
    Table table = new Table("WORKER", "HOST", "TASKS", "LOAD", "SPEED", "KERNEL", "");
    for (WorkerStatus worker : workers) {
      KernelInfo kernel = worker.kernel();
      table.row(
          worker.id(),
          worker.host(),
          worker.tasks(),
          Figures.seconds(worker.loadSeconds()),
          decimal(worker.speed()),
          kernel == null ? "" : kernel.name(),
          worker.leaving() ? "leaving" : "");
    }
    return table.lines();
  }

  /** How fit each worker is for transfers, the fittest first. */
  private static List<String> standings(List<WorkerStatus> workers) {
    Table table =
        new Table(
            "RANK",
            "WORKER",
            "WEIGHT",
            "QUEUE LOAD",
            "REAL LOAD",
            "CPU",
            "MEMORY",
            "NETWORK",
            "DISK",
            "CONNECTIONS",
            "SENDING");
    for (WorkerStatus worker :
        workers.stream().sorted(Comparator.comparingInt(each -> each.standing().rank())).toList()) {
      WorkerStatus.Standing standing = worker.standing();
      NodeLoad node = worker.node();
      table.row(
          standing.rank(),
          worker.id(),
          decimal(standing.weight()),
          Figures.seconds(standing.queueLoad()),
          decimal(standing.realLoad()),
          percent(node.cpu()),
          percent(node.memory()),
          percent(node.network()),
          percent(node.disk()),
          node.connections(),
          Figures.bytes((long) node.bytesPerSecond()) + "/s");
    }
    return table.lines();
  }

  private static String decimal(double value) {
    return String.format(Locale.ROOT, "%.2f", value);
  }

  private static String percent(double share) {
    return (int) (share * 100) + "%";
  }

  private static List<String> jobs(List<JobStatus> jobs) {
    Table table = new Table("JOB", "STATE", "DONE", "TIME", "MIGRATIONS", "DESCRIPTION");
    long hidden = jobs.stream().filter(job -> job.state().hasEnded()).count() - ENDED_JOBS_LISTED;
    for (JobStatus job : jobs) {
      if (!job.state().hasEnded() || hidden-- <= 0) {
        table.row(
            job.id(),
            job.state().word(),
            percent(job.progress()),
            Figures.seconds(job.seconds()),
            job.migrations(),
            job.description());
      }
    }
    return table.lines();
  }

  private static Map<String, Object> json(WorkerStatus worker) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("id", worker.id());
    json.put("host", worker.host());
    json.put("tasks", worker.tasks());
    json.put("loadSeconds", worker.loadSeconds());
    json.put("speed", worker.speed());
    json.put("leaving", worker.leaving());
    json.put("rank", worker.standing().rank());
    json.put("weight", worker.standing().weight());
    json.put("queueLoad", worker.standing().queueLoad());
    json.put("realLoad", worker.standing().realLoad());
    json.put("cpu", worker.node().cpu());
    json.put("memory", worker.node().memory());
    json.put("network", worker.node().network());
    json.put("disk", worker.node().disk());
    json.put("connections", worker.node().connections());
    json.put("bytesPerSecond", worker.node().bytesPerSecond());
    Summary.putKernel(json, worker.kernel());
    json.put("log", worker.log());
    return json;
  }

  private static Map<String, Object> json(JobStatus job) {
    Failure failure = job.failure();
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("id", job.id());
    json.put("description", job.description());
    json.put("state", job.state().word());
    json.put("progress", job.progress());
    json.put("seconds", job.seconds());
    json.put("migrations", job.migrations());
    json.put("error", failure == null ? null : failure.message());
    return json;
  }
}
