package io.evenkeel.bench;

import io.evenkeel.common.files.FileSystems;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;

/** The product's own sandbox, with the JVM's optimising compiler on as it is on a real cluster. */
public final class SandboxCluster implements Cluster {
  public static final String FULL_COMPILER = "-XX:TieredStopAtLevel=4";

  /** bin/evenkeel lists the classes of three runs, and archives each list during the next. */
  private static final int RUNS_TO_FILL_CACHES = 4;

  private final Checkout checkout;
  private final Path directory;

  private SandboxCluster(Checkout checkout, Path directory) {
    this.checkout = checkout;
    this.directory = directory;
  }

  /** Takes the options of {@code sandbox up}. */
  public static SandboxCluster up(Trial trial, Object... options) throws IOException {
    SandboxCluster sandbox = new SandboxCluster(trial.checkout(), trial.scratch().child().root());
    trial.report().progress("Starting a sandbox.");
    try {
      sandbox.control("up").and(options).with("EVENKEEL_SANDBOX_OPTS", FULL_COMPILER).run();
    } catch (IOException e) {
      sandbox.close();
      throw e;
    }
    return sandbox;
  }

  @Override
  public ProcessSpec evenkeel(Object... words) {
    return asClient(checkout.evenkeel(words));
  }

  @Override
  public ProcessSpec dfs(Object... words) {
    return asClient(ProcessSpec.of(directory.resolve("bin/hdfs"), "dfs").and(words))
        .with("HADOOP_OPTS", FULL_COMPILER);
  }

  /** The jar without its launcher. */
  public ProcessSpec yarnJar(Object... words) {
    return asClient(
        ProcessSpec.of(directory.resolve("bin/yarn"), "jar", checkout.jar()).and(words));
  }

  /** The JVM that holds the daemons. Containers are its descendants. */
  public ProcessHandle daemon() throws IOException {
    long pid = Long.parseLong(Files.readString(directory.resolve("sandbox.pid")).strip());
    return ProcessHandle.of(pid).orElseThrow(() -> new IOException("The sandbox has ended."));
  }

  /** The JVMs in all containers. */
  public List<ProcessHandle> containers() throws IOException {
    return running("/container_");
  }

  /** The JVMs of all applications' workers. */
  public List<ProcessHandle> workers() throws IOException {
    return running(".WorkerMain");
  }

  public List<ProcessHandle> masters() throws IOException {
    return running(".AppMaster");
  }

  /** The address to which WebHDFS adds a path. */
  public String webHdfs() throws IOException {
    return nameNodePage() + "/webhdfs/v1";
  }

  public String nameNodePage() throws IOException {
    ProcessSpec question =
        ProcessSpec.of(
            directory.resolve("bin/hdfs"), "getconf", "-confKey", "dfs.namenode.http-address");
    return "http://" + asClient(question).run().output().strip();
  }

  /** For reaching its HDFS from this JVM. */
  public FileSystems fileSystems() {
    return new FileSystems(clientConfiguration());
  }

  /** Of an absolute path in its HDFS. */
  public URI uri(String path) {
    return FileSystem.getDefaultUri(clientConfiguration()).resolve(path);
  }

  public Path configuration() {
    return directory.resolve("conf");
  }

  /** Runs a command until it has its archives of classes, as Spark has its jars on the nodes. */
  public void fillCaches(ProcessSpec command) throws IOException {
    // A standing master makes its archive only once it has been stopped.
    boolean masterEnds = !command.words().contains("--app");
    for (int run = 0; run < RUNS_TO_FILL_CACHES; run++) {
      command.run();
      Waiting.until(
          "the archives of classes",
          () ->
              ProcessHandle.allProcesses()
                  .noneMatch(
                      process ->
                          runs(process, "-Xshare:dump")
                              || (masterEnds && isRecordingMaster(process))));
    }
  }

  private boolean isRecordingMaster(ProcessHandle process) {
    return runs(process, "-XX:+RecordDynamicDumpInfo") && runs(process, directory.toString());
  }

  @Override
  public void close() throws IOException {
    control("down").runToTheEnd();
  }

  private Configuration clientConfiguration() {
    Configuration client = new Configuration();
    for (String file : List.of("core-site.xml", "hdfs-site.xml")) {
      client.addResource(new org.apache.hadoop.fs.Path(configuration().resolve(file).toUri()));
    }
    return client;
  }

  private ProcessSpec control(String verb) {
    return checkout.evenkeel("sandbox", verb).with("EVENKEEL_SANDBOX_DIR", directory);
  }

  public ProcessSpec asClient(ProcessSpec command) {
    return command
        .with("HADOOP_CONF_DIR", configuration())
        .with("PATH", directory.resolve("bin") + ":" + System.getenv("PATH"));
  }

  private List<ProcessHandle> running(String argument) throws IOException {
    return daemon().descendants().filter(process -> runs(process, argument)).toList();
  }

  private static boolean runs(ProcessHandle process, String argument) {
    ProcessHandle.Info info = process.info();
    return info.command().orElse("").endsWith("/java")
        && info.commandLine().orElse("").contains(argument);
  }
}
