package io.evenkeel.client.api;

import io.evenkeel.client.cluster.ClusterClient;
import io.evenkeel.common.Internal;
import io.evenkeel.shell.driver.RunDriver;
import io.evenkeel.shell.driver.RunParameters;
import io.evenkeel.shell.driver.RunPlan;
import io.evenkeel.shell.driver.RunPlanner;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Shell commands, as {@code evenkeel run} runs them. Submitting it again skips the commands that
 * have succeeded.
 */
public final class RunSpec extends JobSpec {
  private final @Nullable String tasks;
  private final @Nullable String each;
  private final @Nullable String command;
  private final List<String> files = new ArrayList<>();
  private final List<String> archives = new ArrayList<>();
  private final Map<String, String> variables = new HashMap<>();
  private @Nullable String outputs;
  private boolean overwrite;
  private @Nullable String results;
  private boolean passTokens;
  private int retries;
  private Duration taskTimeout = Duration.ZERO;
  private int maxFailures;
  private boolean repeatable;
  private @Nullable String costsFrom;

  private RunSpec(@Nullable String tasks, @Nullable String each, @Nullable String command) {
    this.tasks = tasks;
    this.each = each;
    this.command = command;
  }

  /** For the command line, whose words may name both kinds of run, or neither. */
  @Internal
  public static RunSpec of(
      @Nullable String tasks, @Nullable String each, @Nullable String command) {
    return new RunSpec(tasks, each, command);
  }

  /** Runs the commands of a file, one a line. The file is local unless its path has a scheme. */
  public static RunSpec ofTasks(String file) {
    return new RunSpec(file, null, null);
  }

  /**
   * Runs a command for each file that matches a pattern. In the command, {@code {in}} is a local
   * copy of the file, {@code {path}} its URI, {@code {name}} its name, and {@code {out}} where to
   * leave the output.
   */
  public static RunSpec forEach(String pattern, String command) {
    return new RunSpec(null, pattern, command);
  }

  /** Publishes what each successful command leaves at {@code {out}} in this directory. */
  public RunSpec outputs(String directory) {
    this.outputs = directory;
    return this;
  }

  /** Replaces files in that directory that are not this run's own outputs. */
  public RunSpec overwrite(boolean overwrite) {
    this.overwrite = overwrite;
    return this;
  }

  /** Keeps each command's output and status here. The default is in the working directory. */
  public RunSpec results(String directory) {
    this.results = directory;
    return this;
  }

  /** Puts a file in each command's working directory. Call it for each file. */
  public RunSpec file(String path) {
    files.add(path);
    return this;
  }

  /** Unpacks an archive there, given as {@code env.tar.gz#env}. Call it for each archive. */
  public RunSpec archive(String pathAndName) {
    archives.add(pathAndName);
    return this;
  }

  /** Sets a variable in each command's environment. */
  public RunSpec env(String name, String value) {
    variables.put(name, value);
    return this;
  }

  /** Under Kerberos, gives the commands the job's HDFS tokens. */
  public RunSpec passTokens(boolean passTokens) {
    this.passTokens = passTokens;
    return this;
  }

  /** Tries a failed command this many more times. The default is 0. */
  public RunSpec retries(int retries) {
    this.retries = retries;
    return this;
  }

  /** Kills a command that runs for longer than this. */
  public RunSpec taskTimeout(Duration timeout) {
    this.taskTimeout = timeout;
    return this;
  }

  /** Stops the run once this many commands have failed. */
  public RunSpec maxFailures(int maxFailures) {
    this.maxFailures = maxFailures;
    return this;
  }

  /** Allows a second copy of a late or silent command to run beside it. */
  public RunSpec repeatable(boolean repeatable) {
    this.repeatable = repeatable;
    return this;
  }

  /** Takes each command's cost from its time in the results of an earlier run. */
  public RunSpec costsFrom(String results) {
    this.costsFrom = results;
    return this;
  }

  /** For the command line. Finds the inputs and checks the options. */
  @Internal
  public RunPlan toPlan(ClusterClient client, boolean detached) throws IOException {
    return RunPlanner.plan(parameters(detached), client.driverContext());
  }

  @Override
  JobHandle submitTo(ClusterClient client) throws IOException {
    RunDriver driver = new RunDriver(toPlan(client, false), client.driverContext());
    try {
      return new JobHandle(client.submit(driver, false), driver);
    } catch (IOException | RuntimeException e) {
      try (driver) {
        throw e;
      }
    }
  }

  private RunParameters parameters(boolean detached) {
    return new RunParameters(
        tasks,
        each,
        command,
        outputs,
        overwrite,
        results,
        files,
        archives,
        variables,
        passTokens,
        retries,
        taskTimeout,
        maxFailures,
        repeatable,
        costsFrom,
        detached);
  }
}
