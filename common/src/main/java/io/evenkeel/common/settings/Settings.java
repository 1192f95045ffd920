package io.evenkeel.common.settings;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;

/**
 * The settings of the runtime. A kind of job lists its own. A test holds docs/settings.md to these
 * declarations.
 */
public final class Settings {
  public static final int MAX_WORKERS = 10_000;

  public static final Setting<Optional<Integer>> WORKERS =
      new Setting<>(
          "evenkeel.workers",
          "workers",
          "N",
          "auto",
          ValueParsers.unless("auto", ValueParsers.integer(1, MAX_WORKERS)),
          "How many workers to use. auto gives a job from 2 to 32 by its size, a standing"
              + " application 2, and --local one for each core.");
  public static final Setting<Integer> WORKER_CORES =
      new Setting<>(
          "evenkeel.worker.cores",
          "worker-cores",
          "N",
          "1",
          ValueParsers.integer(1, 256),
          "Cores, and so compute threads, for each worker.");
  public static final Setting<Long> WORKER_MEMORY =
      new Setting<>(
          "evenkeel.worker.memory",
          "worker-memory",
          "SIZE",
          "2g",
          ValueParsers.bytes(WorkerShape.MIN_MEMORY_BYTES),
          "Each worker's whole container: heap, buffers and overhead.");
  public static final Setting<Long> MASTER_MEMORY =
      new Setting<>(
          "evenkeel.master.memory",
          "master-memory",
          "SIZE",
          "1g",
          ValueParsers.bytes(512 << 20),
          "The master's whole container.");
  public static final Setting<String> POLICY =
      new Setting<>(
          "evenkeel.policy",
          "policy",
          "NAME",
          "entropy",
          ValueParsers.oneOf(List.of("entropy", "paper", "count", "round-robin", "pull", "block")),
          "How tasks are balanced: entropy, or for comparison paper, count, round-robin, pull and"
              + " (for export) block.");
  public static final Setting<Double> ENTROPY_THRESHOLD =
      new Setting<>(
          "evenkeel.entropy-threshold",
          "entropy-threshold",
          "X",
          "0.98",
          ValueParsers::fraction,
          "Tasks move only while the load is less even than this, from 0 to 1.");
  public static final Setting<Duration> TIMEOUT =
      new Setting<>(
          "evenkeel.timeout",
          "timeout",
          "TIME",
          "0",
          ValueParsers::time,
          "Fail a job that has not ended after this long. 0 is no limit.");
  public static final Setting<Duration> IDLE_TIMEOUT =
      new Setting<>(
          "evenkeel.idle-timeout",
          "idle-timeout",
          "TIME",
          "30m",
          ValueParsers::time,
          "End a standing application that has had no job for this long. 0 is never.");
  public static final Setting<Duration> WORKER_IDLE_TIMEOUT =
      new Setting<>(
          "evenkeel.worker.idle-timeout",
          null,
          "TIME",
          "10m",
          ValueParsers::time,
          "A standing application that has had no job for this long gives its workers back to YARN,"
              + " and asks again for the next job. 0 is never.");

  public static final Setting<Duration> CLIENT_TIMEOUT =
      new Setting<>(
          "evenkeel.client.timeout",
          null,
          "TIME",
          "10m",
          ValueParsers::time,
          "Cancel a job whose client has been silent for this long, unless it was started with"
              + " --detach. 0 is never.");

  public static final Setting<Duration> FS_RETRY_TIMEOUT =
      new Setting<>(
          "evenkeel.fs.retry-timeout",
          null,
          "TIME",
          "5m",
          ValueParsers::time,
          "How long a step waits for a file system that is in safe mode, failing over or out of"
              + " reach. 0 is not at all.");

  public static final Setting<String> QUEUE =
      new Setting<>(
          "evenkeel.queue", "queue", "NAME", "default", Function.identity(), "The YARN queue.");
  public static final Setting<Optional<String>> NAME =
      new Setting<>(
          "evenkeel.name",
          "name",
          "TEXT",
          "",
          ValueParsers.unless("", Function.identity()),
          "The application's name in YARN, if not a description of its job.");
  public static final Setting<List<String>> TAGS =
      new Setting<>(
          "evenkeel.tags",
          "tags",
          "A,B",
          "",
          ValueParsers::list,
          "The application's tags in YARN.");
  public static final Setting<Optional<String>> NODE_LABEL =
      new Setting<>(
          "evenkeel.node-label",
          "node-label",
          "LABEL",
          "",
          ValueParsers.unless("", Function.identity()),
          "Run on nodes with this label.");
  public static final Setting<Optional<String>> MASTER_NODE_LABEL =
      new Setting<>(
          "evenkeel.master.node-label",
          "master-node-label",
          "LABEL",
          "",
          ValueParsers.unless("", Function.identity()),
          "Run the master on nodes with this label instead.");
  public static final Setting<Optional<String>> JAVA_HOME =
      new Setting<>(
          "evenkeel.java-home",
          "java-home",
          "DIR",
          "",
          ValueParsers.unless("", ValueParsers::nodePath),
          "Java 17 or later on the nodes, if the NodeManagers' own is older.");
  public static final Setting<Optional<String>> JAVA_ARCHIVE =
      new Setting<>(
          "evenkeel.java-archive",
          "java-archive",
          "FILE",
          "",
          ValueParsers.unless("", Function.identity()),
          "A .tar.gz of Java 17 or later, in one directory, to ship to nodes that have none.");

  public static final Setting<Optional<String>> INSTALLED_JAR =
      new Setting<>(
          "evenkeel.jar",
          null,
          "FILE",
          "",
          ValueParsers.unless("", Function.identity()),
          "A copy of this evenkeel.jar in HDFS. It spares each application the upload, and the"
              + " nodes keep it.");

  public static final Setting<Optional<String>> PRINCIPAL =
      new Setting<>(
          "evenkeel.kerberos.principal",
          "principal",
          "NAME",
          "",
          ValueParsers.unless("", Function.identity()),
          "Log in to Kerberos as this principal, with --keytab.");

  public static final Setting<Optional<String>> KEYTAB =
      new Setting<>(
          "evenkeel.kerberos.keytab",
          "keytab",
          "FILE",
          "",
          ValueParsers.unless("", Function.identity()),
          "The principal's local keytab. A new application's master gets a copy, and so outlives"
              + " its first tokens.");

  public static final Setting<Optional<Boolean>> TLS =
      new Setting<>(
          "evenkeel.tls",
          null,
          "BOOLEAN",
          "auto",
          ValueParsers.oneOf(List.of("auto", "true", "false"))
              .andThen(ValueParsers.unless("auto", Boolean::valueOf)),
          "Encrypt the traffic between client, master and workers. --tls makes it true, and auto is"
              + " true under Kerberos.");

  public static final Setting<List<String>> VIEW_USERS =
      acl("view", "users", "see the page and the logs");
  public static final Setting<List<String>> VIEW_GROUPS =
      acl("view", "groups", "see the page and the logs");
  public static final Setting<List<String>> MODIFY_USERS =
      acl("modify", "users", "kill the application");
  public static final Setting<List<String>> MODIFY_GROUPS =
      acl("modify", "groups", "kill the application");

  public static final Setting<String> STAGING_DIR =
      new Setting<>(
          "evenkeel.staging-dir",
          "staging-dir",
          "DIR",
          ".evenkeel",
          Function.identity(),
          "Where applications keep their files. A relative path is in your home directory on the"
              + " default file system.");
  public static final Setting<Duration> START_TIMEOUT =
      new Setting<>(
          "evenkeel.start-timeout",
          null,
          "TIME",
          "10m",
          ValueParsers::timeOfASecondOrMore,
          "How long a client waits for YARN to start a master, or for a silent master to answer.");
  public static final Setting<Integer> MASTER_ATTEMPTS =
      new Setting<>(
          "evenkeel.master.attempts",
          null,
          "N",
          "2",
          ValueParsers.integer(1, 100),
          "How many masters YARN may start for one application, within the cluster's own limit.");
  public static final Setting<PortRange> MASTER_PORTS =
      new Setting<>(
          "evenkeel.master.control-ports",
          null,
          "PORTS",
          "0",
          PortRange::parse,
          "The ports, such as 41000-41100, at which the master may listen for clients and workers."
              + " 0 is any.");
  public static final Setting<PortRange> PAGE_PORTS =
      new Setting<>(
          "evenkeel.master.page-ports",
          null,
          "PORTS",
          "0",
          PortRange::parse,
          "The ports at which the master may serve its web page to YARN's proxy. 0 is any.");

  public static final Setting<Integer> SLOWDOWN =
      new Setting<>(
          "evenkeel.drill.slowdown",
          null,
          "N",
          "1",
          ValueParsers.integer(1, 100),
          "Makes a job's first worker take this many times as long, without telling the balancer,"
              + " so that you can watch what it does. It does not slow exports.");

  public static final Setting<Duration> MASTER_TIMEOUT =
      new Setting<>(
          "evenkeel.master.timeout",
          null,
          "TIME",
          "5m",
          ValueParsers::timeOfASecondOrMore,
          "A worker that reaches no master for this long exits.");
  public static final Setting<Duration> WORKER_START_TIMEOUT =
      new Setting<>(
          "evenkeel.worker.start-timeout",
          null,
          "TIME",
          "2m",
          ValueParsers::timeOfASecondOrMore,
          "A granted container that has not reported after this long is replaced.");
  public static final Setting<Duration> WORKER_TIMEOUT =
      new Setting<>(
          "evenkeel.worker.timeout",
          null,
          "TIME",
          "30s",
          ValueParsers::timeOfASecondOrMore,
          "A worker that is silent for this long is replaced, and its tasks run elsewhere.");

  public static final Setting<Map<String, Double>> HOST_WEIGHTS =
      new Setting<>(
          "evenkeel.host-weights",
          null,
          "HOST=W,HOST=W",
          "",
          ValueParsers::weights,
          "Each host's capacity for transfers, until it has been measured. A host that is not"
              + " listed has 1.");
  public static final Setting<Double> QUEUE_COEFFICIENT =
      coefficient("queue", "1", "each second of its queued transfers");
  public static final Setting<Double> NETWORK_COEFFICIENT =
      coefficient("network", "4", "a fully used network");
  public static final Setting<Double> DISK_COEFFICIENT =
      coefficient("disk", "1", "a fully used disk");
  public static final Setting<Double> CPU_COEFFICIENT =
      coefficient("cpu", "1", "fully used processors");
  public static final Setting<Double> MEMORY_COEFFICIENT =
      coefficient("memory", "0.5", "full memory");
  public static final Setting<Double> CONNECTION_COEFFICIENT =
      coefficient("connection", "0.1", "each open transfer");

  private Settings() {}

  public static List<Setting<?>> all() {
    return List.of(
        WORKERS,
        WORKER_CORES,
        WORKER_MEMORY,
        MASTER_MEMORY,
        POLICY,
        ENTROPY_THRESHOLD,
        SLOWDOWN,
        TIMEOUT,
        IDLE_TIMEOUT,
        WORKER_IDLE_TIMEOUT,
        CLIENT_TIMEOUT,
        FS_RETRY_TIMEOUT,
        QUEUE,
        NAME,
        TAGS,
        NODE_LABEL,
        MASTER_NODE_LABEL,
        JAVA_HOME,
        JAVA_ARCHIVE,
        INSTALLED_JAR,
        PRINCIPAL,
        KEYTAB,
        TLS,
        VIEW_USERS,
        VIEW_GROUPS,
        MODIFY_USERS,
        MODIFY_GROUPS,
        STAGING_DIR,
        START_TIMEOUT,
        MASTER_ATTEMPTS,
        MASTER_PORTS,
        PAGE_PORTS,
        MASTER_TIMEOUT,
        WORKER_START_TIMEOUT,
        WORKER_TIMEOUT,
        HOST_WEIGHTS,
        QUEUE_COEFFICIENT,
        NETWORK_COEFFICIENT,
        DISK_COEFFICIENT,
        CPU_COEFFICIENT,
        MEMORY_COEFFICIENT,
        CONNECTION_COEFFICIENT);
  }

  public static WorkerShape workerShape(Configuration configuration) {
    return new WorkerShape(WORKER_CORES.in(configuration), WORKER_MEMORY.in(configuration));
  }

  private static Setting<List<String>> acl(String right, String kind, String meaning) {
    return new Setting<>(
        "evenkeel.acl." + right + "." + kind,
        null,
        "NAMES",
        "",
        text -> Stream.of(text.split("[,\\s]+", -1)).filter(name -> !name.isEmpty()).toList(),
        "More "
            + kind
            + " that may "
            + meaning
            + ", where YARN's ACLs are on. Separated by commas.");
  }

  private static Setting<Double> coefficient(String term, String defaultText, String meaning) {
    return new Setting<>(
        "evenkeel.real-load." + term,
        null,
        "X",
        defaultText,
        ValueParsers::number,
        "What " + meaning + " adds to a worker's real load.");
  }
}
