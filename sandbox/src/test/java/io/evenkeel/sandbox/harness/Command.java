package io.evenkeel.sandbox.harness;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A command line and its environment. Immutable, so one can be the start of several. */
public final class Command {
  private final Shell shell;
  private final List<String> words;
  private final Map<String, String> environment;

  Command(Shell shell, List<String> words, Map<String, String> environment) {
    this.shell = shell;
    this.words = List.copyOf(words);
    this.environment = Map.copyOf(environment);
  }

  /** Adds each argument's string as one word. */
  public Command with(Object... arguments) {
    return new Command(
        shell,
        Stream.concat(words.stream(), Arrays.stream(arguments).map(Object::toString)).toList(),
        environment);
  }

  public Command env(String name, Object value) {
    Map<String, String> changed = new HashMap<>(environment);
    changed.put(name, value.toString());
    return new Command(shell, words, changed);
  }

  /** Runs it through a line of bash, in which it is {@code "$@"}. */
  public Command inShell(String line) {
    return new Command(shell, List.of("bash", "-c", line, "bash"), environment)
        .with(words.toArray());
  }

  public Outcome run() {
    return start().awaitExit();
  }

  public Running start() {
    try {
      return shell.start(words, environment);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
