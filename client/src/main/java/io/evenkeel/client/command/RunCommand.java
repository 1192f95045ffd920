package io.evenkeel.client.command;

import io.evenkeel.appmaster.history.JobHistory;
import io.evenkeel.appmaster.history.JobRecord;
import io.evenkeel.appmaster.status.JobStatus;
import io.evenkeel.client.cli.Arguments;
import io.evenkeel.client.cli.Command;
import io.evenkeel.client.cli.CommandSpec;
import io.evenkeel.client.cli.Console;
import io.evenkeel.client.cli.Invocation;
import io.evenkeel.client.cli.SharedOptions;
import io.evenkeel.client.job.Report;
import io.evenkeel.client.job.Venue;
import io.evenkeel.client.local.LocalVenue;
import io.evenkeel.client.run.Run;
import io.evenkeel.client.run.RunInputs;
import io.evenkeel.client.run.RunPlan;
import io.evenkeel.common.BadInputException;
import io.evenkeel.common.Quantities;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.settings.ValueParsers;
import io.evenkeel.shell.command.ShellCommand;
import io.evenkeel.shell.command.TaskFile;
import io.evenkeel.shell.job.RunJob;
import io.evenkeel.shell.results.ResultDirectory;
import java.io.IOException;
import java.net.URI;
import java.nio.file.FileSystemException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.commons.cli.Option;
import org.apache.hadoop.security.AccessControlException;

/** {@code run TASKS}. */
public final class RunCommand implements Command {
  private static final int MAX_RETRIES = 1000;
  private static final Pattern FIELD_WITHOUT_TAB =
      Pattern.compile("cost=[\\d.]+ |type=\\S+ +cost=");

  private static final Option RESULTS =
      SharedOptions.value(
          "results",
          "DIR",
          "Where each command's output and status go. Default: the name of TASKS plus .results,"
              + " here.");
  private static final Option FILE =
      SharedOptions.value(
          "file", "PATH", "Put this file in each command's working directory. May be repeated.");
  private static final Option RETRIES =
      SharedOptions.value("retries", "N", "Try a failed command this many more times. Default: 0.");
  private static final Option TASK_TIMEOUT =
      SharedOptions.value(
          "task-timeout", "TIME", "Kill a command that runs for longer, such as 90s or 2h.");
  private static final Option REPEATABLE =
      SharedOptions.flag(
          "repeatable", "Allow a second copy of a late or silent command to run beside it.");

  @Override
  public CommandSpec spec() {
    return new CommandSpec(
        "run",
        List.of("TASKS"),
        "Run shell commands, one a line, balanced over the workers.",
        "TASKS is a local file unless it has a scheme, or - for standard input. A line may begin"
            + " with cost=N and type=NAME, each followed by a tab. Running it again skips the"
            + " commands that succeeded.",
        List.of(
            "run tasks.txt --workers 16",
            "run tasks.txt --file align.sh --retries 2 --task-timeout 10m --results /data/aligned"),
        SharedOptions.forJob(
            RESULTS,
            FILE,
            RETRIES,
            TASK_TIMEOUT,
            REPEATABLE,
            SharedOptions.DRY_RUN,
            SharedOptions.DETACH));
  }

  @Override
  public void run(Invocation invocation) throws IOException {
    Arguments arguments = invocation.arguments();
    int retries =
        (int) Arguments.number("--retries", arguments.value(RETRIES).orElse("0"), 0, MAX_RETRIES);
    Duration timeout = timeout(arguments.value(TASK_TIMEOUT).orElse("0"));
    RunInputs inputs = new RunInputs(invocation);
    RunInputs.Tasks tasks = inputs.tasks(arguments.operands().get(0));
    List<ShellCommand> commands = TaskFile.parse(tasks.name(), tasks.content().array());
    warnOfMissingTab(invocation.console(), tasks.name(), commands);
    List<RunInputs.Cargo> cargo = inputs.cargo(arguments.values(FILE));
    try (Venue venue = JobLaunch.venue(invocation)) {
      RunPlan plan =
          new RunPlan(
              tasks,
              commands,
              cargo,
              results(invocation, venue, tasks),
              retries,
              timeout,
              arguments.has(REPEATABLE),
              venue instanceof LocalVenue && cargo.isEmpty());
      invocation.console().note("results", plan.results().toString());
      if (arguments.has(SharedOptions.DRY_RUN)) {
        describe(invocation, venue, plan);
      } else {
        run(invocation, venue, plan);
      }
    }
  }

  private static void run(Invocation invocation, Venue venue, RunPlan plan) throws IOException {
    Console console = invocation.console();
    try (Run run = new Run(invocation, plan)) {
      run.claim(venue);
      BitSet skipped = plan.succeededLines();
      console.say("Results go to " + plan.results() + ".");
      if (!skipped.isEmpty()) {
        console.say(
            "Skipping "
                + Quantities.count(skipped.cardinality(), "command")
                + " that succeeded before.");
      }
      if (skipped.cardinality() < plan.commands().size()) {
        JobLaunch.follow(invocation, run.submit(venue, skipped));
        return;
      }
    }
    console.say("There is nothing to run.");
    JobStatus nothing = JobStatus.withNothingToDo("run " + plan.tasks().name());
    Report.requested(invocation)
        .ifPresent(report -> report.write(null, new JobRecord(nothing, JobHistory.empty()), false));
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("status", "succeeded");
    json.put("applicationId", null);
    List.of("seconds", "migrations", "bytes").forEach(field -> json.put(field, 0));
    json.putAll(
        new TreeMap<>(RunJob.statistics(plan.commands().size(), plan.commands().size(), 0, 0)));
    json.put("workers", List.of());
    console.result(json, List.of());
  }

  private static void describe(Invocation invocation, Venue venue, RunPlan plan)
      throws IOException {
    BitSet skipped = plan.succeededLines();
    int workers = venue.capacityFor(plan.request("", plan.results().uri(), skipped)).workers();
    List<ShellCommand> toRun =
        plan.commands().stream().filter(command -> !skipped.get(command.line())).toList();
    invocation
        .console()
        .say(
            "Would run "
                + Quantities.count(toRun.size(), "command")
                + " on "
                + Quantities.count(workers, "worker")
                + " and skip "
                + Quantities.number(skipped.cardinality())
                + ", with results in "
                + plan.results()
                + ".");
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("status", "planned");
    json.put("commands", plan.commands().size());
    json.put("commandsSkipped", skipped.cardinality());
    json.put("plannedWorkers", workers);
    invocation.console().result(json, toRun.stream().map(ShellCommand::text).toList());
  }

  private static ResultDirectory results(Invocation invocation, Venue venue, RunInputs.Tasks tasks)
      throws IOException {
    boolean detached = invocation.arguments().has(SharedOptions.DETACH);
    // Two streams have nothing to show that they are the same list, so each gets a new directory.
    String name = tasks.fileName().orElseGet(RunCommand::newName).replace(':', '_') + ".results";
    Optional<String> given = invocation.arguments().value(RESULTS);
    URI uri =
        given.isPresent() || detached
            ? invocation.resolve(given.orElse(name))
            : RunInputs.local(name);
    if (detached && Run.needsFetching(invocation, venue, uri)) {
      throw new BadInputException(
          "With --detach, nothing would bring results back to "
              + FileSystems.display(uri)
              + ". Name a directory of the cluster's file system with --results, or leave out"
              + " --detach.");
    }
    ResultDirectory results = new ResultDirectory(invocation.fileSystems(), uri);
    try {
      results.checkIsOurs();
    } catch (FileSystemException | AccessControlException e) {
      throw new BadInputException(
          results + " is not a directory that you may use. Choose another with --results.", e);
    }
    return results;
  }

  private static String newName() {
    return "run-"
        + DateTimeFormatter.ofPattern("uuuuMMdd-HHmmss-SSS", Locale.ROOT)
            .format(Instant.now().atOffset(ZoneOffset.UTC));
  }

  private static Duration timeout(String text) {
    try {
      return ValueParsers.time(text);
    } catch (IllegalArgumentException e) {
      throw new BadInputException(
          "--task-timeout cannot be '" + text + "': expected " + e.getMessage() + ".", e);
    }
  }

  /** Such a line is valid: the shell takes the field for a variable. But it is rarely meant. */
  private static void warnOfMissingTab(Console console, String name, List<ShellCommand> commands) {
    commands.stream()
        .filter(command -> FIELD_WITHOUT_TAB.matcher(command.text()).lookingAt())
        .findFirst()
        .ifPresent(
            command ->
                console.warn(
                    name
                        + ", line "
                        + command.line()
                        + ": cost= is followed by a space, so it is part of the command. Use a"
                        + " tab."));
  }
}
