package io.evenkeel.client.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.evenkeel.client.cli.Console;
import io.evenkeel.client.cli.Invocation;
import io.evenkeel.client.job.Follower;
import io.evenkeel.client.job.Summary;
import io.evenkeel.client.job.Venue;
import io.evenkeel.client.run.Run;
import io.evenkeel.client.run.RunInputs;
import io.evenkeel.client.run.RunPlan;
import io.evenkeel.common.JobFailedException;
import io.evenkeel.shell.command.ShellCommand;
import io.evenkeel.shell.command.TaskFile;
import io.evenkeel.shell.results.ResultDirectory;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The demo's run of shell commands. */
final class RunDemo {
  private static final int COMMANDS = 12;

  private RunDemo() {}

  static void demonstrate(Invocation invocation, Venue venue, URI directory) throws IOException {
    Console console = invocation.console();
    console.say("\nRunning " + COMMANDS + " shell commands of unequal cost, the dearest first.");
    StringBuilder file = new StringBuilder();
    for (int n = 1; n <= COMMANDS; n++) {
      file.append(
          String.format(Locale.ROOT, "cost=%.2f\tsleep %<.2f; echo $((%d * %<d))\n", n * 0.02, n));
    }
    byte[] content = file.toString().getBytes(UTF_8);
    ResultDirectory results = new ResultDirectory(invocation.fileSystems(), directory);
    RunPlan plan =
        new RunPlan(
            new RunInputs.Tasks("squares", Optional.empty(), ByteBuffer.wrap(content)),
            TaskFile.parse("squares", content),
            List.of(),
            results,
            0,
            Duration.ZERO,
            true,
            false);
    try (Run run = new Run(invocation, plan)) {
      run.claim(venue);
      Summary.lines(new Follower(invocation, Optional.empty()).own(run.submit(venue, new BitSet())))
          .forEach(console::say);
    }
    for (ShellCommand command : plan.commands()) {
      try (InputStream in = results.files().open(command.id() + "/" + ResultDirectory.STDOUT)) {
        String printed = new String(in.readAllBytes(), UTF_8);
        if (!printed.equals(command.line() * command.line() + "\n")) {
          throw new JobFailedException("`" + command.text() + "` printed '" + printed + "'.");
        }
      }
    }
    console.say("\nEach command printed the square that it should.");
  }
}
