package io.evenkeel.bench.export;

import static java.util.Objects.requireNonNull;

import io.evenkeel.bench.Application;
import io.evenkeel.bench.Cluster;
import io.evenkeel.bench.Command;
import io.evenkeel.bench.Figure;
import io.evenkeel.bench.Finished;
import io.evenkeel.bench.Report;
import io.evenkeel.bench.Running;
import io.evenkeel.bench.Scratch;
import io.evenkeel.bench.Source;
import io.evenkeel.bench.Target;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Several clients at once, who between them always fetch the same number of bytes. */
final class Crowds {
  private static final List<Integer> CLIENTS = List.of(1, 4, 16);
  private static final List<Integer> WORKERS = List.of(1, 2, 4);

  /** What counts as near-linear: this share of the number of workers. */
  private static final double NEAR_LINEAR = 0.85;

  /** What counts as starved: a job this many times as long as the median job. */
  private static final double STARVED = 1.5;

  private final Report report;
  private final Scratch scratch;
  private final Map<Integer, Source> sourceByClients = new HashMap<>();

  Crowds(Report report, Cluster cluster, Scratch scratch, int mebibytes) throws IOException {
    this.report = report;
    this.scratch = scratch;
    for (int clients : CLIENTS) {
      sourceByClients.put(clients, Source.file(scratch, cluster, Math.max(1, mebibytes / clients)));
    }
  }

  void run(Application application, int repeats) throws IOException {
    Map<Integer, Figure> oneWorkerByClients = new HashMap<>();
    for (int workers : WORKERS) {
      application.scale(workers);
      for (int clients : CLIENTS) {
        String name = count(clients, "client") + ", " + count(workers, "worker");
        List<Finished> jobs = new ArrayList<>();
        Figure span = Figure.seconds(name);
        for (int i = 0; i < repeats; i++) {
          List<Finished> round = serve(application, clients);
          report.record(span, span(round));
          jobs.addAll(round);
        }
        Figure oneWorker = oneWorkerByClients.putIfAbsent(clients, span);
        if (oneWorker != null) {
          report.compare(span, oneWorker, Target.speedAtLeast(NEAR_LINEAR * workers));
        }
        if (clients > 1) {
          compareClients(name, jobs);
        }
      }
    }
  }

  private List<Finished> serve(Application application, int clients) throws IOException {
    Source source = requireNonNull(sourceByClients.get(clients));
    List<Path> copies = new ArrayList<>();
    List<Running> started = new ArrayList<>();
    List<Finished> jobs = new ArrayList<>();
    Command.sync();
    try {
      for (int i = 0; i < clients; i++) {
        Path copy = scratch.child().resolve("copy");
        copies.add(copy);
        started.add(
            Copier.inSmallHeap(application.command("export", source.inHdfs(), copy)).start());
      }
      for (Running client : started) {
        jobs.add(client.await());
      }
    } finally {
      for (Running client : started) {
        client.close();
      }
    }
    for (Path copy : copies) {
      source.checkAndDelete(copy);
    }
    return jobs;
  }

  /** From the start of the first job to the end of the last, without the start of a JVM. */
  private static double span(List<Finished> jobs) throws IOException {
    double start = Double.POSITIVE_INFINITY;
    double end = Double.NEGATIVE_INFINITY;
    for (Finished job : jobs) {
      start = Math.min(start, job.endNanos() / 1e9 - job.jobSeconds());
      end = Math.max(end, job.endNanos() / 1e9);
    }
    return end - start;
  }

  private void compareClients(String name, List<Finished> jobs) throws IOException {
    Figure all = Figure.seconds("The median job");
    double slowest = 0;
    for (Finished job : jobs) {
      all.add(job.jobSeconds());
      slowest = Math.max(slowest, job.jobSeconds());
    }
    report.compare(
        Figure.seconds(name + ", slowest job").add(slowest), all, Target.costAtMost(STARVED));
  }

  private static String count(int number, String noun) {
    return number + " " + noun + (number == 1 ? "" : "s");
  }
}
