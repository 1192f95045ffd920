package io.evenkeel.sandbox.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.yarn.api.records.ApplicationId;

/** A standing application with two small workers, for all the tests of a class. */
public record StandingApplication(
    TestCluster cluster, ApplicationId id, NodeJava java, ControlPort port) {
  public static StandingApplication start(TestCluster cluster, Object... options)
      throws IOException {
    NodeJava java = new NodeJava(cluster.shell());
    // Nodes keep this from one class's application to the next.
    Path jar = new Path("/apps/evenkeel.jar");
    if (!cluster.fs().exists(jar)) {
      cluster.fs().copyFromLocalFile(new Path(Shell.PRODUCT_JAR.toUri()), jar);
    }
    Outcome started =
        cluster
            .evenkeel(
                "start", "--workers", 2, "--worker-memory", "512m", "--java-home", java.home())
            // A paused worker is to hold its tasks for as long as a test needs.
            .with("-D", "evenkeel.worker.timeout=10m")
            .with("-D", "evenkeel.jar=" + jar)
            .with(options)
            .run()
            .assertSuccess();
    ApplicationId id = cluster.awaitApplication();
    assertThat(started.stdout()).isEqualTo(id + "\n");
    return new StandingApplication(
        cluster, id, java, new ControlPort(cluster, id, new Path(".evenkeel/" + id)));
  }

  /** {@code bin/evenkeel ARGUMENTS --app ID}. */
  public Command evenkeel(Object... arguments) {
    return cluster.evenkeel(arguments).with("--app", id);
  }

  public ContainerProcesses processes() {
    return cluster.processes(id);
  }

  public Paused pauseWorkers() {
    return Paused.all(processes().workers());
  }

  /** Where one of its processes listens. */
  public List<URI> portsOf(ProcessHandle process) {
    return cluster
        .shell()
        .command("ss", "-Hltnp")
        .run()
        .stdout()
        .lines()
        .filter(line -> line.contains("pid=" + process.pid() + ","))
        .map(line -> URI.create("http://" + line.split("\\s+", -1)[3]))
        .toList();
  }
}
