package io.evenkeel.sandbox;

import java.io.Writer;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.ha.HAServiceProtocol;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.MiniYARNCluster;
import org.apache.hadoop.yarn.server.resourcemanager.recovery.FileSystemRMStateStore;

/**
 * YARN with two ResourceManagers, on the local file system, until it is killed. The second takes
 * over when a file named {@code fail} appears. Arguments: a directory, and the containers' jars.
 */
public final class FailoverCluster {
  private FailoverCluster() {}

  public static void main(String[] arguments) throws Exception {
    LoopbackHosts.writeHostsFile();
    Path directory = Path.of(arguments[0]);
    Path confDirectory = Files.createDirectories(directory.resolve("conf"));
    Configuration site = new Configuration(false);
    site.set("yarn.application.classpath", confDirectory + "," + arguments[1] + "/*");
    site.setBoolean(YarnConfiguration.RM_HA_ENABLED, true);
    site.setBoolean(YarnConfiguration.AUTO_FAILOVER_ENABLED, false);
    site.set(YarnConfiguration.RM_CLUSTER_ID, "pair");
    site.set(YarnConfiguration.RM_HA_IDS, "rm1,rm2");
    // The proxy reads this file, and cannot tell by their addresses which of the two is local.
    site.set(YarnConfiguration.RM_HA_ID, "rm1");
    site.setInt(YarnConfiguration.RESOURCEMANAGER_CONNECT_RETRY_INTERVAL_MS, 200);
    List<ServerSocket> held = new ArrayList<>();
    for (String key : YarnConfiguration.getServiceAddressConfKeys(site)) {
      for (String id : List.of(".rm1", ".rm2")) {
        ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        held.add(free);
        site.set(key + id, "localhost:" + free.getLocalPort());
      }
    }
    try (Writer out = Files.newBufferedWriter(confDirectory.resolve("yarn-site.xml"))) {
      site.writeXml(out);
    }

    Configuration conf = new YarnConfiguration();
    site.forEach(property -> conf.set(property.getKey(), property.getValue()));
    conf.setBoolean(YarnConfiguration.YARN_MINICLUSTER_FIXED_PORTS, true);
    conf.setBoolean(YarnConfiguration.YARN_MINICLUSTER_USE_RPC, true);
    conf.setBoolean(YarnConfiguration.RECOVERY_ENABLED, true);
    conf.set(YarnConfiguration.RM_STORE, FileSystemRMStateStore.class.getName());
    conf.set(
        YarnConfiguration.FS_RM_STATE_STORE_URI, directory.resolve("state").toUri().toString());
    conf.set("hadoop.tmp.dir", directory.resolve("tmp").toString());
    conf.set(
        "yarn.node-attribute.fs-store.root-dir",
        directory.resolve("attributes").toUri().toString());
    conf.setInt("yarn.minicluster.yarn.nodemanager.resource.memory-mb", 8192);
    conf.setInt(
        "yarn.nodemanager.disk-health-checker.max-disk-utilization-per-disk-percentage", 100);
    DefaultMetricsSystem.setMiniClusterMode(true);
    System.setProperty("test.build.data", directory.resolve("yarn").toString());
    for (ServerSocket socket : held) {
      socket.close();
    }
    MiniYARNCluster yarn = new MiniYARNCluster("pair", 2, 1, 1, 1);
    yarn.init(conf);
    yarn.start();
    System.err.println("The cluster is ready.");

    while (!Files.exists(directory.resolve("fail"))) {
      Thread.sleep(50);
    }
    yarn.stopResourceManager(0);
    yarn.getResourceManager(1)
        .getRMContext()
        .getRMAdminService()
        .transitionToActive(
            new HAServiceProtocol.StateChangeRequestInfo(
                HAServiceProtocol.RequestSource.REQUEST_BY_USER));
    System.err.println("The second has taken over.");
    Thread.currentThread().join();
  }
}
