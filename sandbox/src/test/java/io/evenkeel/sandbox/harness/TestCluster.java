package io.evenkeel.sandbox.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.evenkeel.sandbox.ClusterSize;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.hdfs.protocol.HdfsConstants;
import org.apache.hadoop.hdfs.server.protocol.NamenodeProtocols;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.ContainerLaunchContext;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.YarnApplicationState;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.server.MiniYARNCluster;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacityScheduler;

/**
 * One test's use of the shared cluster. What the test leaves running or in its paths is removed.
 */
public final class TestCluster implements AutoCloseable {
  /** A queue with room for 2 GiB of containers in all. */
  public static final String TINY_QUEUE = "tiny";

  private static final Set<YarnApplicationState> ENDED =
      Set.of(
          YarnApplicationState.FINISHED, YarnApplicationState.FAILED, YarnApplicationState.KILLED);

  private final SharedCluster shared;
  private final Shell shell;
  private final Path directory;
  private final Set<ApplicationId> earlierApplications = new HashSet<>();

  TestCluster(SharedCluster shared, Shell shell) throws IOException, YarnException {
    this.shared = shared;
    this.shell = shell;
    this.directory = new Path("/tests", UUID.randomUUID().toString());
    fs().mkdirs(directory);
    yarn().getApplications().forEach(report -> earlierApplications.add(report.getApplicationId()));
  }

  /** {@code yarn jar evenkeel.jar ARGUMENTS}. */
  public Command yarnJar(Object... arguments) {
    return tool("yarn", "jar", Shell.PRODUCT_JAR).with(arguments);
  }

  /** {@code bin/evenkeel ARGUMENTS}, with this cluster configured. */
  public Command evenkeel(Object... arguments) {
    return configured(shell.evenkeel(arguments));
  }

  /** Any program, with this cluster configured. */
  public Command program(Object... words) {
    return configured(shell.command(words));
  }

  /** The sandbox's {@code hadoop}, {@code hdfs} or {@code yarn}. */
  public Command tool(String name, Object... arguments) {
    return configured(shell.command(shared.state.bin().resolve(name)).with(arguments));
  }

  /** Runs commands with no Hadoop configured, and has the test's local directory. */
  public Shell shell() {
    return shell;
  }

  /** A path in a directory of HDFS that is this test's alone. */
  public Path path(String name) {
    return new Path(directory, name);
  }

  public DistributedFileSystem fs() throws IOException {
    return miniHdfs().getFileSystem();
  }

  public void createEncryptionZone(Path zone) throws IOException {
    fs().mkdirs(zone);
    fs().createEncryptionZone(zone, SharedCluster.ENCRYPTION_KEY);
  }

  /** The NameNode refuses every change until this is closed. */
  public Closeable enterSafeMode() throws IOException {
    NamenodeProtocols nameNode = miniHdfs().getNameNodeRpc();
    nameNode.setSafeMode(HdfsConstants.SafeModeAction.SAFEMODE_ENTER, false);
    return () -> nameNode.setSafeMode(HdfsConstants.SafeModeAction.SAFEMODE_LEAVE, false);
  }

  public YarnClient yarn() {
    return shared.yarn;
  }

  /** A copy of the settings that clients have. */
  public Configuration configuration() {
    return new YarnConfiguration(shared.clientSettings);
  }

  public java.nio.file.Path confDirectory() {
    return shared.state.conf();
  }

  public MiniDFSCluster miniHdfs() {
    return shared.daemons.hdfs();
  }

  public MiniYARNCluster miniYarn() {
    return shared.daemons.yarn();
  }

  public CapacityScheduler scheduler() {
    return (CapacityScheduler) miniYarn().getResourceManager().getResourceScheduler();
  }

  public URI resourceManagerPage() {
    return shared.daemons.resourceManagerPage();
  }

  /** The applications submitted since this test began, oldest first. */
  public List<ApplicationReport> applications() throws IOException, YarnException {
    return yarn().getApplications().stream()
        .filter(report -> !earlierApplications.contains(report.getApplicationId()))
        .sorted(Comparator.comparing(ApplicationReport::getApplicationId))
        .toList();
  }

  /** Waits for this test's first application to be submitted. */
  public ApplicationId awaitApplication() {
    return Patience.await("an application")
        .until(this::applications, reports -> !reports.isEmpty())
        .get(0)
        .getApplicationId();
  }

  public ApplicationReport awaitEnd(ApplicationId application) {
    return Patience.await("the end of " + application)
        .until(
            () -> yarn().getApplicationReport(application),
            report -> ENDED.contains(report.getYarnApplicationState()));
  }

  /** The sorted names in a directory of HDFS, hidden ones too. One that is missing has none. */
  public List<String> names(Path parent) throws IOException {
    return fs().exists(parent)
        ? Arrays.stream(fs().listStatus(parent))
            .map(entry -> entry.getPath().getName())
            .sorted()
            .toList()
        : List.of();
  }

  /** What this test's applications have in the default staging area. */
  public List<String> staged() throws IOException, YarnException {
    List<String> ids =
        applications().stream().map(report -> report.getApplicationId().toString()).toList();
    return names(new Path(".evenkeel")).stream()
        .filter(name -> ids.stream().anyMatch(name::startsWith))
        .toList();
  }

  /** The log directory of every container that a NodeManager has started for an application. */
  public List<File> containersLaunched(ApplicationId application) {
    List<File> containers = new ArrayList<>();
    for (int node = 0; node < ClusterSize.DEFAULT.nodes(); node++) {
      String logs = miniYarn().getNodeManager(node).getConfig().get(YarnConfiguration.NM_LOG_DIRS);
      Stream.ofNullable(new File(logs, application.toString()).listFiles())
          .flatMap(Arrays::stream)
          .forEach(containers::add);
    }
    return containers;
  }

  /** All the logs of all its containers, with their launch scripts. */
  public String logs(ApplicationId application) throws IOException {
    StringBuilder text = new StringBuilder();
    for (File container : containersLaunched(application)) {
      for (File log : container.listFiles()) {
        text.append(new String(Files.readAllBytes(log.toPath()), UTF_8));
      }
    }
    return text.toString();
  }

  /** Starts an application that takes all of the tiny queue and does nothing. */
  public ApplicationId fillTinyQueue() throws IOException, YarnException {
    var filler = yarn().createApplication().getApplicationSubmissionContext();
    filler.setQueue(TINY_QUEUE);
    filler.setResource(Resource.newInstance(2048, 1));
    filler.setAMContainerSpec(
        ContainerLaunchContext.newInstance(
            Map.of(), Map.of(), List.of("sleep 600"), null, null, null));
    ApplicationId id = yarn().submitApplication(filler);
    Patience.await("the filler's launch").until(() -> !containersLaunched(id).isEmpty());
    return id;
  }

  public ContainerProcesses processes(ApplicationId application) {
    return new ContainerProcesses(application);
  }

  @Override
  public void close() throws IOException, YarnException {
    // Clients go first, so that none submits an application after the sweep.
    shell.killCommands();
    for (ApplicationReport report : applications()) {
      if (!ENDED.contains(report.getYarnApplicationState())) {
        yarn().killApplication(report.getApplicationId());
      }
      processes(report.getApplicationId()).awaitNone();
    }
    fs().delete(directory, true);
  }

  private Command configured(Command command) {
    return command
        .env("HADOOP_CONF_DIR", shared.state.conf())
        .env("EVENKEEL_CLASS_CACHE", "")
        .env("XDG_CACHE_HOME", shared.clientCache)
        .env("HADOOP_CLIENT_OPTS", Shell.QUICK_START + " " + Shell.UNVERIFIED)
        .env("PATH", shared.state.bin() + ":" + System.getenv("PATH"));
  }
}
