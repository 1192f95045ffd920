package io.evenkeel.shell.command;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.Work;
import java.util.Optional;

/** Runs one shell command, which is the only unit. */
public record CommandWork(
    @JsonProperty("command") ShellCommand command,
    @JsonProperty("repeatable") boolean repeatable,
    @JsonProperty("options") RunOptions options)
    implements Work {
  @Override
  public Optional<String> describe(Range range) {
    return Optional.of("line " + command.line() + ": " + command.text());
  }
}
