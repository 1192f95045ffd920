package io.evenkeel.bench.multiply;

import io.evenkeel.bench.Application;
import io.evenkeel.bench.BenchOptions;
import io.evenkeel.bench.Benchmark;
import io.evenkeel.bench.FinishedProcess;
import io.evenkeel.bench.Measurements;
import io.evenkeel.bench.PeakMemory;
import io.evenkeel.bench.ProcessSpec;
import io.evenkeel.bench.Report;
import io.evenkeel.bench.SandboxCluster;
import io.evenkeel.bench.Target;
import io.evenkeel.bench.Trial;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import org.apache.commons.cli.Option;

/** Square float64 matrices on two one-core workers, against OpenBLAS and NumPy on two threads. */
public final class MultiplyBenchmark implements Benchmark {
  static final int WORKERS = 2;

  private static final int SMALL_CONTAINER_MIB = 1024;
  private static final Option SIZE =
      BenchOptions.option("size", 8192, "Rows and columns of A and B.");
  private static final Option REPEATS =
      BenchOptions.option("repeats", 3, "Runs of each contestant in standing and local.");

  @Override
  public String name() {
    return "multiply";
  }

  @Override
  public List<String> rows() {
    return List.of("local", "standing", "memory");
  }

  @Override
  public List<Option> options() {
    return List.of(SIZE, REPEATS);
  }

  @Override
  public void run(Trial trial) throws IOException {
    BenchOptions choices = trial.choices();
    try (RandomMatrices operands = new RandomMatrices(trial, choices.number(SIZE))) {
      if (choices.wants("local")) {
        local(trial, operands);
      }
      if (choices.wants("standing", "memory")) {
        try (SandboxCluster sandbox = SandboxCluster.up(trial, "--nodes", WORKERS)) {
          operands.upload(sandbox);
          if (choices.wants("standing")) {
            standing(trial, sandbox, operands);
          }
          if (choices.wants("memory")) {
            memory(trial, sandbox, operands);
          }
        }
      }
    }
  }

  private static void local(Trial trial, RandomMatrices operands) throws IOException {
    Report report = trial.report();
    Measurements job = Measurements.seconds("`--local`, job");
    Measurements whole = Measurements.seconds("`--local`, whole command");
    Measurements peerJob = Measurements.seconds("NumPy's load, multiply and save");
    Measurements peerWhole = Measurements.seconds("The same, whole command");
    List<Long> migrations = new ArrayList<>();
    ProcessSpec multiply =
        trial
            .checkout()
            .evenkeel("multiply", operands.a(), operands.b(), operands.c(), "--local", "--json")
            .and("--workers", WORKERS, "--worker-cores", 1);
    for (int i = 0; i < trial.choices().number(REPEATS); i++) {
      FinishedProcess peer =
          operands.python("files", operands.a(), operands.b(), operands.c()).time();
      operands.checkAndDeleteProduct();
      report.record(peerJob, peer.jobSeconds());
      report.record(peerWhole, peer.seconds());

      FinishedProcess ours = multiply.time();
      operands.checkAndDeleteProduct();
      report.record(job, ours.jobSeconds());
      report.record(whole, ours.seconds());
      migrations.add(ours.json().required("migrations").asLong());
    }
    report.compare(job, peerJob, Target.costAtMost(1.15));
    report.compare(whole, peerWhole, Target.costAtMost(1.15));
    report.note("Migrations with --local: " + migrations + ".");
  }

  private static void standing(Trial trial, SandboxCluster sandbox, RandomMatrices operands)
      throws IOException {
    Report report = trial.report();
    Measurements first = Measurements.seconds("Standing application, its first job");
    Measurements job = Measurements.seconds("Standing application, later jobs");
    Measurements numpys = Measurements.seconds("NumPy's OpenBLAS in memory");
    Measurements bundled = Measurements.seconds("The bundled OpenBLAS in memory");
    Path jar = trial.checkout().classes();
    Set<String> kernels = new TreeSet<>();
    List<Long> migrations = new ArrayList<>();
    try (Application application = sandbox.start(WORKERS, "--worker-cores", 1)) {
      report.record(first, operands.multiplyIn(application).jobSeconds());
      for (int i = 0; i < trial.choices().number(REPEATS); i++) {
        FinishedProcess ofNumpy = operands.python("numpy-blas", operands.a(), operands.b()).time();
        report.record(numpys, ofNumpy.jobSeconds());
        FinishedProcess ofJar =
            operands.python("bundled-blas", jar, operands.a(), operands.b()).time();
        report.record(bundled, ofJar.jobSeconds());
        FinishedProcess ours = operands.multiplyIn(application);
        report.record(job, ours.jobSeconds());

        kernels.add("NumPy's: " + ofNumpy.json().required("name").asText());
        kernels.add("bundled: " + ofJar.json().required("name").asText());
        ours.json().findValuesAsText("kernel").forEach(name -> kernels.add("workers': " + name));
        migrations.add(ours.json().required("migrations").asLong());
      }
    }
    boolean numpysIsFaster = numpys.median() < bundled.median();
    Measurements faster = numpysIsFaster ? numpys : bundled;
    report.compare(job, faster, Target.speedAtLeast(0.65));
    report.compare(job, numpysIsFaster ? bundled : numpys, Target.SPEED);
    report.compare(first, faster, Target.SPEED);
    report.note("Kernels: " + String.join("; ", kernels) + ".");
    report.note("Migrations in the standing application: " + migrations + ".");
  }

  private static void memory(Trial trial, SandboxCluster sandbox, RandomMatrices operands)
      throws IOException {
    Measurements peak = peakInSmallContainers(trial, sandbox, operands);
    Measurements limit = new Measurements("The container", "MiB").add(SMALL_CONTAINER_MIB);
    trial.report().compare(peak, limit, Target.costAtMost(1));
    try (RandomMatrices larger = new RandomMatrices(trial, 2 * operands.size())) {
      larger.upload(sandbox);
      trial
          .report()
          .compare(peakInSmallContainers(trial, sandbox, larger), peak, Target.costAtMost(1.1));
    }
  }

  private static Measurements peakInSmallContainers(
      Trial trial, SandboxCluster sandbox, RandomMatrices operands) throws IOException {
    Measurements peak = new Measurements("A worker's peak memory, size " + operands.size(), "MiB");
    try (Application application =
        sandbox.start(WORKERS, "--worker-cores", 1, "--worker-memory", SMALL_CONTAINER_MIB + "m")) {
      List<ProcessHandle> workers = sandbox.workers();
      if (workers.size() != WORKERS) {
        throw new IOException("Found " + workers.size() + " workers' JVMs, not " + WORKERS + ".");
      }
      double seconds = operands.multiplyIn(application).jobSeconds();
      double most = 0;
      for (ProcessHandle worker : workers) {
        // Throws if YARN killed the worker.
        most = Math.max(most, PeakMemory.mebibytes(worker));
      }
      trial.report().record(peak, most);
      trial
          .report()
          .note(
              String.format(
                  Locale.ROOT,
                  "Size %d took %.1f s in 1 GiB containers.",
                  operands.size(),
                  seconds));
    }
    return peak;
  }
}
