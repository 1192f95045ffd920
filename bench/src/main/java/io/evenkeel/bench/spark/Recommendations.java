package io.evenkeel.bench.spark;

import io.evenkeel.bench.Application;
import io.evenkeel.bench.FinishedProcess;
import io.evenkeel.bench.Measurements;
import io.evenkeel.bench.ProcessSpec;
import io.evenkeel.bench.Report;
import io.evenkeel.bench.SandboxCluster;
import io.evenkeel.bench.Scratch;
import io.evenkeel.bench.Target;
import io.evenkeel.bench.Trial;
import java.io.IOException;

/** Each user's best items by an ALS model's factors, from Parquet to Parquet on HDFS. */
record Recommendations(Trial trial, SandboxCluster sandbox, int repeats) {
  private static final int ITEMS = 50_000;
  private static final int RANK = 128;
  private static final int K = 10;
  private static final String MODEL = "/als";
  private static final String OUT = "/recommendations";
  private static final Object[] SHAPE = {"--worker-cores", 1, "--worker-memory", "2g"};
  private static final Object[] NEAREST = {
    "nearest",
    MODEL + "/userFactors",
    MODEL + "/itemFactors",
    OUT,
    "--parts",
    "--metric",
    "dot",
    "--top-k",
    K
  };

  /** {@code method} is one of {@code RecommendAll}'s. */
  void beside(String method, int users, Target target) throws IOException {
    try (Scratch model = trial.scratch().child()) {
      python("model", model.root(), users, ITEMS, RANK).run();
      sandbox.dfs("-put", model.root(), MODEL).run();
      race(method, users, model, target);
      sandbox.dfs("-rm", "-r", MODEL).run();
    }
  }

  private void race(String method, int users, Scratch model, Target target) throws IOException {
    Report report = trial.report();
    Spark spark = new Spark(trial, sandbox);
    Measurements sparksJob = Measurements.seconds("Spark's `" + method + "`, job");
    Measurements sparksCommand = Measurements.seconds("Spark's whole command");
    Measurements command = Measurements.seconds("`yarn jar`, whole command");
    for (int i = 0; i < repeats; i++) {
      FinishedProcess peer = spark.recommend(method, MODEL, OUT, K).time();
      // ALS calls the BLAS in Java even beside a native one, so that must be the fast kind too.
      Spark.requireKernels(peer, "JNIBLAS VectorBLAS");
      checkAndDelete(model, "all");
      report.record(sparksJob, peer.jobSeconds());
      report.record(sparksCommand, peer.seconds());
      report.record(
          command,
          sandbox
              .yarnJar(NEAREST)
              .and("--workers", SparkBenchmark.WORKERS)
              .and(SHAPE)
              .time()
              .seconds());
      checkAndDelete(model, "all");
    }
    Measurements job = Measurements.seconds("Top " + K + " for " + users + " users, job");
    Measurements unseen = Measurements.seconds("The same with `--exclude`");
    try (Application application = sandbox.start(SparkBenchmark.WORKERS, SHAPE)) {
      for (int i = 0; i < repeats; i++) {
        report.record(job, application.command(NEAREST).time().jobSeconds());
        checkAndDelete(model, "all");
        report.record(
            unseen,
            application.command(NEAREST).and("--exclude", MODEL + "/ratings").time().jobSeconds());
        checkAndDelete(model, "unseen");
      }
    }
    report.compare(job, sparksJob, target);
    report.compare(unseen, sparksJob, Target.SPEED);
    report.compare(command, sparksCommand, Target.SPEED);
  }

  private void checkAndDelete(Scratch model, String items) throws IOException {
    try (Scratch fetched = trial.scratch().child()) {
      sandbox.dfs("-get", OUT, fetched.resolve("out")).run();
      sandbox.dfs("-rm", "-r", OUT).run();
      python("check", model.root(), fetched.resolve("out"), K, items).run();
    }
  }

  private ProcessSpec python(Object... words) {
    return trial.checkout().python("recommend.py", words);
  }
}
