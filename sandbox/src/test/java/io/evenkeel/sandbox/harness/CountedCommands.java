package io.evenkeel.sandbox.harness;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** A task file whose commands each append their number, and their worker's process, to one log. */
public final class CountedCommands {
  private record Execution(int command, long worker) {}

  private final int count;
  private final Path log;
  private final Path tasks;

  /** Each command goes on with {@code rest}, such as {@code sleep 0.1}. */
  public CountedCommands(Shell shell, int count, String rest) throws IOException {
    this.count = count;
    log = Files.createFile(shell.path("executions"));
    tasks =
        Files.writeString(
            shell.path("tasks"),
            IntStream.range(0, count)
                .mapToObj(number -> "echo " + number + " $PPID >> '" + log + "'; " + rest + "\n")
                .collect(joining()));
  }

  public Path taskFile() {
    return tasks;
  }

  public int started() throws IOException {
    return Files.readAllLines(log).size();
  }

  public void awaitStarted(int executions) {
    Patience.await(executions + " started commands").until(() -> started() >= executions);
  }

  public void assertEachRanOnce() throws IOException {
    assertAllRan();
    assertNoneRanAgainExceptAfter(Set.of());
  }

  public void assertAllRan() throws IOException {
    assertThat(byCommand()).hasSize(count);
  }

  /** A command may run again only if the process that last ran it is one of these. */
  public void assertNoneRanAgainExceptAfter(Set<Long> killedWorkers) throws IOException {
    assertThat(byCommand().values())
        .filteredOn(
            runs ->
                !runs.subList(0, runs.size() - 1).stream()
                    .allMatch(run -> killedWorkers.contains(run.worker())))
        .as("commands that ran again, though only %s were killed", killedWorkers)
        .isEmpty();
  }

  private Map<Integer, List<Execution>> byCommand() throws IOException {
    return Files.readAllLines(log).stream()
        .map(line -> line.split(" ", -1))
        .map(words -> new Execution(Integer.parseInt(words[0]), Long.parseLong(words[1])))
        .collect(groupingBy(Execution::command));
  }
}
