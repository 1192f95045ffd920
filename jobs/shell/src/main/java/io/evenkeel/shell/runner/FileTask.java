package io.evenkeel.shell.runner;

import static java.util.Objects.requireNonNull;

import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.job.Phase;
import io.evenkeel.common.job.RunningAttempt;
import io.evenkeel.common.protocol.Failure;
import io.evenkeel.shell.command.CommandTemplate;
import io.evenkeel.shell.command.CommandTemplate.Placeholder;
import io.evenkeel.shell.command.CommandWork;
import io.evenkeel.shell.command.ExitStatus;
import io.evenkeel.shell.command.InputFile;
import io.evenkeel.shell.command.RunOptions;
import io.evenkeel.shell.results.OutputDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;

/** One try of the command of a file: it fetches the input first, and uploads the output after. */
final class FileTask {
  private final FileSystems fileSystems;
  private final RunOptions options;
  private final RunOptions.Each each;
  private final InputFile input;
  private final RunningAttempt attempt;
  private final CommandTemplate template;
  private final Path in;
  private final Path out;
  private long bytesRead;

  /** Its local files go in {@code directory}. */
  FileTask(FileSystems fileSystems, CommandWork work, RunningAttempt attempt, Path directory)
      throws IOException {
    this.fileSystems = fileSystems;
    this.options = work.options();
    this.each = requireNonNull(options.each());
    this.input = requireNonNull(work.command().input());
    this.attempt = attempt;
    this.template = new CommandTemplate(each.command());
    this.in = named(directory.resolve("in"));
    this.out = named(directory.resolve("out"));
  }

  /** Returns why the input cannot be fetched, which fails only this command. */
  Optional<String> fetch() throws IOException {
    if (!template.uses(Placeholder.IN)) {
      return Optional.empty();
    }
    attempt.enter(Phase.READING);
    try {
      bytesRead = Downloads.copy(fileSystems, input.uri(), in, attempt);
      return Optional.empty();
    } catch (IOException e) {
      // It may be what has filled the disk.
      Files.deleteIfExists(in);
      return Optional.of(
          "Its input cannot be fetched: " + Failure.causeOf(e).lines().findFirst().orElse(""));
    } finally {
      attempt.enter(Phase.COMPUTING);
    }
  }

  String script() {
    Map<Placeholder, String> values = new EnumMap<>(Placeholder.class);
    values.put(Placeholder.PATH, input.path());
    values.put(Placeholder.NAME, input.name());
    if (template.uses(Placeholder.IN)) {
      values.put(Placeholder.IN, FileSystems.display(in));
    }
    if (each.outputs() != null) {
      values.put(Placeholder.OUT, FileSystems.display(out));
    }
    return template.script(values);
  }

  /** Uploads the output of a command that has succeeded, and returns how it has ended now. */
  ExitStatus finish(ExitStatus exit) throws IOException {
    String stamp = null;
    if (exit.succeeded() && Files.exists(out, LinkOption.NOFOLLOW_LINKS)) {
      attempt.enter(Phase.WRITING);
      try {
        stamp = fileSystems.retryPolicy().cancelledBy(attempt::range).call(this::upload);
      } catch (OutputDirectory.BadOutputException e) {
        return finish(exit.failedFor(ExitStatus.BAD_FILE, requireNonNull(e.getMessage())));
      }
    }
    return exit.with(new ExitStatus.FileOutcome(each.version(input), input.bytes(), stamp));
  }

  long bytesRead() {
    return bytesRead;
  }

  private String upload() throws IOException {
    return new OutputDirectory(fileSystems, requireNonNull(each.outputs()), options.runId())
        .upload(out, attempt.id(), attempt::range);
  }

  /** Programs often choose a format by a file's extension, so both files have the input's name. */
  private Path named(Path parent) throws IOException {
    return FileSystems.localChild(Files.createDirectory(parent), input.name());
  }
}
