package io.evenkeel.shell.driver;

import static java.util.Objects.requireNonNull;

import io.evenkeel.common.BadInputException;
import io.evenkeel.common.files.Directory;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.shell.command.ExitStatus;
import io.evenkeel.shell.command.InputFile;
import io.evenkeel.shell.command.ShellCommand;
import io.evenkeel.shell.results.CommandResult;
import io.evenkeel.shell.results.OutputDirectory;
import io.evenkeel.shell.results.ResultDirectory;
import io.evenkeel.shell.results.ResultLog;
import java.io.IOException;
import java.net.URI;
import java.nio.file.FileSystemException;
import java.nio.file.NotDirectoryException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.hadoop.security.AccessControlException;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a run's outputs from replacing anything but those of earlier runs with the same results.
 * Those are known by the stamps in the results' log, so one that has been changed is not among
 * them.
 */
public final class OutputCheck {
  /** One version of a command's output. */
  private record Copy(String commandId, @Nullable String stamp) {}

  private final Directory directory;
  private final ResultDirectory results;
  private final boolean overwrite;
  private final Set<String> names = new TreeSet<>();

  /** Refuses inputs that would share an output, or be replaced by one. */
  OutputCheck(
      Directory directory, List<InputFile> inputs, ResultDirectory results, boolean overwrite)
      throws IOException {
    this.directory = directory;
    this.results = results;
    this.overwrite = overwrite;
    Map<String, InputFile> byName = new HashMap<>();
    for (InputFile input : inputs) {
      InputFile other = byName.put(input.name(), input);
      if (other != null) {
        throw new BadInputException(
            "%s and %s would both be published as %s/%s. Run each directory by itself, with --outputs of its own."
                .formatted(
                    FileSystems.display(other.uri()),
                    FileSystems.display(input.uri()),
                    this,
                    input.name()));
      }
    }
    names.addAll(byName.keySet());
    String root = asPrefix(directory.uri());
    for (InputFile input : inputs) {
      requireApart(root, input.uri(), "--outputs");
    }
    requireApart(root, results.uri(), "--results");
  }

  /** What the directory holds now. */
  Set<String> existing() throws IOException {
    try {
      if (directory.exists(".") && !directory.isDirectory(".")) {
        throw new NotDirectoryException(toString());
      }
      return directory.list(".");
    } catch (FileSystemException | AccessControlException e) {
      throw unusable(e);
    }
  }

  /** Refuses to run a command whose output would replace a file that no result accounts for. */
  void refuseToReplaceOthers(List<ShellCommand> toRun) throws IOException {
    Set<String> existing = existing();
    Map<Copy, String> unknown = new LinkedHashMap<>();
    for (ShellCommand command : toRun) {
      String name = requireNonNull(command.input()).name();
      if (!overwrite && existing.contains(name)) {
        unknown.put(new Copy(command.id(), OutputDirectory.stamp(directory, name)), name);
      }
    }
    ResultLog log = new ResultLog(results);
    while (!unknown.isEmpty()) {
      List<CommandResult> next = log.readNew();
      if (next.isEmpty()) {
        throw new BadInputException(
            "%s/%s exists, and is not an unchanged output of a run with its results in %s. Add --overwrite, give the earlier run's --results, or choose other --outputs."
                .formatted(this, unknown.values().iterator().next(), results));
      }
      for (CommandResult result : next) {
        ExitStatus.FileOutcome file = result.exit().file();
        unknown.remove(new Copy(result.id(), file == null ? null : file.outputStamp()));
      }
    }
  }

  void makeDirectory() throws IOException {
    try {
      directory.mkdirs(".");
    } catch (FileSystemException | AccessControlException e) {
      throw unusable(e);
    }
  }

  @Override
  public String toString() {
    return FileSystems.display(directory.uri());
  }

  private void requireApart(String root, URI kept, String option) throws IOException {
    String path = asPrefix(kept);
    if (path.startsWith(root)
        && (path.equals(root)
            || names.contains(path.substring(root.length(), path.indexOf('/', root.length()))))) {
      throw new BadInputException(
          "The outputs in %s would take the place of %s. Choose another directory with %s."
              .formatted(this, FileSystems.display(kept), option));
    }
  }

  /** Ends in a slash. A local directory may be reached through a link. */
  private static String asPrefix(URI uri) throws IOException {
    String path =
        FileSystems.isLocal(uri)
            ? FileSystems.localPath(uri).toFile().getCanonicalPath()
            : FileSystems.display(uri);
    return path.endsWith("/") ? path : path + "/";
  }

  private BadInputException unusable(IOException cause) {
    return new BadInputException(
        this + " is not a directory that you may use. Choose another with --outputs.", cause);
  }
}
