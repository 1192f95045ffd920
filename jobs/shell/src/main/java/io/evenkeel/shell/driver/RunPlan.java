package io.evenkeel.shell.driver;

import static java.util.Objects.requireNonNull;

import io.evenkeel.shell.command.ExitStatus;
import io.evenkeel.shell.command.InputFile;
import io.evenkeel.shell.command.RunOptions;
import io.evenkeel.shell.command.ShellCommand;
import io.evenkeel.shell.job.RunJob;
import io.evenkeel.shell.job.RunRequest;
import io.evenkeel.shell.results.CommandResult;
import io.evenkeel.shell.results.ResultDirectory;
import java.io.IOException;
import java.net.URI;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A run whose inputs have been found and checked.
 *
 * @param options as workers that reach every path would have them, and with no run's id yet
 * @param files the sources of the options' shipped files
 * @param learnedSeconds by line, as {@link RunRequest#learnedSeconds}
 */
@SuppressWarnings("ArrayRecordComponent") // It may have a million, and plans are never compared.
public record RunPlan(
    RunInputs.TaskList tasks,
    RunOptions options,
    List<URI> files,
    ResultDirectory results,
    Optional<OutputCheck> outputs,
    float[] learnedSeconds,
    int maxFailures,
    boolean repeatable) {

  /** Repeatable commands that need nothing shipped. */
  public static RunPlan of(RunInputs.TaskList tasks, ResultDirectory results, boolean inContainer) {
    var environment = new RunOptions.Environment(Map.of(), false, inContainer);
    var options =
        new RunOptions(results.uri(), "", 0, 0, List.of(), false, List.of(), environment, null);
    return new RunPlan(tasks, options, List.of(), results, Optional.empty(), new float[0], 0, true);
  }

  public List<ShellCommand> commands() {
    return tasks.commands();
  }

  public Map<String, Long> statisticsIfAllSkipped() {
    return RunJob.statistics(commands().size(), commands().size(), 0, 0);
  }

  /** The lines whose commands have succeeded before, and are still up to date. */
  public BitSet succeededLines() throws IOException {
    var earlier = results.results();
    Set<String> published = outputs.isPresent() ? outputs.get().existing() : Set.of();
    BitSet lines = new BitSet();
    for (ShellCommand command : commands()) {
      CommandResult result = earlier.get(command.id());
      lines.set(command.line(), result != null && isCurrent(command, result.exit(), published));
    }
    return lines;
  }

  public List<ShellCommand> commandsToRun(BitSet skipped) {
    return commands().stream().filter(command -> !skipped.get(command.line())).toList();
  }

  /** Refuses to replace others' files. Earlier runs must have logged all their results. */
  void checkOutputs(BitSet skipped) throws IOException {
    if (outputs.isPresent()) {
      outputs.get().refuseToReplaceOthers(commandsToRun(skipped));
    }
  }

  /**
   * The request for workers that write to {@code target}, which may be in the staging area.
   *
   * @param archives with locations that workers can reach
   */
  public RunRequest request(
      String runId, URI target, BitSet skipped, List<RunOptions.Archive> archives)
      throws IOException {
    RunOptions placed =
        new RunOptions(
            target,
            runId,
            options.retries(),
            options.timeoutMillis(),
            options.files(),
            options.inPlace(),
            archives,
            options.environment(),
            options.each());
    return RunRequest.of(
            tasks.fileName().orElse(tasks.name()),
            tasks.content().array(),
            skipped,
            repeatable,
            placed,
            results.toString())
        .with(learnedSeconds, maxFailures);
  }

  /** The request as a dry run sizes it. */
  public RunRequest trialRequest(BitSet skipped) throws IOException {
    return request("", results.uri(), skipped, options.archives());
  }

  private boolean isCurrent(ShellCommand command, ExitStatus exit, Set<String> published) {
    InputFile input = command.input();
    if (input == null || !exit.succeeded()) {
      return exit.succeeded();
    }
    ExitStatus.FileOutcome earlier = exit.file();
    return earlier != null
        && earlier.version().equals(requireNonNull(options.each()).version(input))
        && (!earlier.hasOutput() || published.contains(input.name()));
  }
}
