package io.evenkeel.bench.export;

import static java.util.Objects.requireNonNull;

import io.evenkeel.bench.Application;
import io.evenkeel.bench.Cluster;
import io.evenkeel.bench.FinishedProcess;
import io.evenkeel.bench.Measurements;
import io.evenkeel.bench.ProcessSpec;
import io.evenkeel.bench.RandomFiles;
import io.evenkeel.bench.Report;
import io.evenkeel.bench.RunningProcess;
import io.evenkeel.bench.Scratch;
import io.evenkeel.bench.Target;
import io.evenkeel.common.Quantities;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Several clients at once, who between them always fetch the same number of bytes. */
final class ConcurrentExports {
  private static final List<Integer> CLIENTS = List.of(1, 4, 16);
  private static final List<Integer> WORKERS = List.of(1, 2, 4);

  /** What counts as near-linear: this share of the number of workers. */
  private static final double NEAR_LINEAR = 0.85;

  /** What counts as starved: a job this many times as long as the median job. */
  private static final double STARVED = 1.5;

  private final Report report;
  private final Scratch scratch;
  private final Map<Integer, RandomFiles> sourceByClients = new HashMap<>();

  ConcurrentExports(Report report, Cluster cluster, Scratch scratch, int mebibytes)
      throws IOException {
    this.report = report;
    this.scratch = scratch;
    for (int clients : CLIENTS) {
      sourceByClients.put(
          clients, RandomFiles.file(scratch, cluster, Math.max(1, mebibytes / clients)));
    }
  }

  void run(Application application, int repeats) throws IOException {
    Map<Integer, Measurements> oneWorkerByClients = new HashMap<>();
    for (int workers : WORKERS) {
      application.scale(workers);
      for (int clients : CLIENTS) {
        String name =
            Quantities.count(clients, "client") + ", " + Quantities.count(workers, "worker");
        List<FinishedProcess> jobs = new ArrayList<>();
        Measurements span = Measurements.seconds(name);
        for (int i = 0; i < repeats; i++) {
          List<FinishedProcess> round = serve(application, clients);
          report.record(span, span(round));
          jobs.addAll(round);
        }
        Measurements oneWorker = oneWorkerByClients.putIfAbsent(clients, span);
        if (oneWorker != null) {
          report.compare(span, oneWorker, Target.speedAtLeast(NEAR_LINEAR * workers));
        }
        if (clients > 1) {
          compareClients(name, jobs);
        }
      }
    }
  }

  private List<FinishedProcess> serve(Application application, int clients) throws IOException {
    RandomFiles source = requireNonNull(sourceByClients.get(clients));
    List<Path> copies = new ArrayList<>();
    List<RunningProcess> started = new ArrayList<>();
    List<FinishedProcess> jobs = new ArrayList<>();
    ProcessSpec.sync();
    try {
      for (int i = 0; i < clients; i++) {
        Path copy = scratch.child().resolve("copy");
        copies.add(copy);
        started.add(
            Copier.inSmallHeap(application.command("export", source.inHdfs(), copy)).start());
      }
      for (RunningProcess client : started) {
        jobs.add(client.await());
      }
    } finally {
      for (RunningProcess client : started) {
        client.close();
      }
    }
    for (Path copy : copies) {
      source.checkAndDelete(copy);
    }
    return jobs;
  }

  /** From the start of the first job to the end of the last, without the start of a JVM. */
  private static double span(List<FinishedProcess> jobs) throws IOException {
    double start = Double.POSITIVE_INFINITY;
    double end = Double.NEGATIVE_INFINITY;
    for (FinishedProcess job : jobs) {
      start = Math.min(start, job.endNanos() / 1e9 - job.jobSeconds());
      end = Math.max(end, job.endNanos() / 1e9);
    }
    return end - start;
  }

  private void compareClients(String name, List<FinishedProcess> jobs) throws IOException {
    Measurements all = Measurements.seconds("The median job");
    double slowest = 0;
    for (FinishedProcess job : jobs) {
      all.add(job.jobSeconds());
      slowest = Math.max(slowest, job.jobSeconds());
    }
    report.compare(
        Measurements.seconds(name + ", slowest job").add(slowest), all, Target.costAtMost(STARVED));
  }
}
