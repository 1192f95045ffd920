package io.evenkeel.sandbox;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds and ends a sandbox's processes by their recorded ids, which others may have reused. */
final class SandboxProcesses {
  /** The system reports the start of a process only to about a second. */
  private static final Duration START_TIME_ERROR = Duration.ofSeconds(2);

  private final StateDirectory state;

  SandboxProcesses(StateDirectory state) {
    this.state = state;
  }

  Optional<ProcessHandle> daemon() throws IOException {
    return recordedIn(state.pid())
        .filter(
            process -> process.info().commandLine().orElse("").contains(state.hosts().toString()));
  }

  /** Kills outright: the data is about to be deleted, so an orderly stop would save nothing. */
  void killAll() throws IOException, InterruptedException {
    kill(daemon().stream().toList());
    // Containers outlive a daemon that crashed or was killed by someone else.
    kill(containers());
  }

  private static void kill(List<ProcessHandle> parents) throws InterruptedException {
    List<ProcessHandle> processes =
        parents.stream()
            .flatMap(parent -> Stream.concat(Stream.of(parent), parent.descendants()))
            .toList();
    processes.forEach(ProcessHandle::destroyForcibly);
    for (ProcessHandle process : processes) {
      // A zombie counts as alive for as long as nobody reaps it, but has no command.
      while (process.isAlive() && process.info().command().isPresent()) {
        Thread.sleep(10);
      }
    }
  }

  /** The processes in the NodeManagers' pid files, if they are older than those files. */
  private List<ProcessHandle> containers() throws IOException {
    List<ProcessHandle> containers = new ArrayList<>();
    for (Path file : containerPidFiles()) {
      Instant latestStart = Files.getLastModifiedTime(file).toInstant().plus(START_TIME_ERROR);
      recordedIn(file)
          .filter(
              process -> process.info().startInstant().orElse(Instant.MAX).isBefore(latestStart))
          .ifPresent(containers::add);
    }
    return containers;
  }

  private List<Path> containerPidFiles() throws IOException {
    if (!Files.isDirectory(state.data())) {
      return List.of();
    }
    List<Path> found = new ArrayList<>();
    // Goes by java.io.File, which passes over whatever a running container deletes meanwhile.
    collectPidFiles(state.data().resolve("yarn").toFile(), found);
    return found;
  }

  private static void collectPidFiles(File directory, List<Path> found) {
    for (File entry : Objects.requireNonNullElse(directory.listFiles(), new File[0])) {
      if (entry.getPath().contains("/nmPrivate/") && entry.getName().endsWith(".pid")) {
        found.add(entry.toPath());
      } else if (!entry.getName().equals("usercache")) {
        collectPidFiles(entry, found);
      }
    }
  }

  private static Optional<ProcessHandle> recordedIn(Path file) throws IOException {
    String pid = Files.exists(file) ? Files.readString(file).strip() : "";
    return pid.matches("[0-9]{1,18}") ? ProcessHandle.of(Long.parseLong(pid)) : Optional.empty();
  }
}
