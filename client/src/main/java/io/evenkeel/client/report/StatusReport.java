package io.evenkeel.client.report;

import io.evenkeel.appmaster.page.ApiJson;
import io.evenkeel.appmaster.status.ApplicationStatus;
import io.evenkeel.appmaster.status.JobStatus;
import io.evenkeel.appmaster.status.WorkerStatus;
import io.evenkeel.common.Quantities;
import io.evenkeel.common.job.KernelInfo;
import io.evenkeel.common.protocol.NodeLoad;
import io.evenkeel.transfer.download.Download;
import io.evenkeel.transfer.gateway.GatewayStatus;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** A running application, for people and as JSON. */
public final class StatusReport {
  private static final int ENDED_JOBS_LISTED = 10;
  private static final int ENDED_JOBS_WATCHED = 3;
  private static final int WORKERS_WATCHED = 12;
  private static final int ENDED_DOWNLOADS_LISTED = 10;

  private StatusReport() {}

  private static String headline(String id, ApplicationStatus status) {
    return String.format(
        Locale.ROOT,
        "%s has %d of %s, each with %s and %s. Load has evenness %.3f and efficiency %.2f.",
        id,
        status.workers().size(),
        Quantities.count(status.wantedWorkers(), "worker"),
        Quantities.count(status.workerShape().cores(), "core"),
        Quantities.bytes(status.workerShape().memoryBytes()),
        status.evenness(),
        status.efficiency());
  }

  /** What fits on a screen: the jobs, and the workers with the most load. */
  public static List<String> overview(String id, ApplicationStatus status) {
    List<String> lines = new ArrayList<>(List.of(headline(id, status), ""));
    lines.addAll(
        status.jobs().isEmpty() ? List.of("No job yet.") : jobs(status.jobs(), ENDED_JOBS_WATCHED));
    lines.add("");
    double most = status.workers().stream().mapToDouble(WorkerStatus::loadSeconds).max().orElse(0);
    Table table = new Table("WORKER", "HOST", "SPEED", "LOAD", "");
    status.workers().stream()
        .sorted(Comparator.comparingDouble(WorkerStatus::loadSeconds).reversed())
        .limit(WORKERS_WATCHED)
        .forEach(
            worker ->
                table.row(
                    worker.id(),
                    worker.host(),
                    decimal(worker.speed()),
                    Quantities.seconds(worker.loadSeconds()),
                    Table.bar(worker.loadSeconds(), most)));
    lines.addAll(table.lines());
    if (status.workers().size() > WORKERS_WATCHED) {
      lines.add("and " + (status.workers().size() - WORKERS_WATCHED) + " with less load");
    }
    return lines;
  }

  public static List<String> lines(String id, ApplicationStatus status) {
    List<String> lines = new ArrayList<>(List.of(headline(id, status)));
    if (!status.workers().isEmpty()) {
      lines.add("");
      lines.addAll(workers(status.workers()));
      lines.add("");
      lines.addAll(transferLoads(status.workers()));
    }
    if (!status.jobs().isEmpty()) {
      lines.add("");
      lines.addAll(jobs(status.jobs(), ENDED_JOBS_LISTED));
    }
    GatewayStatus.in(status.service()).ifPresent(serving -> lines.addAll(serving(serving)));
    return lines;
  }

  public static Map<String, Object> json(String id, ApplicationStatus status) {
    Map<String, Object> json = Summary.json("succeeded", id);
    json.putAll(ApiJson.application(id, status));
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
          Quantities.seconds(worker.loadSeconds()),
          decimal(worker.speed()),
          kernel == null ? "" : kernel.name(),
          worker.leaving() ? "leaving" : "");
    }
    return table.lines();
  }

  /** Each worker's load as transfers see it, the least loaded first. */
  private static List<String> transferLoads(List<WorkerStatus> workers) {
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
        workers.stream()
            .sorted(Comparator.comparingInt(each -> each.transferLoad().rank()))
            .toList()) {
      WorkerStatus.TransferLoad transferLoad = worker.transferLoad();
      NodeLoad node = worker.node();
      table.row(
          transferLoad.rank(),
          worker.id(),
          decimal(transferLoad.weight()),
          Quantities.seconds(transferLoad.queueLoad()),
          decimal(transferLoad.realLoad()),
          percent(node.cpu()),
          percent(node.memory()),
          percent(node.network()),
          percent(node.disk()),
          node.connections(),
          Quantities.bytes((long) node.bytesPerSecond()) + "/s");
    }
    return table.lines();
  }

  private static List<String> serving(GatewayStatus serving) {
    List<String> lines = new ArrayList<>();
    lines.add("");
    lines.add(
        "Serving %s at %s and %s. %s completed, %s sent."
            .formatted(
                serving.directory(),
                serving.http(),
                serving.ftp(),
                Quantities.count(serving.completed(), "download"),
                Quantities.bytes(serving.sentBytes())));
    Table table = new Table("DOWNLOAD", "STATE", "SENT", "OF", "TIME", "CLIENT", "LINK", "PATH");
    int endedRows = ENDED_DOWNLOADS_LISTED;
    for (Download download : serving.downloads()) {
      if (download.state() == Download.State.ACTIVE || endedRows-- > 0) {
        table.row(
            download.id(),
            download.state().word(),
            Quantities.bytes(download.sentBytes()),
            Quantities.bytes(download.length()),
            Quantities.seconds(download.seconds()),
            download.protocol() + " " + download.client(),
            download.link(),
            download.path());
      }
    }
    if (!serving.downloads().isEmpty()) {
      lines.add("");
      lines.addAll(table.lines());
    }
    return lines;
  }

  private static String decimal(double value) {
    return String.format(Locale.ROOT, "%.2f", value);
  }

  private static String percent(double share) {
    return (int) (share * 100) + "%";
  }

  private static List<String> jobs(List<JobStatus> jobs, int maxEnded) {
    Table table =
        new Table("JOB", "STATE", "DONE", "RATE", "TIME", "LEFT", "MIGRATIONS", "DESCRIPTION");
    long hidden = jobs.stream().filter(job -> job.state().hasEnded()).count() - maxEnded;
    for (JobStatus job : jobs) {
      if (!job.state().hasEnded() || hidden-- <= 0) {
        table.row(
            job.id(),
            job.state().word(),
            percent(job.progress()),
            job.amount().rate(job.seconds()),
            Quantities.seconds(job.seconds()),
            Optional.ofNullable(job.secondsLeft()).map(Quantities::seconds).orElse(""),
            job.migrations(),
            job.description());
      }
    }
    return table.lines();
  }
}
