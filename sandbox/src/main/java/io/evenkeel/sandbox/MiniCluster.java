package io.evenkeel.sandbox;

import java.io.IOException;
import java.net.URI;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.mapreduce.v2.hs.JobHistoryServer;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.MiniYARNCluster;

/**
 * HDFS and YARN in this JVM, on loopback. The JVM must have been started with {@code
 * -Djdk.net.hosts.file} naming a file that may be written, and with {@code JAVA_HOME} set.
 */
public final class MiniCluster implements AutoCloseable {
  private final MiniDFSCluster hdfs;
  private final MiniYARNCluster yarn;
  private final JobHistoryServer logServer;

  private MiniCluster(MiniDFSCluster hdfs, MiniYARNCluster yarn, JobHistoryServer logServer) {
    this.hdfs = hdfs;
    this.yarn = yarn;
    this.logServer = logServer;
  }

  /** Starts the cluster, and fills the empty {@code state} with its data and its clients' files. */
  public static MiniCluster start(
      SandboxInstallation installation, StateDirectory state, ClusterSize size) throws IOException {
    LoopbackHosts.writeHostsFile();
    DefaultMetricsSystem.setMiniClusterMode(true);
    // MiniYARNCluster can be told in no other way where to keep its files.
    System.setProperty("test.build.data", state.data().toString());

    Configuration conf = ClusterSettings.forDaemons(state, size);
    MiniDFSCluster hdfs = startHdfs(conf, state, size);
    JobHistoryServer logServer;
    try (ResourceManagerPorts reserved = new ResourceManagerPorts(conf)) {
      logServer = startLogServer(conf);
    }
    MiniYARNCluster yarn = startYarn(conf, size);

    ClientFiles files = new ClientFiles(state);
    files.writeCommands(installation);
    files.writeConfiguration(yarn.getConfig());
    return new MiniCluster(hdfs, yarn, logServer);
  }

  public MiniDFSCluster hdfs() {
    return hdfs;
  }

  public MiniYARNCluster yarn() {
    return yarn;
  }

  public URI resourceManagerPage() {
    return URI.create(
        "http://" + yarn.getConfig().get(YarnConfiguration.RM_WEBAPP_ADDRESS) + "/cluster/apps");
  }

  public URI nameNodePage() {
    return URI.create("http://localhost:" + hdfs.getNameNode().getHttpAddress().getPort() + "/");
  }

  @Override
  public void close() {
    yarn.stop();
    logServer.stop();
    hdfs.shutdown();
  }

  private static MiniDFSCluster startHdfs(
      Configuration conf, StateDirectory state, ClusterSize size) throws IOException {
    // MiniDFSCluster lets a shared host name beat each node's own, so the shared one is a variable.
    conf.set("dfs.datanode.hostname", "${sandbox.node.host}");
    Configuration[] nodes = new Configuration[size.nodes()];
    for (int i = 0; i < nodes.length; i++) {
      nodes[i] = new Configuration(false);
      nodes[i].set("sandbox.node.host", LoopbackHosts.ofNode(i));
      nodes[i].set("dfs.datanode.http.address", LoopbackHosts.ofNode(i) + ":0");
      // The NameNode hands out the address that a DataNode called from, which is always this one.
      nodes[i].set("dfs.datanode.address", "127.0.0.1:0");
      nodes[i].set("dfs.datanode.ipc.address", "127.0.0.1:0");
    }
    MiniDFSCluster hdfs =
        new MiniDFSCluster.Builder(conf, state.data().resolve("hdfs").toFile())
            .numDataNodes(size.nodes())
            .storagesPerDatanode(1)
            .dataNodeConfOverlays(nodes)
            .checkDataNodeAddrConfig(true)
            .checkDataNodeHostConfig(true)
            .checkExitOnShutdown(false)
            .build();
    conf.set("fs.defaultFS", hdfs.getURI().toString());
    conf.set(
        "dfs.namenode.http-address", "localhost:" + hdfs.getNameNode().getHttpAddress().getPort());

    FileSystem files = hdfs.getFileSystem();
    FileSystem.mkdirs(files, new Path("/tmp"), new FsPermission((short) 01777));
    files.mkdirs(files.getHomeDirectory());
    return hdfs;
  }

  /** NodeManagers send readers here for the logs of applications that have ended. */
  private static JobHistoryServer startLogServer(Configuration conf) {
    JobHistoryServer server = new JobHistoryServer();
    server.init(new Configuration(conf));
    server.start();
    int port = WebPages.separate(server.getClientService()).port();
    conf.set(
        YarnConfiguration.YARN_LOG_SERVER_URL, "http://localhost:" + port + "/jobhistory/logs");
    return server;
  }

  private static MiniYARNCluster startYarn(Configuration conf, ClusterSize size) {
    // Hadoop 3.3's proxy redirects by the default settings, not by the ResourceManager's.
    System.setProperty(
        "sandbox.resourcemanager.webapp.address", conf.get(YarnConfiguration.RM_WEBAPP_ADDRESS));
    Configuration.addDefaultResource("io/evenkeel/sandbox/proxy-site.xml");

    MiniYARNCluster yarn = new MiniYARNCluster("yarn", size.nodes(), 1, 1);
    yarn.init(conf);
    for (int i = 0; i < size.nodes(); i++) {
      // Initialising puts every node on localhost; the addresses are read only at the start.
      Configuration node = yarn.getNodeManager(i).getConfig();
      node.set(YarnConfiguration.NM_ADDRESS, LoopbackHosts.ofNode(i) + ":0");
      node.set(YarnConfiguration.NM_WEBAPP_ADDRESS, LoopbackHosts.ofNode(i) + ":0");
    }
    yarn.start();
    WebPages.separate(yarn.getResourceManager());
    for (int i = 0; i < size.nodes(); i++) {
      WebPages.separateNode(yarn.getNodeManager(i));
    }
    return yarn;
  }
}
