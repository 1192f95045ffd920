package io.evenkeel.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.evenkeel.sandbox.harness.Command;
import io.evenkeel.sandbox.harness.ContainerProcesses;
import io.evenkeel.sandbox.harness.ControlPort;
import io.evenkeel.sandbox.harness.EndToEnd;
import io.evenkeel.sandbox.harness.KnownProduct;
import io.evenkeel.sandbox.harness.NodeJava;
import io.evenkeel.sandbox.harness.Outcome;
import io.evenkeel.sandbox.harness.Patience;
import io.evenkeel.sandbox.harness.Paused;
import io.evenkeel.sandbox.harness.Running;
import io.evenkeel.sandbox.harness.SourceTree;
import io.evenkeel.sandbox.harness.TestCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Multiplies and exports under random faults. Each must end with the right output or a clear
 * failure. A seed chooses the faults and their order, though not what each one interrupts.
 */
@EndToEnd
@Tag("long")
class ChaosIT {
  private enum Fault {
    KILL_WORKER,
    FREEZE_WORKER,
    KILL_MASTER,
    STOP_DATANODE
  }

  private static final int WORKER_TIMEOUT_MILLIS = 3000;
  private static final short REPLICAS = 2;

  private final TestCluster cluster;
  private final List<Paused> frozen = new ArrayList<>();
  private final List<MiniDFSCluster.DataNodeProperties> stopped = new ArrayList<>();

  ChaosIT(TestCluster cluster) {
    this.cluster = cluster;
  }

  /** {@code -Dchaos.runs=40} gives the full run. */
  static LongStream seeds() {
    return LongStream.range(Long.getLong("chaos.first", 0), Long.getLong("chaos.runs", 2));
  }

  @AfterEach
  void mend() throws IOException {
    frozen.forEach(Paused::close);
    for (MiniDFSCluster.DataNodeProperties node : stopped) {
      cluster.miniHdfs().restartDataNode(node, true);
    }
    cluster.miniHdfs().waitActive();
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void theOutputIsRightOrAbsent(long seed) throws Exception {
    if (seed % 2 == 0) {
      multiply(seed);
    } else {
      export(seed);
    }
  }

  private void multiply(long seed) throws Exception {
    KnownProduct product = KnownProduct.large(cluster);
    org.apache.hadoop.fs.Path c = cluster.path("out/c.npy");
    replicate(product.a(), product.b());

    boolean succeeded =
        runUnderFaults(cluster.evenkeel(product.into(c)).with("-Devenkeel.drill.slowdown=2"), seed);

    assertThat(cluster.names(c.getParent())).isEqualTo(succeeded ? List.of("c.npy") : List.of());
    if (succeeded) {
      product.assertIsAt(cluster.fs(), c);
    }
  }

  private void export(long seed) throws Exception {
    SourceTree tree = new SourceTree(cluster, "tree").add("file", 24 * SourceTree.BLOCK + 1);
    Path copy = cluster.shell().path("copy");
    replicate(tree.path("file"));

    if (runUnderFaults(
        cluster.evenkeel("export", tree.path("file"), copy, "--bandwidth", "8m"), seed)) {
      tree.assertIsCopy("file", copy);
    } else {
      assertThat(copy).doesNotExist();
    }
  }

  private boolean runUnderFaults(Command job, long seed) throws Exception {
    SplittableRandom random = new SplittableRandom(seed);
    Running client =
        job.with(
                "--workers",
                2,
                "--worker-memory",
                "512m",
                "--java-home",
                new NodeJava(cluster.shell()).home(),
                "--json")
            .with(
                "-Ddfs.replication=" + REPLICAS,
                "-Devenkeel.worker.timeout=" + WORKER_TIMEOUT_MILLIS / 1000 + "s")
            .start();
    ApplicationId id = cluster.awaitApplication();
    client.awaitStderr("Watch it at");
    new ControlPort(cluster, id, new org.apache.hadoop.fs.Path(".evenkeel/" + id)).awaitJob(0.01);
    List<Fault> struck = new ArrayList<>();
    for (int left = random.nextInt(1, 4); left > 0; left--) {
      Fault fault = Fault.values()[random.nextInt(Fault.values().length)];
      if (strike(fault, cluster.processes(id), random.split())) {
        struck.add(fault);
      }
      Thread.sleep(random.nextInt(800));
    }

    Outcome outcome = client.awaitExit();
    JsonNode json = outcome.json();
    System.out.println(
        "Seed "
            + seed
            + ", "
            + struck
            + ": "
            + json.get("status").asText()
            + " "
            + json.path("error").asText());
    assertThat(outcome.stderr()).doesNotContain("\tat ");
    if (Collections.frequency(struck, Fault.KILL_MASTER) < 2) {
      outcome.assertSuccess();
    } else if (outcome.status() != 0) {
      assertThat(outcome.assertStatus(1).stderr()).as("YARN allows two masters").contains("FAILED");
    }
    return outcome.status() == 0;
  }

  /** Returns whether there was anything to strike. */
  private boolean strike(Fault fault, ContainerProcesses processes, SplittableRandom random) {
    List<ProcessHandle> victims =
        fault == Fault.KILL_MASTER ? processes.masters() : processes.workers();
    if (victims.isEmpty() || (fault == Fault.STOP_DATANODE && !stopped.isEmpty())) {
      return false;
    }
    ProcessHandle victim = victims.get(random.nextInt(victims.size()));
    switch (fault) {
      case KILL_WORKER, KILL_MASTER -> victim.destroyForcibly();
      case FREEZE_WORKER -> {
        Paused paused = Paused.one(victim);
        frozen.add(paused);
        // It wakes before it has been written off, or just after.
        CompletableFuture.delayedExecutor(
                random.nextInt(2 * WORKER_TIMEOUT_MILLIS), TimeUnit.MILLISECONDS)
            .execute(paused::close);
      }
      case STOP_DATANODE ->
          stopped.add(
              cluster
                  .miniHdfs()
                  .stopDataNode(random.nextInt(cluster.miniHdfs().getDataNodes().size())));
    }
    return true;
  }

  private void replicate(org.apache.hadoop.fs.Path... files) throws IOException {
    for (org.apache.hadoop.fs.Path file : files) {
      cluster.fs().setReplication(file, REPLICAS);
    }
    for (org.apache.hadoop.fs.Path file : files) {
      Patience.await("replicas of " + file)
          .until(
              () ->
                  Stream.of(cluster.fs().getFileBlockLocations(file, 0, Long.MAX_VALUE))
                      .allMatch(block -> block.getStorageIds().length == REPLICAS));
    }
  }
}
