package io.evenkeel.bench.balance;

import com.fasterxml.jackson.databind.JsonNode;
import io.evenkeel.bench.Application;
import io.evenkeel.bench.FinishedProcess;
import io.evenkeel.bench.Measurements;
import io.evenkeel.bench.ProcessSpec;
import io.evenkeel.bench.Report;
import io.evenkeel.bench.RunningProcess;
import io.evenkeel.bench.SandboxCluster;
import io.evenkeel.bench.Target;
import io.evenkeel.bench.Trial;
import io.evenkeel.bench.multiply.RandomMatrices;
import java.io.IOException;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;

/**
 * A live multiply on two workers, one of which loses three quarters of its time to a busy
 * neighbour, from the start or part-way through.
 */
final class SlowedWorker {
  private static final List<Double> SLOWED_AT = List.of(0.0, 0.3);
  private static final double SLOWED_SPEED = 0.25;
  private static final double CAPACITY_LEFT = (1 + SLOWED_SPEED) / 2;

  /** The second run still shares the cores with the JVMs' compilers and archives of classes. */
  private static final int WARM_UP_RUNS = 2;

  /** The runs in which the worker was slowed after this share of an undisturbed run's time. */
  private record Runs(
      double slowedAt, Measurements seconds, Measurements share, Measurements discarded) {
    static Runs slowedAt(double slowedAt) {
      String name = String.format(Locale.ROOT, "Slowed to a quarter after %.0f%%", 100 * slowedAt);
      return new Runs(
          slowedAt,
          Measurements.seconds(name),
          new Measurements(name + ": its share of C", "%"),
          new Measurements(name + ": discarded", "%"));
    }

    /** The slowed worker is the one that wrote less of the result. */
    void record(Report report, FinishedProcess job) throws IOException {
      DoubleSummaryStatistics written =
          job.json().required("workers").findValues("bytesWritten").stream()
              .mapToDouble(JsonNode::asDouble)
              .summaryStatistics();
      report.record(seconds, job.jobSeconds());
      report.record(share, 100 * written.getMin() / written.getSum());
      report.record(discarded, job.json().required("discardedPerMille").asDouble() / 10);
    }

    void compare(Report report, double undisturbedSeconds) {
      double slowedFor = (1 - slowedAt) / CAPACITY_LEFT;
      report.compare(
          seconds,
          Measurements.seconds("The ideal for the capacity left")
              .add(undisturbedSeconds * (slowedAt + slowedFor)),
          Target.costAtMost(1.05));
      report.compare(
          share,
          new Measurements("What its speed earns", "%")
              .add(100 * (slowedAt + SLOWED_SPEED * slowedFor) / 2),
          Target.amountAtLeast(0.8));
      report.compare(discarded, new Measurements("The limit", "%").add(3), Target.costAtMost(1));
    }
  }

  private SlowedWorker() {}

  /**
   * The ideal rests on the median of undisturbed runs, of which one comes before and one after each
   * round of slowed runs, so that neither one slow run nor a drift in the machine's speed sets it.
   */
  static void run(Trial trial, SandboxCluster sandbox, RandomMatrices operands, int repeats)
      throws IOException {
    Report report = trial.report();
    Measurements undisturbed = Measurements.seconds("Undisturbed");
    List<Runs> cases = SLOWED_AT.stream().map(Runs::slowedAt).toList();
    try (Application application = sandbox.start(2)) {
      long victim = sandbox.workers().get(0).pid();
      for (int i = 0; i < WARM_UP_RUNS; i++) {
        operands.multiplyIn(application);
      }
      report.record(undisturbed, operands.multiplyIn(application).jobSeconds());
      for (int i = 0; i < repeats; i++) {
        for (Runs runs : cases) {
          double delay = runs.slowedAt() * undisturbed.median();
          runs.record(report, multiplySlowed(trial, application, operands, victim, delay));
        }
        report.record(undisturbed, operands.multiplyIn(application).jobSeconds());
      }
    }
    cases.forEach(runs -> runs.compare(report, undisturbed.median()));
    report.note("Undisturbed, the two workers took " + undisturbed.text() + ".");
  }

  private static FinishedProcess multiplySlowed(
      Trial trial,
      Application application,
      RandomMatrices operands,
      long victim,
      double delaySeconds)
      throws IOException {
    try (RunningProcess neighbour =
        trial
            .checkout()
            .python("neighbour.py", victim, delaySeconds, SLOWED_SPEED)
            .with("OPENBLAS_NUM_THREADS", 1)
            .start()) {
      return operands.multiplyIn(application);
    } finally {
      ProcessSpec.of("bash", "-c", "kill -CONT " + victim).runToTheEnd();
    }
  }
}
