package io.evenkeel.bench.convert;

import io.evenkeel.bench.BenchOptions;
import io.evenkeel.bench.Benchmark;
import io.evenkeel.bench.FinishedProcess;
import io.evenkeel.bench.Measurements;
import io.evenkeel.bench.PeakMemory;
import io.evenkeel.bench.ProcessSpec;
import io.evenkeel.bench.Report;
import io.evenkeel.bench.RunningProcess;
import io.evenkeel.bench.Target;
import io.evenkeel.bench.Trial;
import io.evenkeel.common.Quantities;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.cli.Option;

/** Vectors from Parquet to {@code .npy} on two local workers, against pyarrow doing the same. */
public final class ParquetBenchmark implements Benchmark {
  private static final int WORKERS = 2;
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
      speed(new Table(trial, rows));
    }
    if (trial.choices().wants("memory")) {
      Measurements small = peak(new Table(trial, rows));
      trial.report().compare(peak(new Table(trial, 10L * rows)), small, Target.costAtMost(1.1));
    }
  }

  private static void speed(Table table) throws IOException {
    Report report = table.trial().report();
    Measurements job =
        Measurements.seconds("Parquet of " + Quantities.bytes(table.write()) + ", job");
    Measurements command = Measurements.seconds("The same, whole command");
    Measurements peerJob = Measurements.seconds("pyarrow's `read_table`, then `numpy.save`");
    Measurements peerCommand = Measurements.seconds("The same, whole command");
    Measurements peerBatches = Measurements.seconds("pyarrow's `iter_batches`");
    String version = "";
    for (int i = 0; i < table.trial().choices().number(REPEATS); i++) {
      FinishedProcess peer = table.time(table.pyarrow("whole"));
      report.record(peerJob, peer.jobSeconds());
      report.record(peerCommand, peer.seconds());
      version = peer.json().required("name").asText();
      report.record(peerBatches, table.time(table.pyarrow("batches")).jobSeconds());
      FinishedProcess ours = table.time(table.convert());
      report.record(job, ours.jobSeconds());
      report.record(command, ours.seconds());
    }
    report.compare(job, peerJob, Target.speedAtLeast(1.5));
    report.compare(job, peerBatches, Target.SPEED);
    report.compare(command, peerCommand, Target.SPEED);
    report.note("pyarrow " + version + ".");
  }

  private static Measurements peak(Table table) throws IOException {
    Measurements peak =
        new Measurements("Peak memory, Parquet of " + Quantities.bytes(table.write()), "MiB");
    try (RunningProcess running = table.convert().start()) {
      table.trial().report().record(peak, PeakMemory.mebibytesUntilEnd(running.handle()));
      running.await();
    }
    table.checkAndDeleteResult();
    return peak;
  }

  private record Table(Trial trial, long rows) {
    /** Returns its length. */
    long write() throws IOException {
      python("write", file(), rows).run();
      return Files.size(file());
    }

    ProcessSpec convert() {
      return trial
          .checkout()
          .evenkeel("convert", file(), result(), "--local", "--json", "--workers", WORKERS);
    }

    ProcessSpec pyarrow(String method) {
      return python(method, file(), result());
    }

    FinishedProcess time(ProcessSpec contestant) throws IOException {
      FinishedProcess finished = contestant.time();
      checkAndDeleteResult();
      return finished;
    }

    void checkAndDeleteResult() throws IOException {
      python("check", result(), rows).run();
      Files.delete(result());
    }

    private ProcessSpec python(Object... words) {
      return trial.checkout().python("parquet.py", words);
    }

    private Path file() {
      return trial.scratch().resolve("vectors.parquet");
    }

    private Path result() {
      return trial.scratch().resolve("vectors.npy");
    }
  }
}
