package io.evenkeel.bench.nearest;

import io.evenkeel.bench.Application;
import io.evenkeel.bench.BenchOptions;
import io.evenkeel.bench.Benchmark;
import io.evenkeel.bench.Checkout;
import io.evenkeel.bench.Measurements;
import io.evenkeel.bench.ProcessSpec;
import io.evenkeel.bench.SandboxCluster;
import io.evenkeel.bench.Scratch;
import io.evenkeel.bench.Target;
import io.evenkeel.bench.Trial;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.apache.commons.cli.Option;

/** {@code nearest} on two one-core workers, against FAISS on two threads and its own sgemm path. */
public final class NearestBenchmark implements Benchmark {
  private static final int WORKERS = 2;
  private static final String NO_INT8 = "-Devenkeel.nearest.int8=false";
  private static final Option REPEATS =
      BenchOptions.option("repeats", 3, "Runs of each contestant.");
  private static final Option DATA =
      BenchOptions.text("data", "A,B", "random, clustered, or both if unset.");
  private static final Option METRIC =
      BenchOptions.text("metric", "NAME", "dot, unless cosine or euclidean.");
  private static final Option STANDING =
      Option.builder()
          .longOpt("standing")
          .desc("In a warm application on YARN, not --local.")
          .get();

  private static final List<Shape> SHAPES =
      List.of(
          new Shape("d128", 100_000, 50_000, 128, 10, 2.5),
          new Shape("d768", 20_000, 50_000, 768, 10, 1.8),
          new Shape("d32", 100_000, 50_000, 32, 10, 2),
          new Shape("k500", 20_000, 50_000, 128, 500, 1.2),
          new Shape("few", 10, 2_000_000, 128, 10, 1));

  private record Shape(
      String row, int queries, int corpus, int dimension, int topK, double target) {
    String inWords() {
      return String.format(Locale.ROOT, "%,d × %,d × %d, %d", queries, corpus, dimension, topK);
    }
  }

  @Override
  public String name() {
    return "nearest";
  }

  @Override
  public List<String> rows() {
    return SHAPES.stream().map(Shape::row).toList();
  }

  @Override
  public List<Option> options() {
    return List.of(REPEATS, DATA, METRIC, STANDING);
  }

  @Override
  public void run(Trial trial) throws IOException {
    trial.report().note(python(trial, "describe").run().output().strip());
    if (!trial.choices().has(STANDING)) {
      raceAll(trial, new Local(trial.checkout()));
      return;
    }
    try (SandboxCluster sandbox = SandboxCluster.up(trial, "--nodes", WORKERS);
        Application application = sandbox.start(WORKERS, "--worker-cores", 1)) {
      raceAll(trial, new Standing(application));
    }
  }

  private static void raceAll(Trial trial, Deployment deployment) throws IOException {
    for (String data : trial.choices().text(DATA, "random,clustered").split(",", -1)) {
      for (Shape shape : SHAPES) {
        if (trial.choices().wants(shape.row())) {
          try (Scratch files = trial.scratch().child()) {
            race(trial, deployment, shape, data, files);
          }
        }
      }
    }
  }

  private static void race(
      Trial trial, Deployment deployment, Shape shape, String data, Scratch files)
      throws IOException {
    Path queries = files.resolve("queries.npy");
    Path corpus = files.resolve("corpus.npy");
    Path ours = files.resolve("ours.parquet");
    Path plain = files.resolve("float32.parquet");
    Path peers = files.resolve("faiss.npz");
    String metric = trial.choices().text(METRIC, "dot");
    python(trial, "generate", queries, data, shape.queries(), shape.dimension()).run();
    python(trial, "generate", corpus, data, shape.corpus(), shape.dimension()).run();
    ProcessSpec search =
        deployment.prepare(queries, corpus, "--metric", metric, "--top-k", shape.topK());
    Measurements job = Measurements.seconds(shape.inWords() + ", " + data);
    Measurements faiss = Measurements.seconds("FAISS");
    Measurements sgemm = Measurements.seconds("Our sgemm path");
    for (int i = 0; i < trial.choices().number(REPEATS); i++) {
      ProcessSpec peer = python(trial, "search", queries, corpus, peers, metric, shape.topK());
      trial.report().record(faiss, peer.time().jobSeconds());
      trial.report().record(job, deployment.time(search, ours));
      trial.report().record(sgemm, deployment.time(search.and(NO_INT8), plain));
      python(trial, "check", queries, corpus, ours, plain, peers, metric, shape.topK()).run();
      Files.delete(ours);
      Files.delete(plain);
    }
    trial.report().compare(job, faiss, Target.speedAtLeast(shape.target()));
    trial.report().compare(job, sgemm, Target.costAtMost(1.1));
  }

  private static ProcessSpec python(Trial trial, Object... words) {
    return trial.checkout().python("nearest.py", words).with("OMP_NUM_THREADS", WORKERS);
  }

  /** Where the jobs run. */
  private interface Deployment {
    /** A search of these files, which lacks only its output. */
    ProcessSpec prepare(Path queries, Path corpus, Object... options) throws IOException;

    /** Returns the job's seconds, and leaves its result in a local file. */
    double time(ProcessSpec search, Path result) throws IOException;
  }

  /** Each job has a new JVM, so its time includes loading and compiling the code. */
  private record Local(Checkout checkout) implements Deployment {
    @Override
    public ProcessSpec prepare(Path queries, Path corpus, Object... options) {
      return checkout
          .evenkeel("nearest", "--local", "--json", "--workers", WORKERS)
          .and(options)
          .and(queries, corpus);
    }

    @Override
    public double time(ProcessSpec search, Path result) throws IOException {
      return search.and(result).time().jobSeconds();
    }
  }

  /** From HDFS to HDFS, after one job of the same shape that is not timed. */
  private record Standing(Application application) implements Deployment {
    private static final String RESULT = "/result.parquet";

    @Override
    public ProcessSpec prepare(Path queries, Path corpus, Object... options) throws IOException {
      application.cluster().dfs("-put", "-f", queries, corpus, "/").run();
      ProcessSpec search =
          application
              .command("nearest", "--overwrite")
              .and(options)
              .and("/" + queries.getFileName(), "/" + corpus.getFileName());
      search.and(RESULT).run();
      return search;
    }

    @Override
    public double time(ProcessSpec search, Path result) throws IOException {
      double seconds = search.and(RESULT).time().jobSeconds();
      application.cluster().dfs("-get", RESULT, result).run();
      return seconds;
    }
  }
}
