package io.evenkeel.bench.export;

import io.evenkeel.bench.Application;
import io.evenkeel.bench.BenchOptions;
import io.evenkeel.bench.Measurements;
import io.evenkeel.bench.RandomFiles;
import io.evenkeel.bench.Report;
import io.evenkeel.bench.Scratch;
import io.evenkeel.bench.Target;
import io.evenkeel.bench.Trial;
import io.evenkeel.bench.hosts.HostedCluster;
import java.io.IOException;
import java.util.List;

/** The rows in which the hosts' links are the limit. */
final class CappedLinks {
  private static final List<String> NODES = HostedCluster.NODES;
  private static final double SLOW_SHARE = 0.25;
  private static final double BYTES_PER_MEGABIT = 125_000;

  private final BenchOptions choices;
  private final Report report;
  private final HostedCluster cluster;
  private final Scratch scratch;
  private final Copier copier;
  private final int megabits;

  CappedLinks(Trial trial, HostedCluster cluster, Scratch scratch) throws IOException {
    this.choices = trial.choices();
    this.report = trial.report();
    this.cluster = cluster;
    this.scratch = scratch;
    this.copier = new Copier(cluster, scratch);
    this.megabits = choices.number(ExportBenchmark.MEGABITS);
  }

  void run() throws IOException {
    // All files go in before the links are capped.
    ConcurrentExports crowds =
        choices.wants("clients")
            ? new ConcurrentExports(
                report, cluster, scratch, choices.number(ExportBenchmark.CLIENTS_MEBIBYTES))
            : null;
    RandomFiles file =
        choices.wants("links", "slow-link")
            ? RandomFiles.file(scratch, cluster, choices.number(ExportBenchmark.MEBIBYTES))
            : null;
    for (String node : NODES) {
      cluster.cap(node, megabits);
    }
    // Ends with the cluster.
    Application application = cluster.startOnePerNode(1);
    if (file != null && choices.wants("links")) {
      equalLinks(application, file);
    }
    if (file != null && choices.wants("slow-link")) {
      slowLink(application, file);
    }
    if (crowds != null) {
      crowds.run(application, choices.number(ExportBenchmark.REPEATS));
    }
  }

  private void equalLinks(Application application, RandomFiles file) throws IOException {
    Measurements get = Measurements.seconds("`-get`");
    Measurements local = Measurements.seconds("`--local`");
    for (int i = 0; i < choices.number(ExportBenchmark.REPEATS); i++) {
      report.record(get, copier.get(file).seconds());
      report.record(local, copier.exportLocally(file).jobSeconds());
    }
    Measurements one = jobs("One worker", application, file, "entropy");
    application.scale(NODES.size());
    Measurements four = jobs("Four workers", application, file, "entropy");
    report.compare(four, one, Target.speedAtLeast(3.6));
    report.compare(four, get, Target.speedAtLeast(3.4));
    report.compare(local, get, Target.SPEED);
  }

  private void slowLink(Application application, RandomFiles file) throws IOException {
    application.scale(NODES.size());
    String slow = NODES.get(NODES.size() - 1);
    cluster.cap(slow, megabits * SLOW_SHARE);
    // First, so that it has to find the slow link for itself.
    Measurements entropy = jobs("One slow link, `entropy`", application, file, "entropy");
    Measurements block = jobs("One slow link, `block`", application, file, "block");
    cluster.cap(slow, megabits);

    double bytesPerSecond = (NODES.size() - 1 + SLOW_SHARE) * megabits * BYTES_PER_MEGABIT;
    Measurements ideal =
        Measurements.seconds("The links' sum").add((double) file.bytes() / bytesPerSecond);
    report.compare(entropy, ideal, Target.speedAtLeast(0.85));
    report.compare(entropy, block, Target.speedAtLeast(2.2));
  }

  private Measurements jobs(String name, Application application, RandomFiles file, String policy)
      throws IOException {
    Measurements figure = Measurements.seconds(name);
    for (int i = 0; i < choices.number(ExportBenchmark.REPEATS); i++) {
      Copier.Export export = copier.export(application, file, "--policy", policy);
      report.record(figure, export.jobSeconds());
      report.note(name + ": " + export.shares() + ".");
    }
    return figure;
  }
}
