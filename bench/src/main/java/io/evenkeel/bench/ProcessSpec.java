package io.evenkeel.bench;

import java.io.File;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A program with its arguments, and what it adds to the environment. */
public record ProcessSpec(List<String> words, Map<String, String> environment) {
  /** These would hold a contestant back, or lead it to another cluster. */
  private static final Pattern NOT_INHERITED = Pattern.compile("(OPENBLAS|HADOOP|YARN)_.*");

  public ProcessSpec {
    words = List.copyOf(words);
    environment = Map.copyOf(environment);
  }

  public static ProcessSpec of(Object... words) {
    return new ProcessSpec(List.of(), Map.of()).and(words);
  }

  public ProcessSpec and(Object... more) {
    return new ProcessSpec(
        Stream.concat(words.stream(), Stream.of(more).map(String::valueOf)).toList(), environment);
  }

  /** Has this command, such as {@code env}, run {@code inner}. */
  public ProcessSpec wrapping(ProcessSpec inner) {
    Map<String, String> both = new HashMap<>(environment);
    both.putAll(inner.environment);
    return new ProcessSpec(and(inner.words.toArray()).words, both);
  }

  public ProcessSpec with(String variable, Object value) {
    Map<String, String> wider = new HashMap<>(environment);
    wider.put(variable, value.toString());
    return new ProcessSpec(words, wider);
  }

  /** Throws unless the command succeeds. */
  public FinishedProcess run() throws IOException {
    try (RunningProcess running = start()) {
      return running.await();
    }
  }

  /** Runs a contestant, once what earlier ones wrote has reached the disk. */
  public FinishedProcess time() throws IOException {
    sync();
    return run();
  }

  /** Waits until all that has been written is on disk. */
  public static FinishedProcess sync() throws IOException {
    return ProcessSpec.of("sync").run();
  }

  /** For cleaning up, which an interrupt must not cut short. */
  public FinishedProcess runToTheEnd() throws IOException {
    try (RunningProcess running = start()) {
      return running.awaitUninterruptibly();
    }
  }

  public RunningProcess start() throws IOException {
    ProcessBuilder builder = new ProcessBuilder(words).redirectInput(new File("/dev/null"));
    builder.environment().keySet().removeIf(NOT_INHERITED.asMatchPredicate());
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    builder.environment().putAll(environment);
    return new RunningProcess(builder);
  }
}
