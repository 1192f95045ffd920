package io.evenkeel.shell.job;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.averagingDouble;
import static java.util.stream.Collectors.groupingBy;

import io.evenkeel.common.JobFailedException;
import io.evenkeel.common.Quantities;
import io.evenkeel.common.files.CleanUpException;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.files.RetryPolicy;
import io.evenkeel.common.job.AcceptedResult;
import io.evenkeel.common.job.Job;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.Stage;
import io.evenkeel.common.job.Task;
import io.evenkeel.common.job.Work;
import io.evenkeel.shell.command.CommandWork;
import io.evenkeel.shell.command.ExitStatus;
import io.evenkeel.shell.command.ShellCommand;
import io.evenkeel.shell.results.CommandResult;
import io.evenkeel.shell.results.ResultDirectory;
import io.evenkeel.shell.results.ResultWriter.AttemptResult;
import java.io.Closeable;
import java.io.IOException;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;

/** Runs shell commands. Each is a stage of one unit, named by its line. */
public final class RunJob implements Job {
  private static final int MAX_FAILURES_LISTED = 10;
  private static final int MAX_COMMAND_SHOWN = 60;

  /** The scheduler needs every task to cost something. */
  private static final double MIN_SHARE_OF_MEAN = 1e-6;

  private record FailedCommand(ShellCommand command, ExitStatus exit) {}

  private final RunRequest request;
  private final ResultPublisher publisher;
  private final List<ShellCommand> commands;
  private final Map<String, Task> tasks = new LinkedHashMap<>();
  private final NavigableMap<Integer, FailedCommand> failures = new TreeMap<>();
  private final double totalCost;
  private long succeeded;
  private boolean indexed;

  public RunJob(RunRequest request, FileSystems fileSystems) {
    this.request = request;
    this.publisher = new ResultPublisher(fileSystems, request.options());
    this.commands = request.commands();
    ToDoubleFunction<ShellCommand> costs = costs(commands);
    BitSet skipped = request.skipped();
    for (ShellCommand command : commands) {
      if (!skipped.get(command.line())) {
        // Padded, since policies that keep the file's order compare names.
        String number = Integer.toString(command.line());
        String name = "line-" + "0".repeat(7 - number.length()) + number;
        Work work = new CommandWork(command, request.repeatable(), request.options());
        double cost = costs.applyAsDouble(command);
        Stage stage =
            Stage.single(
                name, command.type(), work, cost, request.repeatable(), command.cost() != null);
        tasks.put(name, new Task(stage, new Range(0, 1)));
      }
    }
    this.totalCost = tasks.values().stream().mapToDouble(Task::size).sum();
  }

  @Override
  public List<Task> firstTasks() {
    return List.copyOf(tasks.values());
  }

  @Override
  public List<Task> onAccepted(AcceptedResult accepted) {
    Work work = requireNonNull(tasks.get(accepted.stage())).stage().work();
    ShellCommand command = ((CommandWork) work).command();
    ExitStatus exit = accepted.result().detail(ExitStatus.KEY).orElseThrow();
    if (exit.succeeded()) {
      succeeded++;
    } else {
      failures.put(command.line(), new FailedCommand(command, exit));
    }
    boolean hasDirectory =
        ResultDirectory.needsDirectory(
            request.options().results(), exit, accepted.result().bytesWritten());
    publisher.add(
        new AttemptResult(
            accepted.attemptId(), new CommandResult(command.id(), exit, hasDirectory)));
    return List.of();
  }

  @Override
  public double totalUnitSeconds() {
    return totalCost;
  }

  @Override
  public Map<String, Long> statistics() {
    return statistics(commands.size(), commands.size() - tasks.size(), succeeded, failures.size());
  }

  /** The statistics of any run, even one that needs no job. */
  public static Map<String, Long> statistics(
      long commands, long skipped, long succeeded, long failed) {
    return Map.of(
        "commands", commands,
        "commandsSkipped", skipped,
        "commandsSucceeded", succeeded,
        "commandsFailed", failed);
  }

  @Override
  public void prepare() throws IOException {
    publisher.start();
  }

  /** A failed command fails the job only here, when all the others have run. */
  @Override
  public void commit() throws IOException {
    publisher.finish();
    publisher.directory().writeIndex(request.options().runId(), commands);
    indexed = true;
    if (!failures.isEmpty()) {
      throw new JobFailedException(describeFailures());
    }
  }

  @Override
  public void cleanUp() throws IOException {
    try {
      if (!publisher.isSuperseded()) {
        publisher.finish();
      }
    } catch (IOException e) {
      if (RetryPolicy.isTransient(e)) {
        // Releasing the claim would delete results that a retry can publish.
        throw e;
      }
      try (Closeable claim = this::release) {
        throw e;
      }
    }
    release();
  }

  /** A command's own cost, or else the mean of its type, or else the mean of the file. */
  private static ToDoubleFunction<ShellCommand> costs(List<ShellCommand> commands) {
    List<ShellCommand> costed = commands.stream().filter(each -> each.cost() != null).toList();
    ToDoubleFunction<ShellCommand> given = command -> requireNonNull(command.cost());
    double givenMean = costed.stream().collect(averagingDouble(given));
    double mean = givenMean >= Double.MIN_NORMAL ? givenMean : 1;
    Map<String, Double> byType =
        costed.stream().collect(groupingBy(ShellCommand::type, averagingDouble(given)));
    return command -> {
      double cost = requireNonNullElse(command.cost(), byType.getOrDefault(command.type(), mean));
      return Math.max(cost, mean * MIN_SHARE_OF_MEAN);
    };
  }

  private void release() throws IOException {
    ResultDirectory directory = publisher.directory();
    String runId = request.options().runId();
    try {
      if (indexed) {
        directory.release(runId);
      } else {
        directory.finish(runId, commands);
      }
    } catch (IOException e) {
      throw new CleanUpException(directory.files().resolve(directory.run(runId)), e);
    }
  }

  private String describeFailures() {
    StringJoiner text = new StringJoiner("\n");
    text.add(
        "%s of %s failed:"
            .formatted(
                Quantities.number(failures.size()), Quantities.count(tasks.size(), "command")));
    failures.values().stream().limit(MAX_FAILURES_LISTED).map(RunJob::describe).forEach(text::add);
    if (failures.size() > MAX_FAILURES_LISTED) {
      text.add("  and " + Quantities.number(failures.size() - MAX_FAILURES_LISTED) + " more");
    }
    String first = failures.firstEntry().getValue().command().id();
    text.add(
        "See %s/%s/stderr and, for all, %s."
            .formatted(request.resultsName(), first, ResultDirectory.INDEX));
    return text.add("A rerun with the same --results skips what succeeded.").toString();
  }

  private static String describe(FailedCommand failed) {
    String text = failed.command().text();
    if (text.codePointCount(0, text.length()) > MAX_COMMAND_SHOWN) {
      text = text.substring(0, text.offsetByCodePoints(0, MAX_COMMAND_SHOWN)) + "...";
    }
    ExitStatus exit = failed.exit();
    return "  line "
        + failed.command().line()
        + (exit.timedOut() ? ", timed out" : ", status " + exit.status())
        + (exit.tries() > 1 ? " after " + exit.tries() + " tries" : "")
        + ": "
        + text;
  }
}
