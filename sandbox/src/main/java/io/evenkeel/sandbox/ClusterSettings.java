package io.evenkeel.sandbox;

import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/** Where the sandbox's daemons depart from Hadoop's defaults. */
final class ClusterSettings {
  /** The memory of the queue {@code tiny}, unless that is over half of the cluster's. */
  private static final int TINY_QUEUE_MB = 2048;

  private ClusterSettings() {}

  static Configuration forDaemons(StateDirectory state, ClusterSize size) {
    Configuration conf = new YarnConfiguration();
    conf.set("hadoop.tmp.dir", state.data().resolve("tmp").toString());
    conf.set(
        "yarn.node-attribute.fs-store.root-dir",
        state.data().resolve("attributes").toUri().toString());
    conf.setBoolean("yarn.node-labels.enabled", true);
    conf.set(
        "yarn.node-labels.fs-store.root-dir", state.data().resolve("labels").toUri().toString());
    sharedHdfs().forEach(conf::set);
    sharedYarn(state).forEach(conf::set);
    storage(conf);
    // Encryption zones need a key store. The NameNode tells clients where it is.
    conf.set(
        "hadoop.security.key.provider.path", "jceks://file" + state.data().resolve("keys.jceks"));
    nodes(conf, size);
    // A real NodeManager passes this on to its containers, which find the node's hdfs by it.
    conf.set("yarn.nodemanager.admin-env", "HADOOP_HDFS_HOME=" + state.bin().getParent());
    scheduler(conf, size);
    logServer(conf);
    return conf;
  }

  /** The part of hdfs-site.xml that is the same for daemons and clients. */
  static Map<String, String> sharedHdfs() {
    // More replicas would only go to the same disk.
    return Map.of("dfs.replication", "1");
  }

  /** The part of yarn-site.xml that is the same for daemons and clients. */
  static Map<String, String> sharedYarn(StateDirectory state) {
    return Map.of(
        "yarn.application.classpath", state.conf() + "," + state.jars() + "/*",
        "yarn.scheduler.minimum-allocation-mb", "256",
        "yarn.scheduler.maximum-allocation-mb", "8192",
        "yarn.scheduler.maximum-allocation-vcores", "4",
        "yarn.log-aggregation-enable", "true",
        "yarn.nodemanager.remote-app-log-dir", "/app-logs",
        "yarn.client.application-client-protocol.poll-interval-ms", "50");
  }

  private static void storage(Configuration conf) {
    conf.setBoolean("dfs.permissions.enabled", true);
    conf.setInt("dfs.heartbeat.interval", 1);
    conf.setInt("dfs.namenode.redundancy.interval.seconds", 1);
    conf.setInt("dfs.namenode.replication.max-streams", 32);
    conf.setInt("dfs.namenode.replication.max-streams-hard-limit", 32);
    conf.setInt("dfs.namenode.replication.work.multiplier.per.iteration", 32);
    // Small blocks let small files have many.
    conf.setInt("dfs.namenode.fs-limits.min-block-size", 0);
    // With so few nodes, any that is in use looks overloaded beside the others.
    conf.setBoolean("dfs.namenode.redundancy.considerLoad", false);
    conf.setInt("dfs.datanode.scan.period.hours", -1);
    // Closing a file often outruns the DataNode's report, and by default then sleeps for 400 ms.
    conf.setInt("dfs.client.block.write.locateFollowingBlock.initial.delay.ms", 4);
    conf.setInt("dfs.client.block.write.locateFollowingBlock.retries", 12);
  }

  private static void nodes(Configuration conf, ClusterSize size) {
    conf.setInt("yarn.minicluster.yarn.nodemanager.resource.memory-mb", size.nodeMemoryMb());
    conf.setInt("yarn.nodemanager.resource.cpu-vcores", 8);
    // Without the first, MiniYARNCluster turns the checks off.
    conf.setBoolean("yarn.minicluster.control-resource-monitoring", true);
    conf.setBoolean("yarn.nodemanager.pmem-check-enabled", true);
    conf.setBoolean("yarn.nodemanager.vmem-check-enabled", true);
    // By default the NodeManager leaves the checks to cgroups, even where it has none.
    conf.setBoolean("yarn.nodemanager.resource.memory.enforced", false);
    conf.setInt("yarn.nodemanager.container-monitor.interval-ms", 1000);
    conf.setInt("yarn.resourcemanager.nodemanagers.heartbeat-interval-ms", 100);
    conf.setInt(
        "yarn.nodemanager.disk-health-checker.max-disk-utilization-per-disk-percentage", 100);
    conf.setBoolean("yarn.log-aggregation.enable-local-cleanup", false);
  }

  private static void scheduler(Configuration conf, ClusterSize size) {
    // Until this has passed, the largest container is not held to the largest node.
    conf.setInt("yarn.resourcemanager.work-preserving-recovery.scheduling-wait-ms", 0);
    String capacity = "yarn.scheduler.capacity.";
    // One MiB over, so that rounding down to whole containers does not lose one.
    float tinyPercent = Math.min(50, 100f * (TINY_QUEUE_MB + 1) / size.totalMemoryMb());
    conf.setFloat(capacity + "maximum-am-resource-percent", 1);
    conf.set(capacity + "root.queues", "default,tiny");
    conf.setFloat(capacity + "root.default.capacity", 100 - tinyPercent);
    conf.setFloat(capacity + "root.default.maximum-capacity", 100);
    conf.setFloat(capacity + "root.default.user-limit-factor", 2);
    conf.setFloat(capacity + "root.tiny.capacity", tinyPercent);
    conf.setFloat(capacity + "root.tiny.maximum-capacity", tinyPercent);
    conf.setInt(capacity + "root.tiny.maximum-allocation-mb", TINY_QUEUE_MB);
  }

  private static void logServer(Configuration conf) {
    String history = "mapreduce.jobhistory.";
    conf.set(history + "address", "localhost:0");
    conf.set(history + "admin.address", "localhost:0");
    conf.set(history + "webapp.address", "localhost:0");
    conf.set(history + "done-dir", "/mr-history/done");
    conf.set(history + "intermediate-done-dir", "/mr-history/intermediate");
  }
}
