package io.evenkeel.bench.balance;

import io.evenkeel.bench.Application;
import io.evenkeel.bench.Measurements;
import io.evenkeel.bench.ProcessSpec;
import io.evenkeel.bench.Report;
import io.evenkeel.bench.SandboxCluster;
import io.evenkeel.bench.Target;
import io.evenkeel.bench.Trial;
import io.evenkeel.bench.multiply.RandomMatrices;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * The four experiments of Sun, Xie, Yang and Lu on a matrix product: time, speed-up and efficiency
 * against the number of workers, and entropy over time. As many workers as the machine has cores
 * run live on YARN. The lines are simulated, at the speed that one live worker showed.
 */
final class PaperExperiments {
  private static final List<Integer> WORKER_COUNTS = List.of(1, 2, 3, 4, 6, 8, 10, 12, 14, 16);
  private static final int WORKERS_OVER_TIME = 8;

  private record Panels(Chart time, Chart speedUp, Chart efficiency) {
    static Panels titled() {
      return new Panels(
          new Chart("Time, seconds", "Workers"),
          new Chart("Speed-up over the serial program", "Workers"),
          new Chart("Efficiency, counting the master", "Workers"));
    }

    List<Chart> all() {
      return List.of(time, speedUp, efficiency);
    }
  }

  private final Report report;
  private final RandomMatrices operands;
  private final int repeats;

  PaperExperiments(Trial trial, RandomMatrices operands, int repeats) {
    this.repeats = repeats;

    this.report = trial.report();
    this.operands = operands;
  }

  void run(SandboxCluster sandbox, Path charts) throws IOException {
    Measurements serial = Measurements.seconds("NumPy on one thread");
    ProcessSpec numpy =
        operands
            .python("files", operands.a(), operands.b(), operands.c())
            .with("OPENBLAS_NUM_THREADS", 1);
    for (int i = 0; i < repeats; i++) {
      report.record(serial, numpy.time().jobSeconds());
      operands.checkAndDeleteProduct();
    }
    Panels equal = Panels.titled();
    SimulatedProduct product = new SimulatedProduct(operands.a(), runLive(sandbox, serial, equal));
    simulate(product, "Equal workers", worker -> 1.0, serial.median(), equal);
    Chart.write(
        charts.resolve("paper-equal.svg"),
        "Equal workers. Lines are simulated; rings ran live.",
        equal.all());

    IntFunction<Double> uneven = worker -> worker % 4 == 1 ? 0.5 : 1.0;
    Panels unequal = Panels.titled();
    simulate(product, "Every fourth at half speed", uneven, serial.median(), unequal);
    Chart.write(
        charts.resolve("paper-unequal.svg"),
        "Every fourth worker at half speed. Simulated.",
        unequal.all());

    List<Chart> overTime =
        List.of(
            entropyOverTime(product, "equal workers", worker -> 1.0),
            entropyOverTime(product, "two at half speed", uneven));
    Chart.write(
        charts.resolve("paper-entropy.svg"), "Simulated. The most is ln 8 = 2.08.", overTime);
  }

  /** Returns the time of the default policy on one worker. */
  private double runLive(SandboxCluster sandbox, Measurements serial, Panels panels)
      throws IOException {
    double alone = 0;
    int cores = Runtime.getRuntime().availableProcessors();
    for (int workers : WORKER_COUNTS.stream().filter(count -> count <= cores).toList()) {
      try (Application application = sandbox.start(workers)) {
        // The first job also pays for compiling and for fresh memory.
        operands.multiplyIn(application);
        // With one worker there is nothing to balance.
        List<String> policies = workers == 1 ? List.of("entropy") : BalanceBenchmark.POLICIES;
        for (Map.Entry<String, Measurements> result :
            takeTurns(application, policies, workers).entrySet()) {
          String policy = result.getKey();
          Measurements figure = result.getValue();
          double seconds = figure.median();
          report.compare(figure, serial, Target.SPEED);
          panels.time().addLive(policy, workers, seconds);
          panels.speedUp().addLive(policy, workers, serial.median() / seconds);
          panels.efficiency().addLive(policy, workers, serial.median() / seconds / (workers + 1));
          alone = workers == 1 ? seconds : alone;
        }
      }
    }
    return alone;
  }

  /** In turns, so that the machine's moods and the JVMs' warming up favour no policy. */
  private Map<String, Measurements> takeTurns(
      Application application, List<String> policies, int workers) throws IOException {
    Map<String, Measurements> figures = new LinkedHashMap<>();
    for (int i = 0; i < repeats; i++) {
      for (String policy : policies) {
        report.record(
            figures.computeIfAbsent(
                policy, name -> Measurements.seconds("`" + name + "`, live on " + workers)),
            operands.multiplyIn(application, "--policy", policy).jobSeconds());
      }
    }
    return figures;
  }

  private void simulate(
      SimulatedProduct product,
      String title,
      IntFunction<Double> speed,
      double serial,
      Panels panels) {
    report.note("\n" + title + ", simulated seconds on " + WORKER_COUNTS + " workers:");
    for (String policy : BalanceBenchmark.POLICIES) {
      StringJoiner times = new StringJoiner(", ", policy + ": ", "");
      for (int workers : WORKER_COUNTS) {
        double seconds =
            product.run(policy, IntStream.range(0, workers).mapToObj(speed).toList()).seconds();
        panels.time().add(policy, workers, seconds);
        panels.speedUp().add(policy, workers, serial / seconds);
        panels.efficiency().add(policy, workers, serial / seconds / (workers + 1));
        times.add(String.format(Locale.ROOT, "%.2f", seconds));
      }
      report.note(times.toString());
    }
  }

  private static Chart entropyOverTime(
      SimulatedProduct product, String title, IntFunction<Double> speed) {
    Chart chart = new Chart("Entropy H, " + WORKERS_OVER_TIME + " workers: " + title, "Seconds");
    for (String policy : BalanceBenchmark.POLICIES) {
      product
          .run(policy, IntStream.range(0, WORKERS_OVER_TIME).mapToObj(speed).toList())
          .entropy()
          .forEach(point -> chart.add(policy, point.x(), point.y()));
    }
    return chart;
  }
}
