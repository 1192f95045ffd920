package io.evenkeel.client.yarn;

import static java.util.Objects.requireNonNull;

import io.evenkeel.client.cli.Invocation;
import io.evenkeel.client.cli.ShellWords;
import io.evenkeel.client.job.ExportRunner;
import io.evenkeel.client.job.Venue;
import io.evenkeel.client.local.LocalVenue;
import io.evenkeel.common.commit.Output;
import io.evenkeel.common.commit.PartedOutput;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.settings.Settings;
import io.evenkeel.common.staging.StagingDirectory;
import io.evenkeel.common.staging.StoredJson;
import io.evenkeel.transfer.export.ExportOptions;
import io.evenkeel.transfer.export.SourceFilter;
import java.io.Closeable;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/**
 * A {@code file:} result on its way through the staging area. It has a directory of its own, which
 * nothing removes while it holds a result that has not been fetched.
 *
 * @param destination where the user wants it
 */
record StagedResult(StagingDirectory directory, Output destination) {
  private static final String DESTINATION = ".destination.json";

  /** The one that some client began in this directory. */
  static Optional<StagedResult> find(StagingDirectory directory) throws IOException {
    return directory
        .read(DESTINATION, Output.class)
        .map(destination -> new StagedResult(directory, destination));
  }

  /** Records the destination, so that a later client can say how to fetch the result. */
  void create(StagingArea area) throws IOException {
    area.create(directory);
    directory.publish(DESTINATION, StoredJson.write(destination));
    createParent();
  }

  /** Where the job publishes it. */
  URI path() {
    return FileSystems.child(directory.path().toUri(), Transfers.remoteName(destination.path()));
  }

  /** It appears by one rename, so it is whole if it is there. */
  boolean exists() throws IOException {
    return directory.fileSystem().exists(new Path(path()));
  }

  /** Exports it with threads of this process, since the job's application may have ended. */
  void fetch(Invocation invocation) throws IOException {
    destination.check(invocation.fileSystems());
    createParent();
    if (!destination.parts()) {
      export(destination.path(), invocation);
      return;
    }
    // An export appears file by file, and would mingle with an earlier directory.
    PartedOutput local =
        new PartedOutput(invocation.fileSystems(), directory.path().getName(), destination);
    local.prepare(0);
    try (Closeable hidden = local::cleanUp) {
      export(local.copyDirectory(), invocation);
      local.commitCopy();
    }
  }

  private void export(URI target, Invocation invocation) throws IOException {
    ExportOptions options =
        new ExportOptions(
            List.of(path()),
            target.getPath(),
            destination.overwrite()
                ? ExportOptions.Existing.OVERWRITE
                : ExportOptions.Existing.REFUSE,
            new SourceFilter(List.of(), false),
            /* merge= */ false,
            /* delete= */ false,
            OptionalLong.empty(),
            /* preserve= */ false,
            /* shared= */ false);
    Invocation exporting = withoutJobSettings(invocation);
    try (Venue venue = new LocalVenue(exporting);
        ExportRunner export = new ExportRunner(options, exporting, Optional.empty(), null)) {
      export.run(venue);
    }
  }

  /** The path, and the commands that fetch it and then remove it. */
  String instructions() {
    List<String> fetch =
        new ArrayList<>(
            List.of(
                "evenkeel",
                "export",
                "--local",
                FileSystems.display(path()),
                destination.path().getPath()));
    boolean replacesDirectory = destination.overwrite() && destination.parts();
    if (destination.overwrite() && !replacesDirectory) {
      fetch.add("--overwrite");
    }
    return "The result is kept in %s. %s it with\n  %s\nand then remove it with\n  %s"
        .formatted(
            FileSystems.display(path()),
            replacesDirectory ? "Move any earlier directory away, fetch" : "Fetch",
            ShellWords.join(fetch),
            ShellWords.join(List.of("hadoop", "fs", "-rm", "-r", directory.path().toString())));
  }

  private void createParent() throws IOException {
    java.nio.file.Path parent =
        requireNonNull(FileSystems.localPath(destination.path()).getParent());
    if (!Files.isDirectory(parent)) {
      Files.createDirectories(parent);
    }
  }

  /** These were chosen for the job on the cluster. */
  private static Invocation withoutJobSettings(Invocation invocation) {
    Configuration configuration = new Configuration(invocation.configuration());
    List.of(
            Settings.WORKERS,
            Settings.WORKER_CORES,
            Settings.WORKER_MEMORY,
            Settings.POLICY,
            Settings.TIMEOUT,
            Settings.SLOWDOWN)
        .forEach(setting -> configuration.unset(setting.key()));
    return new Invocation(
        invocation.arguments(),
        configuration,
        invocation.installation(),
        invocation.console(),
        invocation.interruption());
  }
}
