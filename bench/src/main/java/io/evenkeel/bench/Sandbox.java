package io.evenkeel.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/** The product's own sandbox, with the JVM's optimising compiler on as it is on a real cluster. */
public final class Sandbox implements Cluster {
  public static final String FULL_COMPILER = "-XX:TieredStopAtLevel=4";

  private final Checkout checkout;
  private final Path directory;

  private Sandbox(Checkout checkout, Path directory) {
    this.checkout = checkout;
    this.directory = directory;
  }

  /** Takes the options of {@code sandbox up}. */
  public static Sandbox up(Trial trial, Object... options) throws IOException {
    Sandbox sandbox = new Sandbox(trial.checkout(), trial.scratch().child().root());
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
  public Command evenkeel(Object... words) {
    return asClient(checkout.evenkeel(words));
  }

  @Override
  public Command dfs(Object... words) {
    return asClient(Command.of(directory.resolve("bin/hdfs"), "dfs").and(words))
        .with("HADOOP_OPTS", FULL_COMPILER);
  }

  /** The JVM that holds the daemons. Containers are its descendants. */
  public ProcessHandle daemon() throws IOException {
    long pid = Long.parseLong(Files.readString(directory.resolve("sandbox.pid")).strip());
    return ProcessHandle.of(pid).orElseThrow(() -> new IOException("The sandbox has ended."));
  }

  /** The JVMs of all applications' workers. */
  public List<ProcessHandle> workers() throws IOException {
    return daemon().descendants().filter(process -> runs(process, ".WorkerMain")).toList();
  }

  public List<ProcessHandle> masters() throws IOException {
    return daemon().descendants().filter(process -> runs(process, ".AppMaster")).toList();
  }

  /** The address to which WebHDFS adds a path. */
  public String webHdfs() throws IOException {
    Configuration settings = new Configuration(false);
    settings.addResource(directory.resolve("conf/hdfs-site.xml").toUri().toURL());
    return "http://" + settings.get("dfs.namenode.http-address") + "/webhdfs/v1";
  }

  @Override
  public void close() throws IOException {
    control("down").runToTheEnd();
  }

  private Command control(String verb) {
    return checkout.evenkeel("sandbox", verb).with("EVENKEEL_SANDBOX_DIR", directory);
  }

  private Command asClient(Command command) {
    return command
        .with("HADOOP_CONF_DIR", directory.resolve("conf"))
        .with("PATH", directory.resolve("bin") + ":" + System.getenv("PATH"));
  }

  private static boolean runs(ProcessHandle process, String mainClass) {
    ProcessHandle.Info info = process.info();
    return info.command().orElse("").endsWith("/java")
        && info.commandLine().orElse("").contains(mainClass);
  }
}
