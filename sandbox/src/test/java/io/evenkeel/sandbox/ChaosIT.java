package io.evenkeel.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.evenkeel.sandbox.harness.Command;
import io.evenkeel.sandbox.harness.ContainerProcesses;
import io.evenkeel.sandbox.harness.ControlPort;
import io.evenkeel.sandbox.harness.CountedCommands;
import io.evenkeel.sandbox.harness.EndToEnd;
import io.evenkeel.sandbox.harness.KnownProduct;
import io.evenkeel.sandbox.harness.NodeJava;
import io.evenkeel.sandbox.harness.Outcome;
import io.evenkeel.sandbox.harness.Patience;
import io.evenkeel.sandbox.harness.Paused;
import io.evenkeel.sandbox.harness.Running;
import io.evenkeel.sandbox.harness.Shell;
import io.evenkeel.sandbox.harness.SourceTree;
import io.evenkeel.sandbox.harness.TestCluster;
import java.io.Closeable;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DFSTestUtil;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Multiplies, searches, exports and runs commands under random faults. Each job must end with the
 * right output or a clear failure. A seed chooses the faults and their order, though not what each
 * one interrupts. The runs share their inputs and the jar, and each has an application of its own.
 */
@EndToEnd
@Tag("long")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ChaosIT {
  private enum Fault {
    KILL_WORKER,
    PAUSE_WORKER,
    KILL_MASTER,
    PAUSE_MASTER,
    STOP_DATANODE,
    SAFE_MODE
  }

  private static final List<Fault> FAULTS = List.of(Fault.values());
  private static final int WORKER_TIMEOUT_MILLIS = 4000;
  private static final short REPLICAS = 2;
  private static final int COMMANDS = 40;
  private static final int VECTORS = 30_000;

  private KnownProduct product;
  private SourceTree tree;
  private Path jar;
  private Path vectors;
  private Path seen;
  private String neighbours;

  /** {@code -Dchaos.runs=100} gives the full run. */
  static LongStream seeds() {
    return LongStream.range(Long.getLong("chaos.first", 0), Long.getLong("chaos.runs", 4));
  }

  @BeforeAll
  void writeInputs(TestCluster cluster) throws IOException {
    product = KnownProduct.large(cluster);
    tree = new SourceTree(cluster, "tree").add("file", 24 * SourceTree.BLOCK + 1);
    jar = cluster.path("evenkeel.jar");
    cluster.fs().copyFromLocalFile(new Path(Shell.PRODUCT_JAR.toUri()), jar);
    writeSearch(cluster);
    List<Path> files = List.of(product.a(), product.b(), tree.path("file"), jar, vectors, seen);
    for (Path file : files) {
      cluster.fs().setReplication(file, REPLICAS);
    }
    for (Path file : files) {
      Patience.await("replicas of " + file)
          .until(
              () ->
                  Stream.of(cluster.fs().getFileBlockLocations(file, 0, Long.MAX_VALUE))
                      .allMatch(block -> block.getStorageIds().length == REPLICAS));
    }
  }

  /** Text with ids and exclusions, so that a new master replays parsing and joins as well. */
  private void writeSearch(TestCluster cluster) throws IOException {
    SplittableRandom random = new SplittableRandom(1);
    vectors = cluster.path("vectors.csv");
    seen = cluster.path("seen.csv");
    try (PrintStream table = new PrintStream(cluster.fs().create(vectors), false, UTF_8);
        PrintStream pairs = new PrintStream(cluster.fs().create(seen), false, UTF_8)) {
      for (int row = 0; row < VECTORS; row++) {
        table.println(
            random
                .ints(24, -9, 10)
                .mapToObj(Integer::toString)
                .collect(joining(",", "v" + row + ",", "")));
        for (int other : random.ints(20, 0, VECTORS).toArray()) {
          pairs.println("v" + row + ",v" + other);
        }
      }
    }
    Path undisturbed = cluster.path("neighbours.csv");
    nearest(cluster, undisturbed).with("--local").run().assertSuccess();
    neighbours = DFSTestUtil.readFile(cluster.fs(), undisturbed);
    assertThat(neighbours).hasLineCount(1 + 10 * VECTORS);
  }

  private Command nearest(TestCluster cluster, Path output) {
    return cluster.evenkeel("nearest", vectors, output, "--id-column", 1, "--exclude", seen);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void theOutputIsRightOrAbsent(long seed, TestCluster cluster) throws Exception {
    try (Chaos chaos = new Chaos(cluster, seed)) {
      switch (Math.floorMod(seed, 4)) {
        case 0 -> multiply(cluster, chaos);
        case 1 -> export(cluster, chaos);
        case 2 -> search(cluster, chaos);
        default -> runCommands(cluster, chaos);
      }
    }
  }

  private void multiply(TestCluster cluster, Chaos chaos) throws Exception {
    Path c = cluster.path("out/c.npy");

    boolean succeeded =
        chaos.run(cluster.evenkeel(product.into(c)).with("-Devenkeel.drill.slowdown=2"));

    assertThat(cluster.names(c.getParent())).isEqualTo(succeeded ? List.of("c.npy") : List.of());
    if (succeeded) {
      product.assertIsAt(cluster.fs(), c);
    }
  }

  private void search(TestCluster cluster, Chaos chaos) throws Exception {
    Path output = cluster.path("out/neighbours.csv");

    if (chaos.run(nearest(cluster, output), 0.4)) {
      assertThat(DFSTestUtil.readFile(cluster.fs(), output).equals(neighbours)).isTrue();
    } else {
      assertThat(cluster.names(output.getParent())).isEmpty();
    }
  }

  private void export(TestCluster cluster, Chaos chaos) throws Exception {
    java.nio.file.Path copy = cluster.shell().path("copy");

    if (chaos.run(cluster.evenkeel("export", tree.path("file"), copy, "--bandwidth", "8m"))) {
      tree.assertIsCopy("file", copy);
    } else {
      assertThat(copy).doesNotExist();
    }
  }

  private void runCommands(TestCluster cluster, Chaos chaos) throws Exception {
    CountedCommands commands =
        new CountedCommands(cluster.shell(), COMMANDS, "sleep 0.05; echo $EVENKEEL_TASK_LINE");
    java.nio.file.Path results = cluster.shell().path("tasks.results");

    boolean succeeded = chaos.run(cluster.evenkeel("run", commands.taskFile()));

    commands.assertNoneRanAgainExceptAfter(chaos.struckWorkers);
    if (succeeded) {
      commands.assertAllRan();
      List<String> rows = Files.readAllLines(results.resolve("index.tsv"));
      for (int line = 1; line <= COMMANDS; line++) {
        String id = rows.get(line).split("\t", -1)[1];
        assertThat(results.resolve(id).resolve("stdout")).hasContent(Integer.toString(line));
      }
    }
  }

  /** The faults of one run. Closing it mends whatever is still broken. */
  private final class Chaos implements AutoCloseable {
    /** Those that were killed, or paused for long enough that the master may have killed them. */
    final Set<Long> struckWorkers = new HashSet<>();

    private final TestCluster cluster;
    private final long seed;
    private final List<Fault> struck = new ArrayList<>();
    private final List<Closeable> repairs = new ArrayList<>();
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();

    Chaos(TestCluster cluster, long seed) {
      this.cluster = cluster;
      this.seed = seed;
    }

    boolean run(Command job) throws Exception {
      return run(job, 0.01);
    }

    /**
     * The faults begin at this progress. Returns whether the job succeeded, which it must unless
     * two masters were killed.
     */
    boolean run(Command job, double progress) throws Exception {
      SplittableRandom random = new SplittableRandom(seed);
      Running client =
          job.with("--workers", 2, "--worker-memory", "512m", "--json")
              .with("--java-home", new NodeJava(cluster.shell()).home())
              .with("-Devenkeel.jar=" + jar, "-Ddfs.replication=" + REPLICAS)
              .with("-Devenkeel.worker.timeout=" + WORKER_TIMEOUT_MILLIS / 1000 + "s")
              .start();
      ApplicationId id = cluster.awaitApplication();
      client.awaitStderr("Watch it at");
      new ControlPort(cluster, id, new Path(".evenkeel/" + id)).awaitJob(progress);
      for (int left = random.nextInt(1, 4); left > 0; left--) {
        Fault fault = FAULTS.get(random.nextInt(FAULTS.size()));
        strike(fault, cluster.processes(id), random.split());
        Thread.sleep(random.nextInt(800));
      }

      Outcome outcome = client.awaitExit();
      JsonNode json = outcome.json();
      System.out.printf(
          "Seed %d, %s: %s %s%n",
          seed, struck, json.get("status").asText(), json.path("error").asText());
      assertThat(outcome.stderr()).doesNotContain("\tat ");
      if (Collections.frequency(struck, Fault.KILL_MASTER) < 2) {
        outcome.assertSuccess();
      } else if (outcome.status() != 0) {
        assertThat(outcome.assertStatus(1).stderr())
            .as("YARN allows two masters")
            .contains("FAILED");
      }
      return outcome.status() == 0;
    }

    @Override
    public void close() throws IOException, InterruptedException {
      timer.shutdownNow();
      assertThat(timer.awaitTermination(1, TimeUnit.MINUTES)).isTrue();
      for (Closeable repair : repairs) {
        repair.close();
      }
    }

    private void strike(Fault fault, ContainerProcesses processes, SplittableRandom random)
        throws IOException {
      boolean ofMaster = fault == Fault.KILL_MASTER || fault == Fault.PAUSE_MASTER;
      List<ProcessHandle> victims = ofMaster ? processes.masters() : processes.workers();
      if (victims.isEmpty() || (fault == Fault.STOP_DATANODE && struck.contains(fault))) {
        return;
      }
      struck.add(fault);
      ProcessHandle victim = victims.get(random.nextInt(victims.size()));
      if (fault == Fault.KILL_WORKER || fault == Fault.PAUSE_WORKER) {
        struckWorkers.add(victim.pid());
      }
      // From well short of the timeout to well past it.
      int millis = random.nextInt(WORKER_TIMEOUT_MILLIS / 4, 3 * WORKER_TIMEOUT_MILLIS / 2);
      switch (fault) {
        case KILL_WORKER, KILL_MASTER -> victim.destroyForcibly();
        case PAUSE_WORKER, PAUSE_MASTER -> repairAfter(millis, Paused.one(victim)::close);
        case SAFE_MODE -> repairAfter(millis, cluster.enterSafeMode());
        case STOP_DATANODE -> stopDataNode(random);
      }
    }

    private void repairAfter(int millis, Closeable repair) {
      repairs.add(repair);
      var unused =
          timer.schedule(
              () -> {
                repair.close();
                return true;
              },
              millis,
              TimeUnit.MILLISECONDS);
    }

    private void stopDataNode(SplittableRandom random) {
      MiniDFSCluster hdfs = cluster.miniHdfs();
      var stopped = hdfs.stopDataNode(random.nextInt(hdfs.getDataNodes().size()));
      repairs.add(
          () -> {
            hdfs.restartDataNode(stopped, true);
            hdfs.waitActive();
          });
    }
  }
}
