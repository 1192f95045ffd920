package io.evenkeel.client.command;

import io.evenkeel.client.api.RunSpec;
import io.evenkeel.client.cli.Arguments;
import io.evenkeel.client.cli.Command;
import io.evenkeel.client.cli.CommandSpec;
import io.evenkeel.client.cli.Console;
import io.evenkeel.client.cli.Invocation;
import io.evenkeel.client.cli.OptionSection;
import io.evenkeel.client.cli.SharedOptions;
import io.evenkeel.client.cluster.ClusterClient;
import io.evenkeel.common.BadInputException;
import io.evenkeel.common.Quantities;
import io.evenkeel.common.settings.ValueParsers;
import io.evenkeel.shell.command.ShellCommand;
import io.evenkeel.shell.driver.RunDriver;
import io.evenkeel.shell.driver.RunPlan;
import java.io.IOException;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.cli.Option;

/** {@code run TASKS} and {@code run --each PATTERN --command TEXT}. */
public final class RunCommand implements Command {
  private static final int MAX_RETRIES = 1000;
  private static final Option EACH =
      SharedOptions.value(
          "each", "PATTERN", "Run --command once for each file that matches. Quote the pattern.");
  private static final Option COMMAND =
      SharedOptions.value(
          "command",
          "TEXT",
          "{in} is a local copy of the file, {path} its URI, {name} its name, and {out} where to"
              + " leave the output.");
  private static final Option OUTPUTS =
      SharedOptions.value(
          "outputs", "DIR", "Publish what a successful command leaves at {out} as DIR/NAME.");
  private static final Option OVERWRITE =
      SharedOptions.flag("overwrite", "Replace files there that are not this run's own outputs.");
  private static final Option ARCHIVE =
      SharedOptions.value(
          "archive",
          "PATH#NAME",
          "Unpack this .tar.gz or .zip as NAME in each command's working directory. May be"
              + " repeated.");
  private static final Option ENV =
      SharedOptions.value("env", "NAME=VALUE", "Set a variable for each command. May be repeated.");
  private static final Option PASS_TOKENS =
      SharedOptions.flag("pass-tokens", "Under Kerberos, give commands the job's HDFS tokens.");
  private static final Option MAX_FAILURES =
      SharedOptions.value("max-failures", "N", "Stop the run once N commands have failed.");
  private static final Option COSTS_FROM =
      SharedOptions.value(
          "costs-from", "DIR", "Take each command's cost from its time in these earlier results.");
  private static final Option RESULTS =
      SharedOptions.value(
          "results",
          "DIR",
          "Where each command's output and status go. Default: the name of TASKS or of"
              + " --outputs, plus .results, here.");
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
        List.of("[TASKS]"),
        "Run shell commands, one a line or one a file, balanced over the workers.",
        "TASKS is a local file unless it has a scheme, or - for standard input. A line may begin"
            + " with cost=N and type=NAME, each followed by a tab. Running it again skips the"
            + " commands that succeeded.",
        List.of(
            "run tasks.txt --workers 16",
            "run tasks.txt --file align.sh --retries 2 --task-timeout 10m --results /data/aligned",
            "run --each '/in/*' --command 'gzip < {in} > {out}' --outputs /out"),
        SharedOptions.forJob(
            List.of(
                new OptionSection("Running over files", EACH, COMMAND, OUTPUTS, OVERWRITE),
                new OptionSection("What commands find", FILE, ARCHIVE, ENV, PASS_TOKENS),
                new OptionSection("Failures", RETRIES, TASK_TIMEOUT, MAX_FAILURES),
                new OptionSection(
                    "The run",
                    RESULTS,
                    COSTS_FROM,
                    REPEATABLE,
                    SharedOptions.DRY_RUN,
                    SharedOptions.DETACH)),
            List.of()));
  }

  @Override
  public void run(Invocation invocation) throws IOException {
    Arguments arguments = invocation.arguments();
    RunSpec spec = runSpec(arguments);
    boolean detached = arguments.has(SharedOptions.DETACH);
    try (JobLauncher launcher = new JobLauncher(invocation)) {
      ClusterClient client = launcher.client();
      RunPlan plan = spec.toPlan(client, detached);
      invocation.console().note("results", plan.results().toString());
      if (arguments.has(SharedOptions.DRY_RUN)) {
        dryRun(plan, client, invocation.console());
        return;
      }
      try (RunDriver driver = new RunDriver(plan, client.driverContext())) {
        launcher.follow(client.submit(driver, detached));
      }
    }
  }

  private static RunSpec runSpec(Arguments arguments) {
    RunSpec spec =
        RunSpec.of(
                arguments.operands().stream().findFirst().orElse(null),
                arguments.value(EACH).orElse(null),
                arguments.value(COMMAND).orElse(null))
            .overwrite(arguments.has(OVERWRITE))
            .passTokens(arguments.has(PASS_TOKENS))
            .repeatable(arguments.has(REPEATABLE));
    for (String variable : arguments.values(ENV)) {
      String[] parts = variable.split("=", 2);
      if (parts.length < 2) {
        throw new BadInputException("--env " + variable + " has no value. Write NAME=VALUE.");
      }
      spec.env(parts[0], parts[1]);
    }
    arguments.value(OUTPUTS).ifPresent(spec::outputs);
    arguments.value(RESULTS).ifPresent(spec::results);
    arguments.values(FILE).forEach(spec::file);
    arguments.values(ARCHIVE).forEach(spec::archive);
    arguments.number(RETRIES, 0, MAX_RETRIES).map(Long::intValue).ifPresent(spec::retries);
    arguments.value(TASK_TIMEOUT, ValueParsers::time).ifPresent(spec::taskTimeout);
    arguments
        .number(MAX_FAILURES, 1, Integer.MAX_VALUE)
        .map(Long::intValue)
        .ifPresent(spec::maxFailures);
    arguments.value(COSTS_FROM).ifPresent(spec::costsFrom);
    return spec;
  }

  private static void dryRun(RunPlan plan, ClusterClient client, Console console)
      throws IOException {
    BitSet skipped = plan.succeededLines();
    int workers = client.capacityFor(plan.trialRequest(skipped)).workers();
    List<ShellCommand> toRun = plan.commandsToRun(skipped);
    console.say(
        "Would run %s on %s and skip %s, with results in %s."
            .formatted(
                Quantities.count(toRun.size(), "command"),
                Quantities.count(workers, "worker"),
                Quantities.number(skipped.cardinality()),
                plan.results()));
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("status", "planned");
    json.put("commands", plan.commands().size());
    json.put("commandsSkipped", skipped.cardinality());
    json.put("plannedWorkers", workers);
    console.result(json, toRun.stream().map(ShellCommand::text).toList());
  }
}
