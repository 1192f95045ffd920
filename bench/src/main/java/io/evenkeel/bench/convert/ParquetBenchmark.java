package io.evenkeel.bench.convert;

import io.evenkeel.bench.BenchOptions;
import io.evenkeel.bench.Benchmark;
import io.evenkeel.bench.FinishedProcess;
import io.evenkeel.bench.Measurements;
import io.evenkeel.bench.ProcessSpec;
import io.evenkeel.bench.Report;
import io.evenkeel.bench.Target;
import io.evenkeel.bench.Trial;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.cli.Option;

/** Vectors from Parquet to {@code .npy} on two local workers, against pyarrow doing the same. */
public final class ParquetBenchmark implements Benchmark {
  private static final Option ROWS =
      BenchOptions.option("size", 1_000_000, "Vectors of 256 floats.");
  private static final Option REPEATS =
      BenchOptions.option("repeats", 3, "Runs of each contestant.");

  @Override
  public String name() {
    return "parquet";
  }

  @Override
  public List<String> rows() {
    return List.of("speed", "memory");
  }

  @Override
  public List<Option> options() {
    return List.of(ROWS, REPEATS);
  }

  @Override
  public void run(Trial trial) throws IOException {
    int rows = trial.choices().number(ROWS);
    if (trial.choices().wants("speed")) {
      speed(write(trial, rows));
    }
    if (trial.choices().wants("memory")) {
      Measurements small = peak(write(trial, rows));
      trial.report().compare(peak(write(trial, 10L * rows)), small, Target.costAtMost(1.1));
    }
  }

  private static void speed(Conversion table) throws IOException {
    Report report = table.trial().report();
    Measurements job = Measurements.seconds("Parquet of " + table.size() + ", job");
    Measurements command = Measurements.seconds("The same, whole command");
    Measurements peerJob = Measurements.seconds("pyarrow's `read_table`, then `numpy.save`");
    Measurements peerCommand = Measurements.seconds("The same, whole command");
    Measurements peerBatches = Measurements.seconds("pyarrow's `iter_batches`");
    String version = "";
    for (int i = 0; i < table.trial().choices().number(REPEATS); i++) {
      FinishedProcess peer = table.time(pyarrow(table, "whole"));
      report.record(peerJob, peer.jobSeconds());
      report.record(peerCommand, peer.seconds());
      version = peer.json().required("name").asText();
      report.record(peerBatches, table.time(pyarrow(table, "batches")).jobSeconds());
      FinishedProcess ours = table.time(table.evenkeel());
      report.record(job, ours.jobSeconds());
      report.record(command, ours.seconds());
    }
    report.compare(job, peerJob, Target.speedAtLeast(1.5));
    report.compare(job, peerBatches, Target.SPEED);
    report.compare(command, peerCommand, Target.SPEED);
    report.note("pyarrow " + version + ".");
  }

  private static Measurements peak(Conversion table) throws IOException {
    return table.peakMemory("Parquet", table.evenkeel());
  }

  private static Conversion write(Trial trial, long rows) throws IOException {
    Path file = trial.scratch().resolve("vectors.parquet");
    Path result = trial.scratch().resolve("vectors.npy");
    python(trial, "write", file, rows).run();
    return new Conversion(trial, file, result, python(trial, "check", result, rows));
  }

  private static ProcessSpec pyarrow(Conversion table, String method) {
    return python(table.trial(), method, table.input(), table.result());
  }

  private static ProcessSpec python(Trial trial, Object... words) {
    return trial.checkout().python("parquet.py", words);
  }
}
