package io.evenkeel.shell.driver;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.evenkeel.common.BadInputException;
import io.evenkeel.common.Quantities;
import io.evenkeel.common.files.Directory;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.job.JobDriver;
import io.evenkeel.shell.command.CommandTemplate;
import io.evenkeel.shell.command.CommandTemplate.Placeholder;
import io.evenkeel.shell.command.ExitStatus;
import io.evenkeel.shell.command.FileList;
import io.evenkeel.shell.command.InputFile;
import io.evenkeel.shell.command.RunOptions;
import io.evenkeel.shell.command.ShellCommand;
import io.evenkeel.shell.results.CommandResult;
import io.evenkeel.shell.results.ResultDirectory;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.FileSystemException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.hadoop.security.AccessControlException;
import org.jspecify.annotations.Nullable;

/** Turns what a user asked for into a plan, or refuses it. It writes nothing. */
public final class RunPlanner {
  private static final Pattern FIELD_WITHOUT_TAB =
      Pattern.compile("cost=[\\d.]+ |type=\\S+ +cost=");
  private static final Pattern VARIABLE = Pattern.compile("(?!EVENKEEL_(TASK|MARK)_)[A-Za-z_]\\w*");

  /** A word that may name a file in the working directory, after any redirection of output. */
  private static final Pattern FILE_WORD =
      Pattern.compile("(>\\s*+|^|(?<=[\\s=<'\"(]))(?:\\./)?(\\w[\\w.-]*+)(?=$|[\\s;|&)'\"])");

  /** Each order to a worker holds them. Fully escaped, one is still within Linux's limit. */
  private static final int MAX_VARIABLE_BYTES = 32_000;

  /** A command takes this long even if it was timed at 0. */
  private static final double MIN_SECONDS = 0.001;

  private final RunParameters asked;
  private final JobDriver.Context context;
  private final RunInputs inputs;

  private RunPlanner(RunParameters asked, JobDriver.Context context) {
    this.asked = asked;
    this.context = context;
    this.inputs = new RunInputs(context);
  }

  public static RunPlan plan(RunParameters asked, JobDriver.Context context) throws IOException {
    RunPlan plan = new RunPlanner(asked, context).plan();
    // The driver checks too, after it has recovered what any unfinished runs published.
    if (plan.outputs().isPresent() && plan.results().runs().isEmpty()) {
      plan.checkOutputs(plan.succeededLines());
    }
    return plan;
  }

  private RunPlan plan() throws IOException {
    RunOptions.Each each = each();
    RunOptions.Environment environment = environment();
    List<InputFile> matched =
        asked.each() == null
            ? List.of()
            : FileMatcher.match(context, reachable(asked.each(), "--each"));
    RunInputs.TaskList tasks = each == null ? taskFile() : fileList(each, matched);
    boolean inPlace = context.isLocal() && asked.files().isEmpty() && asked.archives().isEmpty();
    List<RunOptions.Archive> archives = inputs.archives(asked.archives());
    List<RunInputs.Upload> files = uploads(archives, inPlace);
    ResultDirectory results = results(tasks, each);
    Optional<OutputCheck> outputs = Optional.empty();
    if (each != null && each.outputs() != null) {
      Directory directory = Directory.at(context.fileSystems(), each.outputs());
      outputs = Optional.of(new OutputCheck(directory, matched, results, asked.overwrite()));
    }
    return new RunPlan(
        tasks,
        new RunOptions(
            results.uri(),
            "",
            asked.retries(),
            asked.timeout().toMillis(),
            files.stream().map(RunInputs.Upload::file).toList(),
            inPlace,
            archives,
            environment,
            each),
        files.stream().map(RunInputs.Upload::source).toList(),
        results,
        outputs,
        asked.costsFrom() == null ? new float[0] : learn(asked.costsFrom(), tasks.commands()),
        asked.maxFailures(),
        asked.repeatable());
  }

  private RunOptions.@Nullable Each each() throws IOException {
    if (asked.tasks() != null) {
      if (asked.each() != null
          || asked.command() != null
          || asked.outputs() != null
          || asked.overwrite()) {
        throw new BadInputException(
            "--each, --command, --outputs and --overwrite are for a run over files, which has no"
                + " TASKS. Leave out one or the other, and quote the pattern of --each.");
      }
      return null;
    }
    if (asked.each() == null || asked.command() == null) {
      throw new BadInputException(
          "The argument TASKS is missing. Name a file of commands, or give both --each and"
              + " --command.");
    }
    if (CommandTemplate.checked(asked.command()).uses(Placeholder.OUT)
        != (asked.outputs() != null)) {
      throw new BadInputException(
          asked.outputs() == null
              ? "--command writes to {out}, which would be lost. Say where it goes with --outputs."
              : "--outputs would stay empty, since --command has no {out}. Have it write there.");
    }
    return new RunOptions.Each(
        asked.command(), asked.outputs() == null ? null : reachable(asked.outputs(), "--outputs"));
  }

  private URI reachable(String path, String option) throws IOException {
    URI uri = context.resolve(path);
    if (!context.workersCanReach(uri)) {
      throw new BadInputException(
          "Workers cannot reach %s, which %s names. Use the cluster's file system, or add --local."
              .formatted(FileSystems.display(uri), option));
    }
    return uri;
  }

  private RunOptions.Environment environment() {
    int bytes = 0;
    for (Map.Entry<String, String> variable : asked.variables().entrySet()) {
      if (!VARIABLE.matcher(variable.getKey()).matches() || variable.getValue().contains("\0")) {
        throw new BadInputException(
            "--env cannot set '%s'. A name has letters, digits and _, and those that begin with EVENKEEL_TASK_ or EVENKEEL_MARK_ are taken."
                .formatted(variable.getKey()));
      }
      bytes += variable.getKey().length() + variable.getValue().getBytes(UTF_8).length;
    }
    if (bytes > MAX_VARIABLE_BYTES) {
      throw new BadInputException(
          "The variables of --env have more than %s bytes. Ship a file with --file instead."
              .formatted(Quantities.number(MAX_VARIABLE_BYTES)));
    }
    return new RunOptions.Environment(asked.variables(), asked.passTokens(), !context.isLocal());
  }

  private RunInputs.TaskList taskFile() throws IOException {
    RunInputs.TaskList tasks = inputs.tasks(requireNonNull(asked.tasks()));
    // Such a line is valid: the shell takes the field for a variable. But it is rarely meant.
    tasks.commands().stream()
        .filter(command -> FIELD_WITHOUT_TAB.matcher(command.text()).lookingAt())
        .findFirst()
        .ifPresent(
            command ->
                context.warn(
                    "%s, line %s: cost= is followed by a space, so it is part of the command. Use a tab."
                        .formatted(tasks.name(), command.line())));
    return tasks;
  }

  private RunInputs.TaskList fileList(RunOptions.Each each, List<InputFile> files)
      throws IOException {
    byte[] list = FileList.write(files);
    return new RunInputs.TaskList(
        "--each " + asked.each(),
        Optional.empty(),
        ByteBuffer.wrap(list),
        FileList.parse(list, each));
  }

  /** Those that were asked for, and those of the current directory that the command names. */
  private List<RunInputs.Upload> uploads(List<RunOptions.Archive> archives, boolean inPlace)
      throws IOException {
    List<RunInputs.Upload> uploads = new ArrayList<>(inputs.uploads(asked.files()));
    Set<String> taken = new HashSet<>();
    uploads.forEach(upload -> taken.add(upload.file().name()));
    for (RunOptions.Archive archive : archives) {
      if (!taken.add(archive.name())) {
        throw new BadInputException(
            "Two things would be %s in the working directory. Give the archive another name, as in PATH#NAME."
                .formatted(archive.name()));
      }
    }
    Matcher word = FILE_WORD.matcher(inPlace || asked.command() == null ? "" : asked.command());
    while (word.find()) {
      String name = word.group(2);
      if (word.group(1).isEmpty() && new File(name).isFile() && taken.add(name)) {
        context.say("Shipping " + name + ", which the command names.");
        uploads.addAll(inputs.uploads(List.of(name)));
      }
    }
    return uploads;
  }

  private ResultDirectory results(RunInputs.TaskList tasks, RunOptions.@Nullable Each each)
      throws IOException {
    String name = defaultName(tasks, each).replace(':', '_') + ".results";
    URI uri =
        asked.results() != null || asked.detached()
            ? context.resolve(requireNonNullElse(asked.results(), name))
            : RunInputs.local(name);
    if (asked.detached() && !context.workersCanReach(uri)) {
      throw new BadInputException(
          "With --detach, nothing would bring results back to %s. Name a directory of the cluster's file system with --results, or leave out --detach."
              .formatted(FileSystems.display(uri)));
    }
    ResultDirectory results = new ResultDirectory(context.fileSystems(), uri);
    try {
      results.checkIsOurs();
    } catch (FileSystemException | AccessControlException e) {
      throw new BadInputException(
          results + " is not a directory that you may use. Choose another with --results.", e);
    }
    return results;
  }

  private String defaultName(RunInputs.TaskList tasks, RunOptions.@Nullable Each each) {
    if (each != null) {
      return each.outputs() != null
          ? FileSystems.name(each.outputs())
          : "each-" + DigestUtils.sha256Hex(asked.each() + "\0" + each.command()).substring(0, 8);
    }
    // Two streams have nothing to show that they are the same list, so each gets a new directory.
    return tasks
        .fileName()
        .orElseGet(
            () ->
                DateTimeFormatter.ofPattern("'run-'uuuuMMdd-HHmmss-SSS", Locale.ROOT)
                    .format(Instant.now().atOffset(ZoneOffset.UTC)));
  }

  /** By line, the seconds that commands took in an earlier run. */
  private float[] learn(String path, List<ShellCommand> commands) throws IOException {
    ResultDirectory source = new ResultDirectory(context.fileSystems(), inputs.locate(path));
    if (!source.exists()) {
      throw new BadInputException(
          source + " holds no results of run. Give --costs-from an earlier run's --results.");
    }
    var earlier = source.results();
    float[] seconds =
        new float[commands.isEmpty() ? 0 : commands.get(commands.size() - 1).line() + 1];
    int learned = 0;
    for (ShellCommand command : commands) {
      CommandResult result = earlier.get(command.id());
      // A command that failed may have done so at once. One that timed out takes at least as long.
      if (result != null && (result.exit().succeeded() || result.exit().timedOut())) {
        seconds[command.line()] = (float) Math.max(MIN_SECONDS, scaled(result.exit(), command));
        learned++;
      }
    }
    String found =
        "%s has times for %s of %s."
            .formatted(
                source, Quantities.number(learned), Quantities.count(commands.size(), "command"));
    if (learned == 0) {
      context.warn(found + " Commands are matched by their text, and files by their names.");
    } else {
      context.say(found);
    }
    return seconds;
  }

  /** A file may have grown or shrunk since. */
  private static double scaled(ExitStatus earlier, ShellCommand command) {
    return earlier.file() != null && earlier.file().inputBytes() > 0 && command.input() != null
        ? earlier.seconds() * command.input().bytes() / earlier.file().inputBytes()
        : earlier.seconds();
  }
}
