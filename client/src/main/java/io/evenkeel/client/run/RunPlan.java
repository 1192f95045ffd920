package io.evenkeel.client.run;

import io.evenkeel.shell.command.RunOptions;
import io.evenkeel.shell.command.ShellCommand;
import io.evenkeel.shell.job.RunRequest;
import io.evenkeel.shell.results.Result;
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
public record RunPlan(
    RunInputs.Tasks tasks,
    List<ShellCommand> commands,
    List<RunInputs.Cargo> cargo,
    ResultDirectory results,
    int retries,
    Duration timeout,
    boolean repeatable,
    boolean inPlace) {

  /** The lines whose commands have succeeded before. */
  public BitSet succeededLines() throws IOException {
    Map<String, Result> earlier = results.results();
    BitSet lines = new BitSet();
    for (ShellCommand command : commands) {
      Result result = earlier.get(command.id());
      lines.set(command.line(), result != null && result.exit().succeeded());
    }
    return lines;
  }

  /** The request for workers that write to {@code target}, which may stand in for the results. */
  public RunRequest request(String runId, URI target, BitSet skipped) throws IOException {
    List<RunOptions.ShippedFile> files = cargo.stream().map(RunInputs.Cargo::file).toList();
    return RunRequest.of(
        tasks.fileName().orElse(tasks.name()),
        tasks.content().array(),
        skipped,
        repeatable,
        new RunOptions(target, runId, retries, timeout.toMillis(), files, inPlace),
        results.toString());
  }
}
