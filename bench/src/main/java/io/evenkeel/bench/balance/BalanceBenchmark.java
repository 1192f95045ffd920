package io.evenkeel.bench.balance;

import com.fasterxml.jackson.databind.JsonNode;
import io.evenkeel.bench.BenchOptions;
import io.evenkeel.bench.Benchmark;
import io.evenkeel.bench.FinishedProcess;
import io.evenkeel.bench.Measurements;
import io.evenkeel.bench.SandboxCluster;
import io.evenkeel.bench.Target;
import io.evenkeel.bench.Trial;
import io.evenkeel.bench.multiply.RandomMatrices;
import io.evenkeel.common.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.commons.cli.Option;

/** The balancer against the paper's rule and the baselines, simulated and live. */
public final class BalanceBenchmark implements Benchmark {
  static final List<String> POLICIES = List.of("entropy", "paper", "count", "pull", "round-robin");
  static final double DEFAULT_THRESHOLD =
      Double.parseDouble(Settings.ENTROPY_THRESHOLD.defaultText());

  private static final int TASKS_PER_WORKER = 1000;
  private static final Option SIZE =
      BenchOptions.option("size", 8192, "Rows and columns of A and B.");
  private static final Option REPEATS =
      BenchOptions.option("repeats", 3, "Runs of each live contestant.");
  private static final Option PAPER_ROWS =
      BenchOptions.option("paper-rows", 32_768, "Rows of A in the paper's experiments.");
  private static final Option CORE_PERCENT =
      BenchOptions.option("core-percent", 4, "Each worker's share of a core in those.");
  private static final Option TRACES =
      BenchOptions.text(
          "traces", "DIR", "Traces listed in DIR/traces.tsv. Default: one made from a seed.");

  @Override
  public String name() {
    return "balance";
  }

  @Override
  public List<String> rows() {
    return List.of("traces", "rerun", "threshold", "scale", "paper", "slowed", "sleeps");
  }

  @Override
  public List<Option> options() {
    return List.of(SIZE, REPEATS, PAPER_ROWS, CORE_PERCENT, TRACES);
  }

  @Override
  public void run(Trial trial) throws IOException {

    BenchOptions choices = trial.choices();
    Optional<Path> directory = choices.path(TRACES);
    List<Trace> traces =
        directory.isPresent() ? Trace.in(directory.get()) : List.of(Trace.logNormal(600, 20));
    Path charts = trial.checkout().root().resolve("docs/charts");
    if (choices.wants("traces")) {
      new TraceStudy(traces, trial.report()).comparePolicies();
    }
    if (choices.wants("rerun")) {
      new TraceStudy(traces, trial.report()).compareRuns();
    }
    if (choices.wants("threshold")) {
      new TraceStudy(traces, trial.report()).sweepThreshold(charts.resolve("threshold.svg"));
    }
    if (choices.wants("scale")) {
      Measurements tenth = simulateAtScale(trial, 100);
      trial.report().compare(simulateAtScale(trial, 1000), tenth, Target.COST);
    }
    if (choices.wants("paper")) {
      new PaperExperiments(
              trial,
              choices.number(PAPER_ROWS),
              choices.number(CORE_PERCENT),
              choices.number(REPEATS))
          .run(charts);
    }
    if (choices.wants("slowed", "sleeps")) {
      try (SandboxCluster sandbox = SandboxCluster.up(trial, "--nodes", 2)) {
        runLive(
            trial,
            sandbox,
            traces.stream()
                .filter(trace -> trace.name().equals("raxml"))
                .findFirst()
                .orElse(traces.get(0)));
      }
    }
  }

  private static void runLive(Trial trial, SandboxCluster sandbox, Trace trace) throws IOException {
    BenchOptions choices = trial.choices();
    if (choices.wants("slowed")) {
      try (RandomMatrices operands = new RandomMatrices(trial, choices.number(SIZE))) {
        operands.upload(sandbox);
        SlowedWorker.run(trial, sandbox, operands, choices.number(REPEATS));
      }
    }

    if (choices.wants("sleeps")) {
      new LiveCommands(trial, sandbox, choices.number(REPEATS)).sleeps(trace);
    }
  }

  /**
   * Returns the real time for each task. One worker in fifty is slow, so that there is work to
   * move.
   */
  private static Measurements simulateAtScale(Trial trial, int workers) throws IOException {
    int tasks = TASKS_PER_WORKER * workers;
    Path costs = trial.scratch().resolve("costs-" + tasks + ".txt");
    Files.write(
        costs, Trace.logNormal(tasks, workers).durations().stream().map(String::valueOf).toList());
    FinishedProcess run =
        trial
            .checkout()
            .evenkeel(
                "simulate",
                "--tasks",
                costs,
                "--workers",
                workers,
                "--slow-workers",
                workers / 50,
                "--json")
            .time();
    JsonNode json = run.json();
    trial
        .report()
        .note(
            String.format(
                Locale.ROOT,
                "%d tasks on %d workers: %.0f a second; longest step %.0f ms, or %.0f ms less"
                    + " garbage collection; %.4f times the lower bound.",
                tasks,
                workers,
                tasks / run.jobSeconds(),
                1000 * json.required("longestStepSeconds").asDouble(),
                1000 * json.required("longestPlanningSeconds").asDouble(),
                json.required("makespan").asDouble() / json.required("lowerBound").asDouble()));
    return new Measurements("A task among " + tasks + ", simulated", "µs")
        .add(1e6 * run.jobSeconds() / tasks);
  }
}
