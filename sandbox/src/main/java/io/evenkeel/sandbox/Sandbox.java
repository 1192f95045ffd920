package io.evenkeel.sandbox;

import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Starts, describes and removes the sandbox of one state directory. */
final class Sandbox {
  private static final Duration START_TIMEOUT = Duration.ofMinutes(3);

  private final SandboxInstallation installation;
  private final StateDirectory state;
  private final SandboxProcesses processes;

  Sandbox(SandboxInstallation installation, StateDirectory state) {
    this.installation = installation;
    this.state = state;
    this.processes = new SandboxProcesses(state);
  }

  /** Returns, once the sandbox is ready, what to tell the user. */
  String up(ClusterSize size) throws IOException, InterruptedException {
    try (Closeable lock = state.lock()) {
      Optional<ProcessHandle> running = processes.daemon();
      awaitReady(running.isPresent() ? running.get() : startDaemon(size));
      return (running.isPresent() ? "The sandbox is already up: " : "The sandbox is up: ")
          + Files.readString(state.ready());
    }
  }

  /** Shell commands that point Hadoop's clients at the sandbox. */
  String environment() throws IOException {
    if (state.exists()) {
      state.requireOurs();
    }
    if (processes.daemon().isEmpty() || !Files.exists(state.ready())) {
      throw SandboxException.failure(
          "No sandbox is up in " + state.root() + "; start one with `evenkeel sandbox up`.");
    }
    // A state directory's path holds no quotes.
    return "export HADOOP_CONF_DIR='"
        + state.conf()
        + "'\nexport PATH='"
        + state.bin()
        + "':\"$PATH\"\n";
  }

  /** Returns whether a sandbox was running. */
  boolean down() throws IOException, InterruptedException {
    if (!state.exists()) {
      return false;
    }
    try (Closeable lock = state.lock()) {
      boolean wasUp = processes.daemon().isPresent();
      processes.killAll();
      state.delete();
      return wasUp;
    }
  }

  private ProcessHandle startDaemon(ClusterSize size) throws IOException, InterruptedException {
    processes.killAll();
    state.clear();
    String javaHome = System.getProperty("java.home");
    List<String> command =
        new ArrayList<>(
            List.of(
                // Neither Ctrl-C nor the closing of this terminal is meant for the daemon.
                "/bin/sh",
                "-c",
                "trap '' INT HUP; exec \"$@\"",
                "sh",
                javaHome + "/bin/java",
                "-Djdk.net.hosts.file=" + state.hosts(),
                "-Djava.io.tmpdir=" + Files.createDirectories(state.data().resolve("tmp")),
                "-Dlog4j.configuration=io/evenkeel/sandbox/daemon-log4j.properties",
                "-Dsandbox.log=" + state.log(),
                "-Xmx2g",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "--add-opens=java.base/java.lang=ALL-UNNAMED"));
    String options = System.getenv().getOrDefault("EVENKEEL_SANDBOX_OPTS", "");
    Stream.of(options.split("\\s+")).filter(word -> !word.isEmpty()).forEach(command::add);
    command.addAll(
        List.of(
            "-cp",
            installation.daemonClasspath(),
            "io.evenkeel.sandbox.SandboxDaemon",
            state.root().toString(),
            Integer.toString(size.nodes()),
            Integer.toString(size.nodeMemoryMb())));
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(state.root().toFile())
            .redirectInput(new File("/dev/null"))
            .redirectErrorStream(true)
            .redirectOutput(state.output().toFile());
    // Containers inherit these, and must not be led to some other Hadoop.
    builder.environment().keySet().removeIf(name -> name.matches("(HADOOP|YARN)_.*"));
    builder.environment().put("JAVA_HOME", javaHome);
    Process daemon = builder.start();
    Files.writeString(state.pid(), daemon.pid() + "\n");
    return daemon.toHandle();
  }

  private void awaitReady(ProcessHandle daemon) throws IOException, InterruptedException {
    long deadline = System.nanoTime() + START_TIMEOUT.toNanos();
    while (!Files.exists(state.ready())) {
      if (!daemon.isAlive()) {
        throw startFailure("could not start");
      }
      if (System.nanoTime() - deadline > 0) {
        processes.killAll();
        throw startFailure("was not ready after " + START_TIMEOUT.toMinutes() + " minutes");
      }
      Thread.sleep(50);
    }
  }

  private SandboxException startFailure(String what) throws IOException {
    List<String> output = Files.readAllLines(state.output());
    String lastWords =
        String.join("\n", output.subList(Math.max(0, output.size() - 5), output.size()));
    return SandboxException.failure(
        "The sandbox "
            + what
            + ".\n"
            + lastWords
            + "\nIts log is "
            + (Files.exists(state.log()) ? state.log() : state.output()));
  }
}
