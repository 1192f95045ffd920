package io.evenkeel.common.work;

import java.util.Optional;

/** Runs one shell command, which is the only unit. */
public record CommandWork(ShellCommand command, boolean repeatable, RunOptions options)
    implements Work {
  @Override
  public Optional<String> describe(Range range) {
    return Optional.of("line " + command.line() + ": " + command.text());
  }
}
