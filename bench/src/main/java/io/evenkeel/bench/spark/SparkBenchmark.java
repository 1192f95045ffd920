package io.evenkeel.bench.spark;

import io.evenkeel.bench.BenchOptions;
import io.evenkeel.bench.Benchmark;
import io.evenkeel.bench.SandboxCluster;
import io.evenkeel.bench.Target;
import io.evenkeel.bench.Trial;
import io.evenkeel.bench.multiply.RandomMatrices;
import java.io.IOException;
import java.util.List;
import org.apache.commons.cli.Option;

/** Large and tiny jobs on two one-core workers, against Spark, OpenBLAS and {@code hdfs dfs}. */
public final class SparkBenchmark implements Benchmark {
  static final int WORKERS = 2;

  private static final int TINY_SIZE = 64;
  private static final Option SIZE =
      BenchOptions.option("size", 8192, "Rows and columns in large. In huge they are twice that.");
  private static final Option BLOCKS =
      BenchOptions.option("blocks", 2, "Spark's blocks along a side. It must divide the size.");
  private static final Option USERS =
      BenchOptions.option(
          "users", 100_000, "Users in recommend. In nearest-by there are a fiftieth as many.");
  private static final Option REPEATS =
      BenchOptions.option("repeats", 3, "Runs of each contestant.");

  @Override
  public String name() {
    return "spark";
  }

  @Override
  public List<String> rows() {
    return List.of("large", "huge", "tiny-standing", "tiny-own", "recommend", "nearest-by");
  }

  @Override
  public List<Option> options() {
    return List.of(SIZE, BLOCKS, USERS, REPEATS);
  }

  @Override
  public void run(Trial trial) throws IOException {
    BenchOptions choices = trial.choices();
    int size = choices.number(SIZE);
    int blocks = choices.number(BLOCKS);
    if (size % blocks != 0) {
      throw new IOException("--blocks " + blocks + " does not divide --size " + size + ".");
    }
    try (SandboxCluster sandbox =
        SandboxCluster.up(trial, "--nodes", WORKERS, "--node-memory", "10g")) {
      LargeJobs large = new LargeJobs(trial, sandbox, choices.number(REPEATS));
      TinyJobs tiny = new TinyJobs(trial, sandbox, choices.number(REPEATS));
      if (choices.wants("large")) {
        try (RandomMatrices operands = new RandomMatrices(trial, size)) {
          operands.upload(sandbox);
          large.besideSpark(operands, size / blocks);
        }
      }
      Recommendations recommendations =
          new Recommendations(trial, sandbox, choices.number(REPEATS));
      if (choices.wants("recommend")) {
        recommendations.beside(
            "recommendForAllUsers", choices.number(USERS), Target.speedAtLeast(5));
      }
      if (choices.wants("nearest-by")) {
        recommendations.beside("NEAREST BY", Math.max(1, choices.number(USERS) / 50), Target.SPEED);
      }
      if (choices.wants("huge")) {
        try (RandomMatrices operands = new RandomMatrices(trial, 2 * size)) {
          operands.upload(sandbox);
          large.besideOpenBlas(operands);
        }
      }
      if (choices.wants("tiny-standing", "tiny-own")) {
        try (RandomMatrices operands = new RandomMatrices(trial, TINY_SIZE)) {
          operands.upload(sandbox);
          if (choices.wants("tiny-standing")) {
            tiny.besideListing(operands);
          }
          if (choices.wants("tiny-own")) {
            tiny.besideSpark(operands);
          }
        }
      }
    }
  }
}
