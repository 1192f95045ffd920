package io.evenkeel.bench.export;

import io.evenkeel.bench.Application;
import io.evenkeel.bench.BenchOptions;
import io.evenkeel.bench.Measurements;
import io.evenkeel.bench.RandomFiles;
import io.evenkeel.bench.Report;
import io.evenkeel.bench.Scratch;
import io.evenkeel.bench.Target;
import io.evenkeel.bench.Trial;
import java.io.IOException;
import java.util.List;

/** The rows in which the processors and the disk are the limit. */
final class Loopback {
  static final int WORKERS = 2;

  private static final int GROWTH = 10;

  private final Trial trial;
  private final BenchOptions choices;
  private final Report report;
  private final Application application;
  private final Copier copier;

  Loopback(Trial trial, Application application) throws IOException {
    this.trial = trial;
    this.choices = trial.choices();
    this.report = trial.report();
    this.application = application;
    this.copier = new Copier(application.cluster(), trial.scratch());
  }

  void run() throws IOException {
    if (choices.wants("large", "heap")) {
      try (Scratch scratch = trial.scratch().child()) {
        largeFile(scratch);
      }
    }
    if (choices.wants("small", "growth")) {
      smallFiles(trial.scratch());
    }
  }

  private void largeFile(Scratch scratch) throws IOException {
    int mebibytes = choices.number(ExportBenchmark.MEBIBYTES);
    RandomFiles file = RandomFiles.file(scratch, application.cluster(), mebibytes);
    if (choices.wants("large")) {
      race(mebibytes + " MiB", file, 1, List.of());
    }
    if (choices.wants("heap")) {
      int fewer = Math.max(1, mebibytes / GROWTH);
      RandomFiles smaller = RandomFiles.file(scratch, application.cluster(), fewer);
      Measurements before = peak(fewer + " MiB", copier.export(application, smaller));
      report.compare(
          peak(mebibytes + " MiB", copier.export(application, file)), before, Target.COST);
    }
  }

  private void smallFiles(Scratch scratch) throws IOException {
    int files = choices.number(ExportBenchmark.FILES);
    RandomFiles tree = RandomFiles.tree(scratch, application.cluster(), files);
    if (choices.wants("small")) {
      race(files + " files", tree, 2, List.of("-t", "8"));
    }
    if (choices.wants("growth")) {
      RandomFiles largerTree = RandomFiles.tree(scratch, application.cluster(), GROWTH * files);
      Copier.Export few = copier.export(application, tree);
      Copier.Export many = copier.export(application, largerTree);
      report.compare(
          Measurements.seconds(GROWTH * files + " files, job").add(many.jobSeconds()),
          Measurements.seconds(files + " files, job").add(few.jobSeconds()),
          Target.costAtMost(GROWTH));
      report.compare(
          peak(GROWTH * files + " files", many),
          peak(files + " files", few),
          Target.costAtMost(GROWTH));
    }
  }

  private void race(String name, RandomFiles source, double target, List<String> getOptions)
      throws IOException {
    String peer = "`" + String.join(" ", "-get", String.join(" ", getOptions)).strip() + "`";
    Measurements get = Measurements.seconds(peer);
    Measurements getToDisk = Measurements.seconds(peer + ", then `sync`");
    Measurements whole = Measurements.seconds(name + ", whole command");
    Measurements job = Measurements.seconds(name + ", job");
    for (int i = 0; i < choices.number(ExportBenchmark.REPEATS); i++) {
      Copier.Get theirs = copier.get(source, getOptions.toArray());
      report.record(get, theirs.seconds());
      report.record(getToDisk, theirs.toDiskSeconds());
      Copier.Export ours = copier.export(application, source);
      report.record(whole, ours.command().seconds());
      report.record(job, ours.jobSeconds());
    }
    report.compare(whole, get, Target.speedAtLeast(target));
    report.compare(whole, getToDisk, Target.SPEED);
    report.compare(job, get, Target.speedAtLeast(target));
  }

  private Measurements peak(String name, Copier.Export export) {
    Measurements peak = new Measurements("The client's peak memory, " + name, "MiB");
    report.record(peak, export.peakMebibytes());
    return peak;
  }
}
