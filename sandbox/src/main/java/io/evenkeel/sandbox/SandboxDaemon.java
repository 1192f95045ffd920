package io.evenkeel.sandbox;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Locale;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The background JVM that holds the cluster. Arguments: state directory, nodes, MiB a node. */
public final class SandboxDaemon {
  private static final Logger LOG = LoggerFactory.getLogger(SandboxDaemon.class);

  private SandboxDaemon() {}

  public static void main(String[] arguments) throws InterruptedException {
    StateDirectory state = new StateDirectory(Path.of(arguments[0]));
    ClusterSize size =
        new ClusterSize(Integer.parseInt(arguments[1]), Integer.parseInt(arguments[2]));
    try {
      SandboxInstallation installation = SandboxInstallation.current();
      MiniCluster cluster = MiniCluster.start(installation, state, size);
      Path draft = state.data().resolve("ready");
      Files.writeString(draft, describe(installation, state, size, cluster));
      Files.move(draft, state.ready(), StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException | RuntimeException | Error e) {
      LOG.error("The cluster did not start", e);
      System.err.println(ExceptionUtils.getRootCauseMessage(e));
      // Half-started services hold threads and shutdown hooks that would delay the report.
      Runtime.getRuntime().halt(1);
    }
    Thread.currentThread().join();
  }

  private static String describe(
      SandboxInstallation installation,
      StateDirectory state,
      ClusterSize size,
      MiniCluster cluster) {
    return String.format(
        Locale.ROOT,
        """
        Hadoop %s, %d %s of %d MiB.
          ResourceManager  %s
          NameNode         %s
          File system      %s
          Log              %s
        """,
        installation.hadoopVersion(),
        size.nodes(),
        size.nodes() == 1 ? "node" : "nodes",
        size.nodeMemoryMb(),
        cluster.resourceManagerPage(),
        cluster.nameNodePage(),
        cluster.hdfs().getURI(),
        state.log());
  }
}
