package io.evenkeel.sandbox.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.awaitility.core.ConditionTimeoutException;

/** A command in the background. */
public final class Running {
  private final String commandLine;
  private final Process process;
  private final Path stdout;
  private final Path stderr;

  Running(String commandLine, Process process, Path stdout, Path stderr) {
    this.commandLine = commandLine;
    this.process = process;
    this.stdout = stdout;
    this.stderr = stderr;
  }

  public ProcessHandle process() {
    return process.toHandle();
  }

  /** Waits for a whole line of standard error in which {@code regex} is found, and returns it. */
  public String awaitStderr(String regex) {
    Predicate<String> wanted = Pattern.compile(regex).asPredicate();
    waitUntil("a line with " + regex, () -> !process.isAlive() || firstLine(wanted).isPresent());
    return firstLine(wanted)
        .orElseThrow(() -> new AssertionError("No line with " + regex + " from " + awaitExit()));
  }

  /** Standard error so far. */
  public String stderr() {
    return read(stderr);
  }

  /** Ctrl-C: SIGINT to the whole process group. */
  public Running interrupt() {
    return signal("INT", -process.pid());
  }

  /** SIGTERM. */
  public Running terminate() {
    return signal("TERM", process.pid());
  }

  /** SIGKILL. */
  public Running kill() {
    return signal("KILL", process.pid());
  }

  public Outcome awaitExit() {
    waitUntil("the end", () -> !process.isAlive());
    return new Outcome(commandLine, process.exitValue(), read(stdout), read(stderr));
  }

  void killTree() {
    if (process.isAlive()) {
      List<ProcessHandle> descendants = process.descendants().toList();
      process.destroyForcibly().onExit().join();
      descendants.forEach(ProcessHandle::destroyForcibly);
    }
  }

  private Running signal(String name, long target) {
    assertThat(process.isAlive())
        .as("%s still runs; it said:%n%s", commandLine, read(stderr))
        .isTrue();
    try {
      Process kill = new ProcessBuilder("bash", "-c", "kill -s " + name + " -- " + target).start();
      assertThat(kill.onExit().join().exitValue()).as("status of kill").isZero();
      return this;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void waitUntil(String what, Callable<Boolean> condition) {
    try {
      Patience.await(what).until(condition);
    } catch (ConditionTimeoutException e) {
      throw new AssertionError(
          "Waited in vain for " + what + " of " + commandLine + "\n" + read(stderr), e);
    }
  }

  private Optional<String> firstLine(Predicate<String> wanted) {
    String text = read(stderr);
    return text.substring(0, text.lastIndexOf('\n') + 1).lines().filter(wanted).findFirst();
  }

  private static String read(Path file) {
    try {
      // Not readString, which refuses a character that is only half written.
      return new String(Files.readAllBytes(file), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
