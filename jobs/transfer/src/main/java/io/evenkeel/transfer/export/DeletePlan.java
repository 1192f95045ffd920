package io.evenkeel.transfer.export;

import io.evenkeel.common.BadInputException;
import io.evenkeel.common.Quantities;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.transfer.export.output.LocalFiles;
import io.evenkeel.transfer.source.SourceEntry;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** The paths that {@code --delete} is to remove, each before its directory. */
final class DeletePlan {
  private final ExportOptions options;
  private final Path state;
  private final List<Path> paths = new ArrayList<>();

  DeletePlan(ExportOptions options, Path state) {
    this.options = options;
    this.state = state;
  }

  List<Path> paths() {
    return paths;
  }

  /** The entries of a copied directory, from which the caller removes those that have a source. */
  Set<Path> candidatesIn(Path directory) throws IOException {
    return new TreeSet<>(options.delete() ? LocalFiles.entries(directory) : List.of());
  }

  /** Adds local entries that their source directory does not have. */
  void addUnmatched(Set<Path> entries, SourceEntry sourceDirectory) throws IOException {
    for (Path entry : entries) {
      addUnlessExcluded(entry, sourceDirectory.path().getPath());
    }
  }

  /** Adds the contents of a directory that is at a file's path. False if none is to be deleted. */
  boolean addContents(Path path) throws IOException {
    if (!options.delete() || !LocalFiles.isDirectory(path) || path.equals(state)) {
      return false;
    }
    for (Path entry : LocalFiles.entries(path)) {
      addContents(entry);
      paths.add(entry);
    }
    return true;
  }

  /** Refuses more paths than {@code --max-delete} allows. */
  void checkLimit() {
    long limit = options.maxDelete().orElse(Long.MAX_VALUE);
    if (paths.size() > limit) {
      throw new BadInputException(
          "--delete would remove "
              + Quantities.count(paths.size(), "path")
              + ", such as "
              + FileSystems.display(paths.get(0))
              + ", and --max-delete allows "
              + limit
              + ". Nothing was deleted. Check the source, list the paths with --dry-run, or raise"
              + " the limit.");
    }
  }

  /** Spares what the filter excludes, and the directories above it. False if anything is spared. */
  private boolean addUnlessExcluded(Path local, String sourceDirectory) throws IOException {
    String source = sourceDirectory + "/" + LocalFiles.name(local);
    boolean all = !local.equals(state) && !options.filter().excludes(source);
    if (all && LocalFiles.isDirectory(local)) {
      for (Path entry : LocalFiles.entries(local)) {
        all &= addUnlessExcluded(entry, source);
      }
    }
    if (all) {
      paths.add(local);
    }
    return all;
  }
}
