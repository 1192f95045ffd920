package io.evenkeel.sandbox.harness;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/** Processes that stand still until this is closed, which holds their job in mid-flight. */
public final class Paused implements AutoCloseable {
  private final List<ProcessHandle> processes;

  private Paused(List<ProcessHandle> processes) {
    this.processes = List.copyOf(processes);
    signal("STOP");
  }

  public static Paused all(List<ProcessHandle> processes) {
    return new Paused(processes);
  }

  public static Paused one(ProcessHandle process) {
    return new Paused(List.of(process));
  }

  @Override
  public void close() {
    signal("CONT");
  }

  private void signal(String name) {
    for (ProcessHandle process : processes) {
      try {
        if (process.isAlive()) {
          new ProcessBuilder("bash", "-c", "kill -s " + name + " " + process.pid())
              .start()
              .onExit()
              .join();
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
