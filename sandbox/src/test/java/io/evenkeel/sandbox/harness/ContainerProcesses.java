package io.evenkeel.sandbox.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.yarn.api.records.ApplicationId;

/** The processes of one application's containers. Reads {@code /proc}, so needs Linux. */
public record ContainerProcesses(ApplicationId application) {
  private static final String MASTER = "io.evenkeel.appmaster.yarn.AppMaster";
  private static final String WORKER = "io.evenkeel.container.WorkerMain";

  public ProcessHandle awaitMaster() {
    return awaitJvms(MASTER, 1).get(0);
  }

  /** Waits for at least {@code count} workers' JVMs, which may not yet have registered. */
  public List<ProcessHandle> awaitWorkers(int count) {
    return awaitJvms(WORKER, count);
  }

  public List<ProcessHandle> masters() {
    return jvms(MASTER);
  }

  public List<ProcessHandle> workers() {
    return jvms(WORKER);
  }

  public List<ProcessHandle> awaitJvms(String mainClass, int count) {
    return Patience.await(count + " of " + mainClass + " in " + application)
        .until(() -> jvms(mainClass), found -> found.size() >= count);
  }

  public void awaitNone() {
    Patience.await("no process of " + application).until(() -> all().findAny().isEmpty());
  }

  /** The name of the container that {@code process} runs in. */
  public static String containerOf(ProcessHandle process) {
    return workingDirectory(process).orElseThrow().getFileName().toString();
  }

  /** In the order of their containers. A shell has the class inside a longer argument. */
  private List<ProcessHandle> jvms(String mainClass) {
    return all()
        .filter(
            process ->
                process.info().arguments().stream()
                    .flatMap(Arrays::stream)
                    .anyMatch(mainClass::equals))
        // A JVM's child looks just like it between fork and exec.
        .filter(
            process ->
                !process
                    .parent()
                    .flatMap(parent -> parent.info().command())
                    .equals(process.info().command()))
        .sorted(
            Comparator.comparing(
                process -> workingDirectory(process).map(Path::getFileName).toString()))
        .toList();
  }

  private Stream<ProcessHandle> all() {
    return ProcessHandle.current()
        .descendants()
        .filter(process -> workingDirectory(process).toString().contains("/" + application + "/"));
  }

  private static Optional<Path> workingDirectory(ProcessHandle process) {
    try {
      return Optional.of(Files.readSymbolicLink(Path.of("/proc/" + process.pid() + "/cwd")));
    } catch (IOException ended) {
      return Optional.empty();
    }
  }
}
