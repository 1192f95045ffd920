package io.evenkeel.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.evenkeel.sandbox.harness.Command;
import io.evenkeel.sandbox.harness.ContainerProcesses;
import io.evenkeel.sandbox.harness.EndToEnd;
import io.evenkeel.sandbox.harness.Patience;
import io.evenkeel.sandbox.harness.Shell;
import io.evenkeel.sandbox.harness.TestCluster;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.security.PrivilegedExceptionAction;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.AccessControlException;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.ContainerLaunchContext;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.YarnApplicationState;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The cluster behaves as a real one does, in the ways that other tests rely on. */
@EndToEnd
@EnabledOnOs(OS.LINUX)
class ClusterIT {
  private final TestCluster cluster;

  ClusterIT(TestCluster cluster) {
    this.cluster = cluster;
  }

  @Test
  @Tag("long")
  void runsAnApplicationWhoseLogsStayReadable() throws Exception {
    ApplicationId id = submit("default", 1024, probe("-Xmx128m"));

    ProcessHandle master = cluster.processes(id).awaitJvms(ProbeMaster.class.getName(), 1).get(0);
    String container = ContainerProcesses.containerOf(master);
    awaitState(id, YarnApplicationState.RUNNING);
    String logPage =
        cluster.yarn().getContainerReport(ContainerId.fromString(container)).getLogUrl()
            + "/stdout";
    assertThat(page(logPage)).contains("The probe is running");
    assertThat(page(cluster.resourceManagerPage())).contains("All Applications", id.toString());
    assertThat(page(cluster.yarn().getApplicationReport(id).getTrackingUrl()))
        .contains("Application " + id);

    cluster.fs().createNewFile(cluster.path("finish"));

    assertThat(cluster.awaitEnd(id).getFinalApplicationStatus())
        .isEqualTo(FinalApplicationStatus.SUCCEEDED);
    Patience.await("the logs to be aggregated")
        .until(
            () ->
                cluster
                    .yarn()
                    .getApplicationReport(id)
                    .getLogAggregationStatus()
                    .name()
                    .equals("SUCCEEDED"));
    assertThat(cluster.tool("yarn", "logs", "-applicationId", id).run().assertSuccess().stdout())
        .contains("The probe is running");
    assertThat(page(logPage)).contains("The probe is running");
  }

  @Test
  void killsContainersThatUseTooMuchMemory() throws Exception {
    ApplicationId virtual = submit("default", 1024, probe("-Xmx8g"));
    ApplicationId physical = submit("default", 256, "dd if=/dev/zero bs=350M count=1 | sleep 100");

    assertThat(cluster.awaitEnd(virtual).getDiagnostics()).contains("exitCode: -103");
    assertThat(cluster.awaitEnd(physical).getDiagnostics()).contains("exitCode: -104");
  }

  @Test
  void theTinyQueueHoldsTwoGibibytes() throws Exception {
    ApplicationId filler = submit(TestCluster.TINY_QUEUE, 2048, probe("-Xmx128m"));
    awaitState(filler, YarnApplicationState.RUNNING);
    ApplicationId waiting = submit(TestCluster.TINY_QUEUE, 256, "true");

    // A later application in the other queue comes and goes meanwhile.
    cluster.awaitEnd(submit("default", 256, "true"));
    assertThat(cluster.yarn().getApplicationReport(waiting).getLaunchTime()).isZero();

    cluster.fs().createNewFile(cluster.path("finish"));

    assertThat(cluster.awaitEnd(waiting).getLaunchTime()).isPositive();
  }

  @Test
  void blocksLieOnTheHostsOfNodeManagers() throws Exception {
    Path file = cluster.path("everywhere");
    try (OutputStream out = cluster.fs().create(file, (short) 3)) {
      out.write(1);
    }
    List<String> nodeHosts =
        cluster.yarn().getNodeReports().stream().map(node -> node.getNodeId().getHost()).toList();

    assertThat(nodeHosts).containsExactlyInAnyOrder("localhost", "127.0.0.2", "127.0.0.3");
    Patience.await("every replica to be reported")
        .untilAsserted(
            () -> {
              BlockLocation block = cluster.fs().getFileBlockLocations(file, 0, 1)[0];
              assertThat(block.getHosts()).containsExactlyInAnyOrderElementsOf(nodeHosts);
            });
  }

  @Test
  void enforcesPermissions() throws Exception {
    UserGroupInformation guest = UserGroupInformation.createRemoteUser("guest");
    PrivilegedExceptionAction<FileSystem> connect =
        () -> FileSystem.newInstance(cluster.configuration());
    try (FileSystem asGuest = guest.doAs(connect)) {
      assertThatThrownBy(() -> asGuest.mkdirs(cluster.path("mine")))
          .isInstanceOf(AccessControlException.class);
      assertThat(asGuest.getFileStatus(new Path("/tmp")).getPermission()).hasToString("rwxrwxrwt");
    }
  }

  @Test
  void containersSeeOnlyHadoop() throws Exception {
    String[] classpath =
        cluster.configuration().getStrings(YarnConfiguration.YARN_APPLICATION_CLASSPATH);

    assertThat(classpath).hasSize(2).startsWith(cluster.confDirectory().toString());
    assertThat(new File(classpath[1]).getParentFile().list())
        .anyMatch(jar -> jar.startsWith("hadoop-yarn-client"))
        .noneMatch(jar -> jar.matches(".*(evenkeel|junit|mapreduce|-tests\\.jar).*"));
  }

  @ParameterizedTest
  @CsvSource({
    "yarn application -list, Application-Id",
    "yarn queue -status tiny, Queue Name : tiny",
    "yarn version, Hadoop 3.",
    "hdfs dfsadmin -report, Live datanodes (3)",
    "hdfs fsck /tmp, is HEALTHY",
    "hdfs ec -listPolicies, RS-6-3-1024k",
    "hdfs getconf -confKey dfs.replication, 1",
    "hadoop fs -ls /, /user",
    "hadoop classpath, /conf:"
  })
  @Tag("long")
  void hasHadoopsCommands(String line, String expected) {
    String[] words = line.split(" ", -1);
    Command command = cluster.tool(words[0], (Object[]) Arrays.copyOfRange(words, 1, words.length));

    assertThat(command.run().assertSuccess().stdout()).contains(expected);
  }

  private String probe(String heap) {
    return "{{JAVA_HOME}}/bin/java "
        + heap
        + " -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:CompressedClassSpaceSize=64m "
        + ProbeMaster.class.getName()
        + " "
        + cluster.path("finish")
        + " 1><LOG_DIR>/stdout 2><LOG_DIR>/stderr";
  }

  private ApplicationId submit(String queue, int memoryMb, String command) throws Exception {
    String classpath =
        String.join(
                ":",
                cluster.configuration().getStrings(YarnConfiguration.YARN_APPLICATION_CLASSPATH))
            + ":"
            + Shell.CHECKOUT.resolve("sandbox/target/test-classes");
    ApplicationSubmissionContext application =
        cluster.yarn().createApplication().getApplicationSubmissionContext();
    application.setQueue(queue);
    application.setMaxAppAttempts(1);
    application.setResource(Resource.newInstance(memoryMb, 1));
    application.setAMContainerSpec(
        ContainerLaunchContext.newInstance(
            Map.of(), Map.of("CLASSPATH", classpath), List.of(command), null, null, null));
    return cluster.yarn().submitApplication(application);
  }

  private ApplicationReport awaitState(ApplicationId id, YarnApplicationState state) {
    ApplicationReport report =
        Patience.await(id + " to be " + state)
            .until(
                () -> cluster.yarn().getApplicationReport(id),
                found -> found.getYarnApplicationState().compareTo(state) >= 0);
    assertThat(report.getYarnApplicationState()).as(report.getDiagnostics()).isEqualTo(state);
    return report;
  }

  private static String page(Object address) throws IOException {
    try (InputStream in = URI.create(address.toString()).toURL().openStream()) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }
}
