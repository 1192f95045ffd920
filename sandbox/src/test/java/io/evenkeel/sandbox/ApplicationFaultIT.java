package io.evenkeel.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.sandbox.harness.Command;
import io.evenkeel.sandbox.harness.EndToEnd;
import io.evenkeel.sandbox.harness.KnownProduct;
import io.evenkeel.sandbox.harness.NodeJava;
import io.evenkeel.sandbox.harness.Outcome;
import io.evenkeel.sandbox.harness.Patience;
import io.evenkeel.sandbox.harness.Running;
import io.evenkeel.sandbox.harness.TestCluster;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainerEventType;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.SchedulerUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What befalls a whole application. Stalled workers hold its job open. */
@EndToEnd
class ApplicationFaultIT {
  private final TestCluster cluster;
  private final KnownProduct product;
  private final NodeJava java;
  private final Path c;
  private final Command multiply;

  ApplicationFaultIT(TestCluster cluster) throws IOException {
    this.cluster = cluster;
    product = KnownProduct.small(cluster);
    java = new NodeJava(cluster.shell()).stallWorkers();
    c = cluster.path("out/c.npy");
    multiply =
        cluster
            .evenkeel(product.into(c))
            .with("--workers", 1, "--worker-memory", "512m", "--java-home", java.home());
  }

  @Test
  void ctrlCEndsTheApplication() throws Exception {
    Running client = multiply.start();
    ApplicationId id = awaitOpenJob();

    assertThat(client.interrupt().awaitExit().assertStatus(130).stderr()).contains("cancelled");

    assertEndedWithNothingLeft(id, FinalApplicationStatus.KILLED);
  }

  @Test
  @Tag("long")
  void theClientCleansUpAfterYarnsKill() throws Exception {
    Running client = multiply.start();
    ApplicationId id = awaitOpenJob();

    cluster.tool("yarn", "application", "-kill", id).run().assertSuccess();

    assertThat(client.awaitExit().assertStatus(1).stderr())
        .contains("has ended as KILLED", "killed by user");
    assertEndedWithNothingLeft(id, FinalApplicationStatus.KILLED);
  }

  @Test
  @Tag("long")
  void theClientSaysWhyTheLastMasterDied() throws Exception {
    Running client = multiply.with("-D", "evenkeel.master.attempts=1").start();
    ApplicationId id = awaitOpenJob();

    cluster.processes(id).awaitMaster().destroyForcibly();

    assertThat(client.awaitExit().assertStatus(1).stderr())
        .contains("has ended as FAILED", "137", "yarn logs -applicationId " + id);
    assertEndedWithNothingLeft(id, FinalApplicationStatus.FAILED);
  }

  /** The path means another directory to each process, as a local one does to each machine. */
  @Test
  @Tag("long")
  void aStagingDirectoryThatTheNodesCannotSeeIsNamed() {
    Outcome outcome = multiply.with("--staging-dir", "file:///proc/self/cwd/staging").run();

    assertThat(outcome.assertStatus(1).stderr())
        .contains("cannot read file:/proc/self/cwd/staging/", "--staging-dir hdfs://")
        .doesNotContain("exitCode");
    assertThat(cluster.shell().path("staging")).isEmptyDirectory();
  }

  @Test
  @Tag("long")
  void aJavaHomeThatTheNodesLackIsNamed() throws Exception {
    Outcome outcome = multiply.with("--java-home", "/no/such/jdk").run();

    ApplicationId id = cluster.awaitApplication();
    assertThat(outcome.assertStatus(1).stderr())
        .contains(
            "/no/such/jdk/bin/java: No such file",
            "--java-home",
            "Log: yarn logs -applicationId " + id);
    assertEndedWithNothingLeft(id, FinalApplicationStatus.FAILED);
  }

  @Test
  @Tag("long")
  void preemptionsAreNotFailures() throws Exception {
    int moreThanTheBudget = 7;
    Running client = multiply.start();
    for (int count = 1; count <= moreThanTheBudget; count++) {
      ContainerId container = java.awaitStalled(count);
      if (count == moreThanTheBudget) {
        java.letWorkersStart();
      }
      cluster
          .scheduler()
          .completedContainer(
              cluster.scheduler().getRMContainer(container),
              SchedulerUtils.createPreemptedContainerStatus(container, "Preempted"),
              RMContainerEventType.KILL);
    }

    client.awaitExit().assertSuccess();

    product.assertIsAt(cluster.fs(), c);
    assertThat(cluster.containersLaunched(cluster.awaitApplication()))
        .hasSize(moreThanTheBudget + 2);
  }

  @Test
  @Tag("long")
  void aDetachedJobCanBeCancelled() throws Exception {
    String reference = multiply.with("--detach").run().assertSuccess().stdout().strip();
    ApplicationId id = awaitOpenJob();

    cluster.evenkeel("cancel", reference).run().assertSuccess();

    assertEndedWithNothingLeft(id, FinalApplicationStatus.KILLED);
    assertThat(cluster.evenkeel("wait", reference).run().assertStatus(1).stderr())
        .contains("cancelled");
  }

  @Test
  @Tag("long")
  void aContainerThatNeverRegistersIsReplaced() throws Exception {
    Running client = multiply.with("-D", "evenkeel.worker.start-timeout=20s").start();
    ContainerId stalled = java.awaitStalled(1);
    java.letWorkersStart();

    client.awaitExit().assertSuccess();

    product.assertIsAt(cluster.fs(), c);
    assertThat(cluster.logs(cluster.awaitApplication()))
        .contains(stalled + " did not report within");
  }

  @Test
  @Tag("long")
  void workersThatKeepFailingFailTheJobWithTheLastCause() throws Exception {
    Outcome outcome = multiply.with("-D", "evenkeel.worker.start-timeout=1s").run();

    assertThat(outcome.assertStatus(1).stderr())
        .contains("7 workers failed", "did not report", "/node/containerlogs/container_");
    assertEndedWithNothingLeft(cluster.awaitApplication(), FinalApplicationStatus.FAILED);
  }

  @Test
  @Tag("long")
  void aMasterThatCrashesInEveryAttemptFailsTheApplication() throws Exception {
    try (ServerSocket first = listen("localhost", 0);
        ServerSocket second = listen("127.0.0.2", first.getLocalPort());
        ServerSocket third = listen("127.0.0.3", first.getLocalPort())) {
      Outcome outcome =
          multiply.with("-D", "evenkeel.master.control-ports=" + first.getLocalPort()).run();

      assertThat(outcome.assertStatus(1).stderr()).contains("The master failed: Cannot listen on");
    }
    ApplicationId id = cluster.awaitApplication();
    assertThat(cluster.yarn().getApplicationAttempts(id)).hasSize(2);
    assertEndedWithNothingLeft(id, FinalApplicationStatus.FAILED);
  }

  @Test
  @Tag("long")
  void aStandingApplicationEndsWhenIdleButNotBeforeItHasStarted() throws Exception {
    cluster.evenkeel("start", "--workers", 1, "--idle-timeout", "2s").run().assertSuccess();

    ApplicationId id = cluster.awaitApplication();
    assertThat(cluster.awaitEnd(id).getDiagnostics()).contains("without a job");
    cluster.processes(id).awaitNone();
    assertEndedWithNothingLeft(id, FinalApplicationStatus.SUCCEEDED);
  }

  /** Until the job has its hidden directory and the application a worker's container. */
  private ApplicationId awaitOpenJob() {
    java.awaitStalled(1);
    Patience.await("the hidden directory").until(() -> !cluster.names(c.getParent()).isEmpty());
    return cluster.awaitApplication();
  }

  private void assertEndedWithNothingLeft(ApplicationId id, FinalApplicationStatus status)
      throws Exception {
    assertThat(cluster.awaitEnd(id).getFinalApplicationStatus()).isEqualTo(status);
    cluster.processes(id).awaitNone();
    assertThat(cluster.names(c.getParent())).isEmpty();
    assertThat(cluster.staged()).isEmpty();
  }

  private static ServerSocket listen(String host, int port) throws IOException {
    return new ServerSocket(port, 1, InetAddress.getByName(host));
  }
}
