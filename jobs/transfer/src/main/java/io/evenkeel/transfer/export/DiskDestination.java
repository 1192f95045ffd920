package io.evenkeel.transfer.export;

import io.evenkeel.common.files.FileSystems;
import io.evenkeel.transfer.export.DestinationPaths.Root;
import io.evenkeel.transfer.export.fetch.BatchQueue;
import io.evenkeel.transfer.export.fetch.ExportCounters;
import io.evenkeel.transfer.export.output.DestinationWriter;
import io.evenkeel.transfer.export.output.DiskWriter;
import io.evenkeel.transfer.export.output.DryRunWriter;
import io.evenkeel.transfer.export.output.Fingerprint;
import io.evenkeel.transfer.export.output.LocalFiles;
import io.evenkeel.transfer.export.output.Manifest;
import io.evenkeel.transfer.export.output.ManifestRecord.Identity;
import io.evenkeel.transfer.export.output.ResumeDirectory;
import io.evenkeel.transfer.export.output.TargetFile;
import io.evenkeel.transfer.settings.TransferSettings;
import io.evenkeel.transfer.source.ErrorText;
import io.evenkeel.transfer.source.SourceEntry;
import io.evenkeel.transfer.source.SourceFile;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * A tree, a file or a merged file on this machine. It walks the sources beside their copies, and
 * hands each file to the {@link TargetPlanner} as it is listed.
 */
final class DiskDestination implements ExportDestination {
  private final ExportOptions options;
  private final boolean dryRun;
  private final SourceTree sources;
  private final ExportCounters counters;

  private final DestinationPaths paths;
  private final DestinationWriter writer;
  private final TargetPlanner planner;
  private final DeletePlan deletions;
  private final List<TargetFile> successMarkers = new ArrayList<>();
  private final List<Root> emptiedRoots = new ArrayList<>();
  private long dataFiles;

  /**
   * Takes the destination's lock, unless this is a dry run.
   *
   * @param dryRunLines takes the lines of a dry run, and is null for a real one
   */
  DiskDestination(
      ExportOptions options,
      Configuration configuration,
      SourceTree sources,
      BatchQueue queue,
      ExportCounters counters,
      @Nullable Consumer<String> dryRunLines)
      throws IOException {
    this.options = options;
    this.dryRun = dryRunLines != null;
    this.sources = sources;
    this.counters = counters;

    paths = DestinationPaths.of(options, sources.roots());
    deletions = new DeletePlan(options, paths.state());

    long freeBytes =
        TransferSettings.CHECK_SPACE.in(configuration)
            ? Files.getFileStore(LocalFiles.parent(paths.state())).getUsableSpace()
            : Long.MAX_VALUE / 2;
    Manifest.History history;
    if (dryRunLines != null) {
      history = ResumeDirectory.readHistory(paths.state());
      writer = new DryRunWriter(counters, dryRunLines);
    } else {
      ResumeDirectory state = paths.lock(options.shared());
      history = state.manifest().history();
      writer = new DiskWriter(paths.destination(), state, options.preserve(), queue, counters);
    }
    planner =
        new TargetPlanner(options, paths, history, freeBytes, configuration, writer, counters);
  }

  @Override
  public void plan() throws IOException {
    if (options.merge()) {
      planner.plan(mergedTarget(), false);
      planner.awaitComparisons();
      return;
    }
    checkBeforeAnyChange();
    paths.roots().stream()
        .filter(
            root -> !root.source().directory() && root.path().endsWith(TargetFile.SUCCESS_MARKER))
        .forEach(root -> planner.trackMarker(root.path()));
    for (Root root : paths.roots()) {
      planRoot(root);
    }
    // Only now is it known which of the existing markers had to be removed.
    planner.awaitComparisons();
    successMarkers.sort(Comparator.comparingInt(marker -> -marker.path().getNameCount()));
    for (TargetFile marker : successMarkers) {
      planner.plan(marker, false);
      planner.awaitComparisons();
    }
  }

  @Override
  public boolean hasRoom(long submittedBytes) {
    return writer.hasRoom();
  }

  @Override
  public void commit() throws IOException {
    if (dryRun) {
      // A dry run lists the deletions even if they are too many.
      writer.commit(deletions.paths());
      approveDeletions();
    } else {
      approveDeletions();
      writer.commit(deletions.paths());
    }
  }

  @Override
  public void close() throws IOException {
    try (writer) {
      planner.close();
    }
  }

  private void checkBeforeAnyChange() throws IOException {
    DeletePlan expected = new DeletePlan(options, paths.state());
    if (options.existing() == ExportOptions.Existing.REFUSE
        || (options.maxDelete().isPresent() && !dryRun)) {
      for (Root root : paths.roots()) {
        checkEntry(root.source(), root.path(), expected);
      }
    }
    // After a fault nothing is deleted anyway.
    if (!counters.hasFaults()) {
      expected.checkLimit();
    }
  }

  /** Refuses what is in the way and counts deletions. Lists only directories that have a copy. */
  private void checkEntry(SourceEntry source, Path path, DeletePlan expected) throws IOException {
    if (!source.directory()) {
      planner.checkFile(target(source, path, false));
      expected.addContents(path);
    } else if (LocalFiles.isDirectory(path)) {
      Set<Path> unmatched = expected.candidatesIn(path);
      if (sources.listQuietly(
          source, entry -> checkEntry(entry, match(path, entry, unmatched), expected))) {
        expected.addUnmatched(unmatched, source);
      }
    } else {
      planner.checkDirectory(path);
    }
  }

  private void planRoot(Root root) throws IOException {
    if (!root.source().directory()) {
      sources.locate(root.source(), file -> planEntry(file, root.path(), false));
      return;
    }
    long filesBefore = dataFiles;
    int deletionsBefore = deletions.paths().size();
    planEntry(root.source(), root.path(), false);
    if (dataFiles == filesBefore && deletions.paths().size() > deletionsBefore) {
      emptiedRoots.add(root);
    }
  }

  /** Nothing can be in the way {@code inNewDirectory}, which saves looking. */
  private void planEntry(SourceEntry source, Path path, boolean inNewDirectory) throws IOException {
    if (Thread.currentThread().isInterrupted()) {
      throw new InterruptedIOException("Interrupted while listing");
    }
    if (path.equals(paths.state())) {
      counters.failed(source.file().display(), "the export keeps its manifest under that name");
    } else if (source.directory()) {
      planDirectory(source, path, inNewDirectory);
    } else {
      planFile(source, path, inNewDirectory);
    }
  }

  private void planFile(SourceEntry source, Path path, boolean inNewDirectory) throws IOException {
    boolean replacesDirectory = !inNewDirectory && deletions.addContents(path);
    if (path.endsWith(TargetFile.SUCCESS_MARKER)) {
      successMarkers.add(target(source, path, true));
    } else {
      dataFiles++;
      planner.plan(target(source, path, replacesDirectory), inNewDirectory);
    }
  }

  private void planDirectory(SourceEntry source, Path path, boolean inNewDirectory)
      throws IOException {
    boolean existed = !inNewDirectory && LocalFiles.isDirectory(path);
    if (!inNewDirectory) {
      planner.checkDirectory(path);
    }
    try {
      writer.directory(source, path);
    } catch (IOException e) {
      counters.failed(source.file().display(), FileSystems.display(path) + ": " + ErrorText.of(e));
      return;
    }
    Path marker = path.resolve(TargetFile.SUCCESS_MARKER);
    if (existed
        && Files.exists(marker)
        && sources.containsFile(source, TargetFile.SUCCESS_MARKER)) {
      planner.trackMarker(marker);
    }
    Set<Path> unmatched = existed ? deletions.candidatesIn(path) : new TreeSet<>();
    if (sources.list(source, entry -> planEntry(entry, match(path, entry, unmatched), !existed))) {
      deletions.addUnmatched(unmatched, source);
    }
  }

  /** The path of an entry's copy, which is then no longer among the unmatched. */
  private static Path match(Path directory, SourceEntry entry, Set<Path> unmatched) {
    Path copy = LocalFiles.child(directory, entry.name());
    unmatched.remove(copy);
    return copy;
  }

  private void approveDeletions() {
    deletions.checkLimit();
    for (Root root : emptiedRoots) {
      counters.warn(
          "--delete empties "
              + FileSystems.display(root.path())
              + ", because "
              + root.source().file().display()
              + " has no files to export.");
    }
  }

  private TargetFile target(SourceEntry source, Path path, boolean deferred) {
    SourceFile file = source.file();
    var identity = new Identity(paths.relative(path), file.display(), file.version());
    return new TargetFile(path, identity, List.of(source), deferred);
  }

  private TargetFile mergedTarget() throws IOException {
    List<SourceEntry> files = sources.filesToMerge();
    Fingerprint version = Fingerprint.NONE;
    for (SourceEntry file : files) {
      version = Fingerprint.of(version.toString(), file.file().display(), file.file().version());
    }
    String patterns =
        options.sources().stream().map(FileSystems::display).collect(Collectors.joining(" "));
    Path path = paths.destination();
    var identity = new Identity(paths.relative(path), patterns, version.toString());
    return new TargetFile(path, identity, files, true);
  }
}
