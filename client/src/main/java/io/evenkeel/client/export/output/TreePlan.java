package io.evenkeel.client.export.output;

import io.evenkeel.client.export.Options;
import io.evenkeel.client.export.Tally;
import io.evenkeel.client.export.manifest.Identity;
import io.evenkeel.client.export.source.SourceTree;
import io.evenkeel.client.export.transfer.Backlog;
import io.evenkeel.common.BadInputException;
import io.evenkeel.common.export.Entry;
import io.evenkeel.common.export.Reasons;
import io.evenkeel.common.export.SourceFile;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.text.Figures;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Walks the sources beside their copies, and has each file decided as it is listed. */
final class TreePlan {
  private final Options options;
  private final Layout layout;
  private final SourceTree sources;
  private final Triage triage;
  private final Actions actions;
  private final Tally tally;
  private final List<Target> markers = new ArrayList<>();
  private final List<Path> extraneous = new ArrayList<>();
  private final List<String> emptied = new ArrayList<>();
  private long dataFiles;

  TreePlan(
      Options options,
      Layout layout,
      SourceTree sources,
      Triage triage,
      Actions actions,
      Tally tally) {
    this.options = options;
    this.layout = layout;
    this.sources = sources;
    this.triage = triage;
    this.actions = actions;
    this.tally = tally;
  }

  /** Counts what {@code --delete} would remove, without changing anything. */
  void checkMaxDeleteAhead() throws IOException {
    if (options.maxDelete().isPresent()) {
      List<Path> paths = new ArrayList<>();
      for (Layout.Root root : layout.roots()) {
        findExtraneous(root.source(), root.path(), paths);
      }
      // After a fault nothing is deleted anyway.
      if (tally.faults().isEmpty()) {
        checkMaxDelete(paths);
      }
    }
  }

  /** The paths that {@code --delete} is to remove, each before its directory. */
  List<Path> extraneous() {
    return extraneous;
  }

  /** The last check before anything is deleted. */
  void approveDeletion() {
    checkMaxDelete(extraneous);
    emptied.forEach(tally::warn);
  }

  void run(Backlog backlog) throws IOException {
    for (Layout.Root root : layout.roots()) {
      if (options.existing() == Options.Existing.REFUSE) {
        check(root.source(), root.path());
      } else if (!root.source().directory() && target(root.source(), root.path()).held()) {
        noteMarker(LocalFiles.parent(root.path()));
      }
    }
    for (Layout.Root root : layout.roots()) {
      if (root.source().directory()) {
        long filesBefore = dataFiles;
        int extraneousBefore = extraneous.size();
        visit(root.source(), root.path(), false, backlog);
        if (dataFiles == filesBefore && extraneous.size() > extraneousBefore) {
          emptied.add(
              "--delete empties "
                  + FileSystems.display(root.path())
                  + ", because "
                  + root.source().file().display()
                  + " has no files to export.");
        }
      } else {
        sources.locate(root.source(), file -> visit(file, root.path(), false, backlog));
      }
    }
    // Only now is it known which of the earlier markers have had to go.
    triage.catchUp();
    markers.sort(Comparator.comparingInt(marker -> -marker.path().getNameCount()));
    for (Target marker : markers) {
      triage.decide(marker, false, backlog);
      triage.catchUp();
    }
  }

  private void checkMaxDelete(List<Path> paths) {
    long limit = options.maxDelete().orElse(Long.MAX_VALUE);
    if (paths.size() > limit) {
      throw new BadInputException(
          "--delete would remove "
              + Figures.count(paths.size(), "path")
              + ", such as "
              + FileSystems.display(paths.get(0))
              + ", and --max-delete allows "
              + limit
              + ". Nothing was deleted. Check the source, list the paths with --dry-run, or raise"
              + " the limit.");
    }
  }

  private void findExtraneous(Entry source, Path path, List<Path> found) throws IOException {
    if (!LocalFiles.isDirectory(path) || path.equals(layout.state())) {
      return;
    }
    if (!source.directory()) {
      addContents(path, found);
      return;
    }
    Set<Path> unmatched = new TreeSet<>(LocalFiles.entries(path));
    boolean listed =
        sources.glance(
            source,
            entry -> {
              Path child = LocalFiles.child(path, entry.name());
              if (unmatched.remove(child)) {
                findExtraneous(entry, child, found);
              }
            });
    for (Path local : listed ? unmatched : Set.<Path>of()) {
      condemn(local, source.path().getPath(), found);
    }
  }

  private static void addContents(Path directory, List<Path> found) throws IOException {
    for (Path entry : LocalFiles.entries(directory)) {
      if (LocalFiles.isDirectory(entry)) {
        addContents(entry, found);
      }
      found.add(entry);
    }
  }

  /** Finds any refusal before anything is sent. It looks only where a copy already exists. */
  private void check(Entry source, Path path) throws IOException {
    if (!source.directory()) {
      triage.check(target(source, path));
    } else if (LocalFiles.isDirectory(path)) {
      sources.glance(source, entry -> check(entry, LocalFiles.child(path, entry.name())));
    } else {
      triage.checkDirectory(path);
    }
  }

  private void visit(Entry source, Path path, boolean vacant, Backlog backlog) throws IOException {
    if (Thread.currentThread().isInterrupted()) {
      throw new InterruptedIOException("Interrupted while listing");
    }
    if (path.equals(layout.state())) {
      tally.failed(source.file().display(), "the export keeps its manifest under that name");
    } else if (source.directory()) {
      descend(source, path, !vacant && LocalFiles.isDirectory(path), vacant, backlog);
    } else {
      Target target = target(source, path);
      boolean marker = target.held();
      if (options.delete() && !vacant && LocalFiles.isDirectory(path)) {
        addContents(path, extraneous);
        target = new Target(path, target.identity(), target.members(), true);
      }
      if (marker) {
        markers.add(target);
      } else {
        dataFiles++;
        triage.decide(target, vacant, backlog);
      }
    }
  }

  private void descend(Entry source, Path path, boolean existed, boolean vacant, Backlog backlog)
      throws IOException {
    if (!vacant) {
      triage.checkDirectory(path);
    }
    try {
      actions.directory(source, path);
    } catch (IOException e) {
      tally.failed(source.file().display(), FileSystems.display(path) + ": " + Reasons.of(e));
      return;
    }
    if (existed
        && options.existing() != Options.Existing.REFUSE
        && Files.exists(path.resolve(Markers.NAME))
        && sources.holdsFile(source, Markers.NAME)) {
      noteMarker(path);
    }
    boolean prunes = existed && options.delete();
    Set<Path> unmatched = new TreeSet<>(prunes ? LocalFiles.entries(path) : List.of());
    boolean listed =
        sources.list(
            source,
            entry -> {
              Path child = LocalFiles.child(path, entry.name());
              unmatched.remove(child);
              visit(entry, child, !existed, backlog);
            });
    for (Path local : listed ? unmatched : Set.<Path>of()) {
      condemn(local, source.path().getPath(), extraneous);
    }
  }

  private void noteMarker(Path directory) {
    if (Files.isRegularFile(directory.resolve(Markers.NAME), LinkOption.NOFOLLOW_LINKS)) {
      triage.markers().standsIn(directory);
    }
  }

  /** What the filter leaves out is spared, with the directories above it. False if anything is. */
  private boolean condemn(Path local, String sourceDirectory, List<Path> found) throws IOException {
    String source = sourceDirectory + "/" + LocalFiles.name(local);
    boolean all = !local.equals(layout.state()) && !options.filter().excludes(source);
    if (all && LocalFiles.isDirectory(local)) {
      for (Path entry : LocalFiles.entries(local)) {
        all &= condemn(entry, source, found);
      }
    }
    if (all) {
      found.add(local);
    }
    return all;
  }

  private Target target(Entry source, Path path) {
    SourceFile file = source.file();
    return new Target(
        path,
        new Identity(layout.relative(path), file.display(), file.version()),
        List.of(source),
        path.endsWith(Markers.NAME));
  }
}
