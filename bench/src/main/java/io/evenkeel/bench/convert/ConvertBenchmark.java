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

/** CSV to {@code .npy} on two local workers, against Polars doing the same. */
public final class ConvertBenchmark implements Benchmark {
  private static final int COLUMNS = 100;
  private static final Option ROWS = BenchOptions.option("size", 480_000, "Rows of 100 numbers.");
  private static final Option REPEATS =
      BenchOptions.option("repeats", 5, "Runs of each contestant.");

  @Override
  public String name() {
    return "convert";
  }

  @Override
  public List<String> rows() {
    return List.of("full", "short", "memory");
  }

  @Override
  public List<Option> options() {
    return List.of(ROWS, REPEATS);
  }

  @Override
  public void run(Trial trial) throws IOException {
    int rows = trial.choices().number(ROWS);
    if (trial.choices().wants("full")) {
      speed(write(trial, rows, "all"), "17 digits");
    }
    if (trial.choices().wants("short")) {
      speed(write(trial, rows, "4"), "4 decimals");
    }
    if (trial.choices().wants("memory")) {
      Measurements small = peak(write(trial, rows, "all"));
      trial.report().compare(peak(write(trial, 10 * rows, "all")), small, Target.costAtMost(1.1));
    }
  }

  private static void speed(Conversion table, String digits) throws IOException {
    Report report = table.trial().report();
    String size = table.size();
    Measurements job = Measurements.seconds("CSV of " + size + ", " + digits + ", job");
    Measurements whole = Measurements.seconds("The same, whole command");
    Measurements peerJob = Measurements.seconds("Polars, from file to `.npy`");
    Measurements peerWhole = Measurements.seconds("The same, whole command");
    String version = "";
    for (int i = 0; i < table.trial().choices().number(REPEATS); i++) {
      FinishedProcess peer =
          table.time(python(table.trial(), "convert", table.input(), table.result()));
      report.record(peerJob, peer.jobSeconds());
      report.record(peerWhole, peer.seconds());
      version = peer.json().required("name").asText();

      FinishedProcess ours = table.time(table.evenkeel());
      report.record(job, ours.jobSeconds());
      report.record(whole, ours.seconds());
    }
    report.compare(job, peerJob, Target.speedAtLeast(1));
    report.compare(whole, peerWhole, Target.SPEED);
    report.note("With " + digits + ": Polars " + version + ".");
  }

  private static Measurements peak(Conversion table) throws IOException {
    // With more room, the JVM lets garbage fill it, and the peak tells only how long the job ran.
    return table.peakMemory("CSV", table.evenkeel().with("HADOOP_CLIENT_OPTS", "-Xmx64m"));
  }

  private static Conversion write(Trial trial, int rows, String decimals) throws IOException {
    Path text = trial.scratch().resolve("table.csv");
    Path block = trial.scratch().resolve("block.npy");
    Path result = trial.scratch().resolve("table.npy");
    python(trial, "write", text, block, rows, COLUMNS, decimals).run();
    return new Conversion(trial, text, result, python(trial, "check", block, result, rows));
  }

  private static ProcessSpec python(Trial trial, Object... words) {
    return trial.checkout().python("convert.py", words);
  }
}
