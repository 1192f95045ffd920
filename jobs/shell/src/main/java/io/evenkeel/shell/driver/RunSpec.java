package io.evenkeel.shell.driver;

import io.evenkeel.shell.command.RunOptions;
import io.evenkeel.shell.command.ShellCommand;
import io.evenkeel.shell.job.RunRequest;
import io.evenkeel.shell.results.CommandResult;
import io.evenkeel.shell.results.ResultDirectory;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.Map;

/**
 * A run as its user asked for it.
 *
 * @param timeout for each try, or zero for none
 * @param inPlace whether commands run in this process's directory
 */
public record RunSpec(
    RunInputs.TaskList tasks,
    List<RunInputs.Upload> files,
    ResultDirectory results,
    int retries,
    Duration timeout,
    boolean repeatable,
    boolean inPlace) {

  public List<ShellCommand> commands() {
    return tasks.commands();
  }

  /** The lines whose commands have succeeded before. */
  public BitSet succeededLines() throws IOException {
    Map<String, CommandResult> earlier = results.results();
    BitSet lines = new BitSet();
    for (ShellCommand command : commands()) {
      CommandResult result = earlier.get(command.id());
      lines.set(command.line(), result != null && result.exit().succeeded());
    }
    return lines;
  }

  /** The request for workers that write to {@code target}, which may be in the staging area. */
  public RunRequest request(String runId, URI target, BitSet skipped) throws IOException {
    List<RunOptions.ShippedFile> shipped = files.stream().map(RunInputs.Upload::file).toList();
    return RunRequest.of(
        tasks.fileName().orElse(tasks.name()),
        tasks.content().array(),
        skipped,
        repeatable,
        new RunOptions(target, runId, retries, timeout.toMillis(), shipped, inPlace),
        results.toString());
  }
}
