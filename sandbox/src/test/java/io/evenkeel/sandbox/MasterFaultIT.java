package io.evenkeel.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.sandbox.harness.CountedCommands;
import io.evenkeel.sandbox.harness.EndToEnd;
import io.evenkeel.sandbox.harness.NodeJava;
import io.evenkeel.sandbox.harness.Patience;
import io.evenkeel.sandbox.harness.Paused;
import io.evenkeel.sandbox.harness.Running;
import io.evenkeel.sandbox.harness.TestCluster;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Whatever befalls the master or its journal, a finished command does not run again. */
@EndToEnd
@Tag("long")
class MasterFaultIT {
  private static final int WORKERS = 2;

  /** The only policy that three DataNodes can hold. */
  private static final String ERASURE_CODING = "XOR-2-1-1024k";

  private final TestCluster cluster;
  private final Path staging;

  MasterFaultIT(TestCluster cluster) {
    this.cluster = cluster;
    staging = cluster.path("staging");
  }

  @Test
  void theMasterIsKilledAmongHundredsOfShortCommands() throws Exception {
    CountedCommands commands = new CountedCommands(cluster.shell(), 700, "true");
    Running client = run(commands, 100);

    master().destroyForcibly();

    assertEachRanOnce(commands, client, 2);
  }

  @Test
  void theMasterIsStoppedForLongerThanItWaitsForWorkersAndClients() throws Exception {
    CountedCommands commands = new CountedCommands(cluster.shell(), 40, "sleep 0.2");
    Running client = run(commands, 10, "-Devenkeel.client.timeout=15s");
    ApplicationId id = cluster.awaitApplication();

    Running newcomer;
    try (Paused stopped = Paused.one(master())) {
      newcomer = cluster.evenkeel("status", "--app", id, "--staging-dir", staging).start();
      Thread.sleep(Duration.ofSeconds(35).toMillis());
    }

    newcomer.awaitExit().assertSuccess();
    assertEachRanOnce(commands, client, 1);
  }

  @Test
  void everyProcessIsSuspendedForLongerThanAnyWaitsForAnother() throws Exception {
    CountedCommands commands = new CountedCommands(cluster.shell(), 20, "sleep 0.5");
    Running client =
        run(
            commands,
            5,
            "--task-timeout=10s",
            "-Devenkeel.worker.timeout=10s",
            "-Devenkeel.master.timeout=10s",
            "-Devenkeel.client.timeout=10s",
            "-Devenkeel.start-timeout=20s");
    List<ProcessHandle> all = new ArrayList<>(List.of(client.process(), master()));
    all.addAll(cluster.processes(cluster.awaitApplication()).workers());

    try (Paused suspended = Paused.all(all)) {
      // Longer too than a call waits for its answer.
      Thread.sleep(Duration.ofSeconds(25).toMillis());
    }

    assertEachRanOnce(commands, client, 1);
  }

  @Test
  void theMasterIsKilledWithStagingUnderErasureCoding() throws Exception {
    cluster.fs().enableErasureCodingPolicy(ERASURE_CODING);
    cluster.fs().mkdirs(staging);
    cluster.fs().setErasureCodingPolicy(staging, ERASURE_CODING);
    CountedCommands commands = new CountedCommands(cluster.shell(), 40, "sleep 0.2");
    Running client = run(commands, 20);
    assertThat(cluster.fs().getErasureCodingPolicy(journal()).getName()).isEqualTo(ERASURE_CODING);

    master().destroyForcibly();

    assertEachRanOnce(commands, client, 2);
  }

  /** A restarted DataNode does not tell the length of a block that was open. */
  @Test
  void theMasterDiesAndTheDataNodesRestartUnderItsOpenJournal() throws Exception {
    CountedCommands commands = new CountedCommands(cluster.shell(), 40, "sleep 0.2");
    Running client = run(commands, 20);

    ProcessHandle master = master();
    try (Paused stopped = Paused.one(master)) {
      cluster.miniHdfs().restartDataNodes(true);
      cluster.miniHdfs().waitActive();
      master.destroyForcibly();
    }

    assertEachRanOnce(commands, client, 2);
  }

  @Test
  void theNextMasterStartsWhileTheNameNodeIsInSafeMode() throws Exception {
    CountedCommands commands = new CountedCommands(cluster.shell(), 40, "sleep 0.2");
    Running client = run(commands, 20);
    ApplicationId id = cluster.awaitApplication();

    try (AutoCloseable safeMode = cluster.enterSafeMode()) {
      master().destroyForcibly();
      Patience.await("a master that waits")
          .until(
              () ->
                  cluster.containersLaunched(id).size() > WORKERS + 1
                      && cluster.logs(id).contains("safe mode"));
    }

    assertEachRanOnce(commands, client, 2);
  }

  /** Taking its lock is the first thing that a successor does. */
  @Test
  void aMasterThatHasLostItsLockExitsAndLeavesTheJobToTheNext() throws Exception {
    CountedCommands commands = new CountedCommands(cluster.shell(), 40, "sleep 0.2");
    Running client = run(commands, 20);

    assertThat(cluster.fs().delete(new Path(journal(), "000001.lock"), false)).isTrue();

    assertEachRanOnce(commands, client, 2);
    assertThat(cluster.logs(cluster.awaitApplication())).contains("Master 1 has been replaced");
  }

  /** Returns once every worker has started and so have this many commands. */
  private Running run(CountedCommands commands, int started, Object... options) throws IOException {
    Running client =
        cluster
            .evenkeel("run", commands.taskFile(), "--workers", WORKERS, "--worker-memory", "512m")
            .with("--staging-dir", staging, "--java-home", new NodeJava(cluster.shell()).home())
            .with(options)
            .start();
    cluster.processes(cluster.awaitApplication()).awaitWorkers(WORKERS);
    commands.awaitStarted(started);
    return client;
  }

  private ProcessHandle master() {
    return cluster.processes(cluster.awaitApplication()).awaitMaster();
  }

  private Path journal() {
    return new Path(staging, cluster.awaitApplication() + "/journal");
  }

  private void assertEachRanOnce(CountedCommands commands, Running client, int masters)
      throws Exception {
    client.awaitExit().assertSuccess();
    commands.assertEachRanOnce();
    assertThat(cluster.containersLaunched(cluster.awaitApplication()))
        .as("no worker was replaced")
        .hasSize(WORKERS + masters);
    assertThat(cluster.names(staging)).isEmpty();
  }
}
