package io.evenkeel.bench.balance;

import static java.util.Objects.requireNonNull;

import com.sun.management.OperatingSystemMXBean;
import io.evenkeel.appmaster.history.JobDetails;
import io.evenkeel.bench.MasterConnection;
import io.evenkeel.bench.Measurements;
import io.evenkeel.bench.Report;
import io.evenkeel.bench.SandboxCluster;
import io.evenkeel.bench.Target;
import io.evenkeel.bench.Trial;
import io.evenkeel.common.protocol.Failure;
import io.evenkeel.common.settings.Settings;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.BrokenBarrierException;
import java.util.concurrent.CompletionService;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/**
 * The four experiments of Sun, Xie, Yang and Lu on a matrix product, in real containers: time,
 * speed-up and efficiency against the number of workers, and entropy over time. Each worker is held
 * to a small share of a core, so that the machine's cores are not the limit. That also leaves room
 * for several applications at once, without which the small ones would take half an hour.
 */
final class PaperExperiments {
  private static final List<String> POLICIES = List.of("entropy", "paper", "count");
  private static final int WORKERS_OVER_TIME = 8;
  private static final double EFFICIENCY_TARGET = 0.9;

  private enum Speeds {
    EQUAL("equal workers", "paper-equal.svg", 1),
    UNEQUAL("one at half speed", "paper-unequal.svg", 2);

    final String title;
    final String chart;
    final double slowdown;

    Speeds(String title, String chart, double slowdown) {
      this.title = title;
      this.chart = chart;
      this.slowdown = slowdown;
    }

    /** In workers of full speed. */
    double capacity(int workers) {
      return workers - 1 + 1 / slowdown;
    }
  }

  private record Case(int workers, Speeds speeds, String policy) {
    String name() {
      return "`%s` on %d, %s".formatted(policy, workers, speeds.title);
    }
  }

  /** With one worker there is nothing to balance. */
  private static final Case ALONE = new Case(1, Speeds.EQUAL, "entropy");

  /** What one application runs. */
  private record Series(int workers, List<Speeds> speeds, List<String> policies) {
    static Series alone() {
      return new Series(1, List.of(ALONE.speeds()), List.of(ALONE.policy()));
    }
  }

  private static final int MAX_WORKERS = 16;
  private static final int WARM_UP_JOBS = 3;

  /** For each worker. */
  private static final int WARM_UP_ROWS = 1024;

  private final Trial trial;
  private final Report report;
  private final int rows;
  private final int corePercent;
  private final int repeats;
  private final Map<Case, List<JobDetails>> runs = new HashMap<>();

  PaperExperiments(Trial trial, int rows, int corePercent, int repeats) {
    this.trial = trial;
    this.report = trial.report();
    this.rows = rows;
    this.corePercent = corePercent;
    this.repeats = repeats;
  }

  void run(Path charts) throws IOException {
    try (SandboxCluster sandbox = SandboxCluster.up(trial, "--nodes", 1, "--node-memory", "32g")) {
      TallProduct product = new TallProduct(sandbox, rows);
      for (List<Series> round : rounds()) {
        measure(sandbox, product, round);
      }
      report.note("%s, with each worker at %d%% of a core.".formatted(product, corePercent));
    }
    for (Speeds speeds : Speeds.values()) {
      Chart.write(charts.resolve(speeds.chart), "Live, " + speeds.title + ".", scaling(speeds));
      report.compare(
          seconds(new Case(MAX_WORKERS, speeds, "entropy")),
          Measurements.seconds("One worker's time, shared perfectly")
              .add(seconds(ALONE).median() / speeds.capacity(MAX_WORKERS)),
          Target.speedAtLeast(EFFICIENCY_TARGET));
    }
    Chart.write(
        charts.resolve("paper-entropy.svg"),
        "Live. The most is ln 8 = 2.08.",
        Stream.of(Speeds.values()).map(this::entropyOverTime).toList());
    tabulate();
  }

  /**
   * The series of a round run side by side, and take about equally long. A busier machine makes all
   * workers slower, so one worker is timed beside the sixteen that are judged by it.
   */
  private List<List<Series>> rounds() {
    List<Speeds> both = List.of(Speeds.values());
    List<Series> first = new ArrayList<>(Collections.nCopies(repeats, Series.alone()));
    first.add(new Series(MAX_WORKERS, both, POLICIES));
    List<Series> second = new ArrayList<>(List.of(new Series(8, both, POLICIES)));
    both.forEach(speeds -> second.add(new Series(4, List.of(speeds), POLICIES)));
    POLICIES.forEach(policy -> second.add(new Series(2, both, List.of(policy))));
    return List.of(first, second);
  }

  private void measure(SandboxCluster sandbox, TallProduct product, List<Series> round)
      throws IOException {
    ExecutorService threads = Executors.newCachedThreadPool();
    CompletionService<Series> ended = new ExecutorCompletionService<>(threads);
    // Each reading covers the time since the last, so the second covers the timed jobs.
    var machine = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    AtomicLong busyPercent = new AtomicLong();
    CyclicBarrier together =
        new CyclicBarrier(
            round.size(), () -> busyPercent.set(Math.round(100 * machine.getCpuLoad())));
    try {
      for (Series series : round) {
        var unused =
            ended.submit(
                () -> {
                  measure(sandbox, product, series, together);
                  return series;
                });
      }
      for (int left = round.size(); left > 0; left--) {
        ended.take().get();
      }
      report.note(
          String.format(
              Locale.ROOT,
              "While %s workers were timed, the machine's cores were %d%% busy.",
              round.stream().map(Series::workers).distinct().toList(),
              busyPercent.get()));
    } catch (ExecutionException e) {
      throw new IOException(Failure.of(e).message(), e);
    } catch (InterruptedException e) {
      throw new InterruptedIOException("Interrupted.");
    } finally {
      threads.shutdownNow();
    }
  }

  private void measure(
      SandboxCluster sandbox, TallProduct product, Series series, CyclicBarrier together)
      throws IOException, InterruptedException, BrokenBarrierException {
    String pace = "-D" + Settings.CORE_PERCENT.key() + "=" + corePercent;
    try (MasterConnection master =
        MasterConnection.start(sandbox, series.workers(), "--worker-memory", "1g", pace)) {
      master.scale(series.workers());
      // The first jobs pay for compiling. Every worker gets the same practice, in any application.
      for (int i = 0; i < WARM_UP_JOBS; i++) {
        product.multiplyFirstRows(master, Math.min(rows, WARM_UP_ROWS * series.workers()));
      }
      // No job is timed while another application's JVMs are starting, compiling or ending.
      together.await();
      // In turns, so that a drift in the machine's speed favours no policy.
      for (int i = 0; i < (series.workers() == 1 ? 1 : repeats); i++) {
        for (Speeds speeds : series.speeds()) {
          for (String policy : series.policies()) {
            record(
                new Case(series.workers(), speeds, policy),
                product.multiply(master, policy, speeds.slowdown));
          }
        }
      }
      together.await();
    }
  }

  private synchronized void record(Case measured, JobDetails job) {
    runs.computeIfAbsent(measured, key -> new ArrayList<>()).add(job);
    report.progress(
        String.format(Locale.ROOT, "  %s: %.2f", measured.name(), job.status().seconds()));
  }

  private List<Chart> scaling(Speeds speeds) {
    Chart time = new Chart("Time, seconds", "Workers");
    Chart speedUp = new Chart("Speed-up over one worker", "Workers");
    Chart efficiency = new Chart("Efficiency: speed-up over capacity", "Workers");
    for (String policy : POLICIES) {
      for (Case each : cases(speeds, policy)) {
        time.add(policy, each.workers(), seconds(each).median());
        speedUp.add(policy, each.workers(), speedUp(each));
        efficiency.add(policy, each.workers(), efficiency(each));
        Stream.of(time, speedUp, efficiency)
            .forEach(chart -> chart.tick(each.workers(), Integer.toString(each.workers())));
      }
    }
    return List.of(time, speedUp, efficiency);
  }

  /** Of each policy's run of the median time. */
  private Chart entropyOverTime(Speeds speeds) {
    Chart chart =
        new Chart("Entropy H, " + WORKERS_OVER_TIME + " workers: " + speeds.title, "Seconds");
    for (String policy : POLICIES) {
      runsOf(new Case(WORKERS_OVER_TIME, speeds, policy)).stream()
          .sorted(Comparator.comparingDouble(run -> run.status().seconds()))
          .toList()
          .get(repeats / 2)
          .history()
          .samples()
          .stream()
          // Once nothing is left, the loads count as even again.
          .filter(sample -> sample.efficiency() < 1 || sample.at() < 1)
          .forEach(sample -> chart.add(policy, sample.at(), sample.entropy()));
    }
    return chart;
  }

  private void tabulate() {
    report.note("One worker took " + seconds(ALONE).text() + ". Times and efficiencies:\n");
    report.note("| Speeds | Workers | `" + String.join("` | `", POLICIES) + "` |");
    report.note("|---|---|" + "---|".repeat(POLICIES.size()));
    for (Speeds speeds : Speeds.values()) {
      for (int workers : workerCounts()) {
        StringJoiner row =
            new StringJoiner(" | ", "| ", " |").add(speeds.title).add(Integer.toString(workers));
        for (String policy : POLICIES) {
          Case each = new Case(workers, speeds, policy);
          row.add(String.format(Locale.ROOT, "%s, %.2f", seconds(each).text(), efficiency(each)));
        }
        report.note(row.toString());
      }
    }
    report.note("");
  }

  /** In ascending order, and without the one worker that all are compared with. */
  private List<Integer> workerCounts() {
    return runs.keySet().stream()
        .map(Case::workers)
        .filter(count -> count > 1)
        .distinct()
        .sorted()
        .toList();
  }

  private List<Case> cases(Speeds speeds, String policy) {
    return Stream.concat(
            Stream.of(ALONE), workerCounts().stream().map(count -> new Case(count, speeds, policy)))
        .toList();
  }

  private double speedUp(Case measured) {
    return seconds(ALONE).median() / seconds(measured).median();
  }

  private double efficiency(Case measured) {
    return speedUp(measured) / measured.speeds().capacity(measured.workers());
  }

  private Measurements seconds(Case measured) {
    Measurements seconds = Measurements.seconds(measured.name());
    runsOf(measured).forEach(run -> seconds.add(run.status().seconds()));
    return seconds;
  }

  private List<JobDetails> runsOf(Case measured) {
    return requireNonNull(runs.get(measured));
  }
}
