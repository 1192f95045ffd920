package io.evenkeel.bench.products;

import io.evenkeel.bench.BenchOptions;
import io.evenkeel.bench.Benchmark;
import io.evenkeel.bench.Measurements;
import io.evenkeel.bench.ProcessSpec;
import io.evenkeel.bench.Scratch;
import io.evenkeel.bench.Target;
import io.evenkeel.bench.Trial;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.cli.Option;

/** Gram and sparse products on two local workers, against NumPy and SciPy. */
public final class ProductsBenchmark implements Benchmark {
  private static final int WORKERS = 2;
  private static final Option REPEATS =
      BenchOptions.option("repeats", 3, "Runs of each contestant.");

  @Override
  public String name() {
    return "products";
  }

  @Override
  public List<String> rows() {
    return List.of("gram", "sparse", "graph");
  }

  @Override
  public List<Option> options() {
    return List.of(REPEATS);
  }

  @Override
  public void run(Trial trial) throws IOException {
    for (String row : rows()) {
      if (trial.choices().wants(row)) {
        try (Scratch files = trial.scratch().child()) {
          Race race = new Race(trial, files, trial.choices().number(REPEATS));
          switch (row) {
            case "gram" -> race.gram();
            case "sparse" -> race.sparse();
            default -> race.graph();
          }
        }
      }
    }
  }

  private record Race(Trial trial, Scratch files, int repeats) {
    void gram() throws IOException {
      Path a = normal("a.npy", 500_000, 1024, "float64");
      Path c = files.resolve("c.npy");
      Measurements job = Measurements.seconds("AᵀA, job");
      Measurements numpy = Measurements.seconds("NumPy's load and `a.T @ a`");
      for (int i = 0; i < repeats; i++) {
        record(numpy, python("gram", a));
        record(job, multiply(a, a, c, "--transpose-a"));
        python("check-gram", a, c).run();
        Files.delete(c);
      }
      trial.report().compare(job, numpy, Target.costAtMost(1.5));
    }

    void sparse() throws IOException {
      int side = 1_000_000;
      Path stem = files.resolve("a");
      python("power-law", stem, side, 20_000_000).run();
      Path b = normal("b.npy", side, 64, "float64");
      Path c = files.resolve("c.npy");
      Path page = files.resolve("report.html");
      Measurements product = Measurements.seconds("Sparse × dense, with reading B and writing C");
      Measurements job = Measurements.seconds("The same from `.mtx`, job");
      Measurements scipy = Measurements.seconds("SciPy in memory");
      Measurements scipyFiles = Measurements.seconds("SciPy from and to files");
      for (int i = 0; i < repeats; i++) {
        record(scipy, python("sparse", stem, b));
        record(scipyFiles, python("sparse-files", stem, b, c));
        python("check-sparse", stem, b, c).run();
        Files.delete(c);
        record(job, multiply(files.resolve("a.mtx"), b, c, "--report", page));
        record(product, python("product-step", page));
        python("check-sparse", stem, b, c).run();
        Files.delete(c);
        Files.delete(page);
      }
      trial.report().compare(product, scipy, Target.speedAtLeast(1));
      trial.report().compare(job, scipyFiles, Target.SPEED);
    }

    void graph() throws IOException {
      Path stem = files.resolve("a");
      python("graph", stem, 200_000, 2_000_000).run();
      Path a = files.resolve("a.mtx");
      Path c = files.resolve("c.mtx");
      Path page = files.resolve("report.html");
      Measurements scipy = Measurements.seconds("SciPy's `a @ a` in memory");
      Measurements scipyFiles = Measurements.seconds("SciPy from and to `.mtx`");
      List<Measurements> products =
          List.of(
              Measurements.seconds(
                  "Squaring a power-law graph on one core, with reading A and storing C"),
              Measurements.seconds("The same on two cores"));
      List<Measurements> jobs =
          List.of(
              Measurements.seconds("From and to `.mtx` on one core, job"),
              Measurements.seconds("From and to `.mtx` on two cores, job"));
      for (int i = 0; i < repeats; i++) {
        record(scipy, python("square", stem));
        record(scipyFiles, python("square-files", stem, c));
        python("check-square", stem, c).run();
        Files.delete(c);
        for (int workers = 1; workers <= WORKERS; workers++) {
          record(jobs.get(workers - 1), multiplyOn(workers, a, a, c, "--report", page));
          record(products.get(workers - 1), python("product-tasks", page));
          python("check-square", stem, c).run();
          Files.delete(c);
          Files.delete(page);
        }
      }
      trial.report().compare(products.get(0), scipy, Target.speedAtLeast(1));
      trial.report().compare(products.get(1), scipy, Target.speedAtLeast(1.7));
      trial.report().compare(jobs.get(0), scipyFiles, Target.SPEED);
      trial.report().compare(jobs.get(1), scipyFiles, Target.SPEED);
    }

    private void record(Measurements figure, ProcessSpec contestant) throws IOException {
      trial.report().record(figure, contestant.time().jobSeconds());
    }

    private Path normal(String name, int rows, int columns, String type) throws IOException {
      python("normal", files.resolve(name), rows, columns, type, rows).run();
      return files.resolve(name);
    }

    private ProcessSpec multiply(Object... words) {
      return multiplyOn(WORKERS, words);
    }

    private ProcessSpec multiplyOn(int workers, Object... words) {
      return trial
          .checkout()
          .evenkeel("multiply", "--local", "--json", "--workers", workers)
          .and(words);
    }

    private ProcessSpec python(Object... words) {
      return trial.checkout().python("products.py", words).with("OPENBLAS_NUM_THREADS", WORKERS);
    }
  }
}
