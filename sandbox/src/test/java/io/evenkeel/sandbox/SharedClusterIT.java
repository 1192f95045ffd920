package io.evenkeel.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.sandbox.harness.ContainerProcesses;
import io.evenkeel.sandbox.harness.EndToEnd;
import io.evenkeel.sandbox.harness.KnownProduct;
import io.evenkeel.sandbox.harness.Outcome;
import io.evenkeel.sandbox.harness.Patience;
import io.evenkeel.sandbox.harness.Running;
import io.evenkeel.sandbox.harness.StandingApplication;
import io.evenkeel.sandbox.harness.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainer;
import org.apache.hadoop.yarn.server.resourcemanager.rmnode.RMNodeDecommissioningEvent;
import org.apache.hadoop.yarn.server.resourcemanager.rmnode.RMNodeEvent;
import org.apache.hadoop.yarn.server.resourcemanager.rmnode.RMNodeEventType;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.ContainerPreemptEvent;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.SchedulerEventType;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** An application as a guest of a cluster that has other things to do. */
@EndToEnd
@Tag("long")
class SharedClusterIT {
  private final TestCluster cluster;

  SharedClusterIT(TestCluster cluster) {
    this.cluster = cluster;
  }

  @Test
  void aWorkerThatIsToBePreemptedFinishesItsCommandAndIsReplaced() throws Exception {
    StandingApplication application = StandingApplication.start(cluster);
    Running client = startWaitingCommands(application);
    RMContainer victim = aWorkerOf(application);

    cluster
        .scheduler()
        .handle(
            new ContainerPreemptEvent(
                victim.getApplicationAttemptId(),
                victim,
                SchedulerEventType.MARK_CONTAINER_FOR_PREEMPTION));

    assertDrains(application, victim, client);
  }

  @Test
  void soDoesOneOnANodeThatIsBeingDecommissioned() throws Exception {
    StandingApplication application = StandingApplication.start(cluster);
    Running client = startWaitingCommands(application);
    RMContainer victim = aWorkerOf(application);
    var events =
        cluster.miniYarn().getResourceManager().getRMContext().getDispatcher().getEventHandler();

    events.handle(new RMNodeDecommissioningEvent(victim.getAllocatedNode(), -1));
    try {
      assertDrains(application, victim, client);
    } finally {
      events.handle(new RMNodeEvent(victim.getAllocatedNode(), RMNodeEventType.RECOMMISSION));
    }
  }

  @Test
  void aJobBeginsOnFewerContainersThanItAskedFor() throws Exception {
    KnownProduct product = KnownProduct.small(cluster);

    Outcome outcome =
        cluster
            .evenkeel(product.into(cluster.path("c.npy")))
            .with(
                "--workers",
                8,
                "--worker-memory",
                "512m",
                "--queue",
                TestCluster.TINY_QUEUE,
                "--json")
            .run();

    assertThat(outcome.assertSuccess().json().get("workers")).hasSizeBetween(1, 3);
    product.assertIsAt(cluster.fs(), cluster.path("c.npy"));
  }

  @Test
  void idleWorkersGoBackAndReturnForTheNextJob() throws Exception {
    StandingApplication application =
        StandingApplication.start(cluster, "-Devenkeel.worker.idle-timeout=2s");
    KnownProduct product = KnownProduct.small(cluster);

    Patience.await("no worker").until(() -> application.processes().workers().isEmpty());
    application.evenkeel(product.into(cluster.path("c.npy"))).run().assertSuccess();

    product.assertIsAt(cluster.fs(), cluster.path("c.npy"));
  }

  @Test
  void aJobWhoseClientWasKilledEndsAndSoDoesItsApplication() throws Exception {
    Path tasks = Files.writeString(cluster.shell().path("tasks"), "sleep 3600\n");
    Running client =
        cluster
            .evenkeel(
                "run", tasks, "--results", cluster.path("results"), "-Devenkeel.client.timeout=3s")
            .start();
    client.awaitStderr("Watch it at");

    client.kill();

    ApplicationReport report = cluster.awaitEnd(cluster.awaitApplication());
    assertThat(report.getFinalApplicationStatus()).isEqualTo(FinalApplicationStatus.FAILED);
    assertThat(report.getDiagnostics()).contains("client was silent", "--detach");
  }

  /** Returns once each of the two workers is in a command that waits for a file. */
  private Running startWaitingCommands(StandingApplication application) throws IOException {
    Path home = cluster.shell().directory();
    String command =
        "echo $CONTAINER_ID >> %s/started; until [ -e %<s/go ]; do sleep 0.1; done\n"
            .formatted(home);
    Path tasks = Files.writeString(home.resolve("tasks"), command.repeat(2));
    Running client =
        application.evenkeel("run", tasks, "--results", cluster.path("results"), "--json").start();
    Patience.await("both commands")
        .ignoreExceptions()
        .until(() -> Files.readAllLines(home.resolve("started")).size() == 2);
    return client;
  }

  private RMContainer aWorkerOf(StandingApplication application) {
    String id = ContainerProcesses.containerOf(application.processes().workers().get(0));
    return cluster.scheduler().getRMContainer(ContainerId.fromString(id));
  }

  private void assertDrains(StandingApplication application, RMContainer victim, Running client)
      throws IOException {
    String id = victim.getContainerId().toString();
    application
        .port()
        .awaitStatus(
            "a replacement beside the leaving worker",
            status ->
                status.get("workers").size() > 2
                    && status.findValuesAsText("leaving").contains("true"));
    Files.createFile(cluster.shell().path("go"));

    assertThat(client.awaitExit().assertSuccess().json().get("retries").asInt()).isZero();
    assertThat(Files.readAllLines(cluster.shell().path("started"))).hasSize(2);
    application
        .port()
        .awaitStatus(
            "the worker's release",
            status -> !status.get("workers").findValuesAsText("id").contains(id));
  }
}
