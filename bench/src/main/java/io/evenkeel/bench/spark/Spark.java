package io.evenkeel.bench.spark;

import io.evenkeel.bench.FinishedProcess;
import io.evenkeel.bench.ProcessSpec;
import io.evenkeel.bench.SandboxCluster;
import io.evenkeel.bench.Trial;
import io.evenkeel.bench.multiply.RandomMatrices;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** Spark on the sandbox's YARN, as bench/run has built it in bench/spark. */
final class Spark {
  static final int EXECUTOR_MEBIBYTES = 6 << 10;

  private static final String NATIVE_KERNEL = "JNIBLAS";

  private final SandboxCluster sandbox;
  private final Path home;
  private final Path libraries;

  Spark(Trial trial, SandboxCluster sandbox) throws IOException {
    this.sandbox = sandbox;
    this.home = trial.checkout().root().resolve("bench/spark/target");
    this.libraries = trial.scratch().child().root();
    Path openBlas = home.resolve("openblas/lib/libopenblas.so.0");
    if (!Files.exists(openBlas)) {
      throw new IOException(openBlas + " is missing. Leave out --no-build.");
    }
    // The name by which Spark looks for a native BLAS.
    Files.createSymbolicLink(libraries.resolve("libblas.so.3"), openBlas);
  }

  ProcessSpec multiply(RandomMatrices operands, int block) {
    return submit("io.evenkeel.bench.blockmatrix.BlockMatrixProduct")
        .and(operands.inHdfs("a.npy"), operands.inHdfs("b.npy"), operands.inHdfs("blocks"))
        .and(operands.size(), block);
  }

  /** Takes the arguments of {@code RecommendAll}. */
  ProcessSpec recommend(Object... words) {
    return submit("io.evenkeel.bench.als.RecommendAll").and(words);
  }

  private ProcessSpec submit(String mainClass) {
    ProcessSpec submit =
        ProcessSpec.of(Path.of(System.getProperty("java.home"), "bin/java"), "-Xmx1g")
            .and("--add-opens=java.base/java.lang=ALL-UNNAMED")
            .and("--add-opens=java.base/java.lang.invoke=ALL-UNNAMED")
            .and("--add-opens=java.base/java.nio=ALL-UNNAMED")
            .and("--add-opens=java.base/java.util=ALL-UNNAMED")
            .and("--add-opens=java.base/sun.nio.ch=ALL-UNNAMED")
            .and("--add-opens=java.base/sun.util.calendar=ALL-UNNAMED")
            .and("-Djava.io.tmpdir=" + libraries)
            .and("-cp", sandbox.configuration() + ":" + home.resolve("jars/*"))
            .and("org.apache.spark.deploy.SparkSubmit", "--master", "yarn")
            .and("--num-executors", SparkBenchmark.WORKERS, "--executor-cores", 1)
            .and("--executor-memory", EXECUTOR_MEBIBYTES + "m");
    for (Map.Entry<String, String> setting : settings().entrySet()) {
      submit = submit.and("--conf", setting.getKey() + "=" + setting.getValue());
    }
    return sandbox
        .asClient(submit)
        .and("--class", mainClass, home.resolve("jobs.jar"))
        .with("SPARK_HOME", home)
        .with("SPARK_SCALA_VERSION", "2.13")
        .with("SPARK_LOCAL_IP", "127.0.0.1");
  }

  /** Throws unless the product is right, and was made by the native OpenBLAS. */
  void checkAndDelete(RandomMatrices operands, FinishedProcess run) throws IOException {
    requireKernels(run, NATIVE_KERNEL);
    Path blocks = libraries.resolve("blocks");
    sandbox.dfs("-get", operands.inHdfs("blocks"), blocks).run();
    sandbox.dfs("-rm", "-r", operands.inHdfs("blocks")).run();
    operands.python("check-blocks", operands.a(), operands.b(), blocks).run();
    ProcessSpec.of("rm", "-r", "--", blocks).run();
  }

  static void requireKernels(FinishedProcess run, String wanted) throws IOException {
    String kernels = run.json().required("kernels").asText();
    if (!kernels.equals(wanted)) {
      throw new IOException("Spark ran on " + kernels + ", not on " + wanted + ".");
    }
  }

  private Map<String, String> settings() {
    return Map.of(
        // As on a cluster where Spark is installed, its jars are not uploaded.
        "spark.yarn.jars", "local:" + home.resolve("jars/*"),
        "spark.yarn.populateHadoopClasspath", "false",
        "spark.executorEnv.LD_LIBRARY_PATH", libraries + ":" + home.resolve("openblas/lib"),
        "spark.executorEnv.OPENBLAS_NUM_THREADS", "1",
        // The job's clock starts once every executor is there.
        "spark.scheduler.minRegisteredResourcesRatio", "1",
        // Or the JVM's own reservations fail YARN's check of virtual memory.
        "spark.yarn.am.memoryOverhead", "1536m",
        "spark.yarn.report.interval", "100ms",
        "spark.driver.host", "127.0.0.1",
        "spark.ui.enabled", "false");
  }
}
