package io.evenkeel.transfer.export;

import io.evenkeel.common.BadInputException;
import io.evenkeel.common.Quantities;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.files.NaturalOrder;
import io.evenkeel.transfer.export.fetch.ExportCounters;
import io.evenkeel.transfer.export.output.Fingerprint;
import io.evenkeel.transfer.source.ErrorText;
import io.evenkeel.transfer.source.GlobResolver;
import io.evenkeel.transfer.source.SourceEntry;
import io.evenkeel.transfer.source.SourceLister;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;

/** Lists an export's sources through its filter, and reports directories that change meanwhile. */
final class SourceTree {
  /** What MapReduce, Spark, Hive, the S3A committers, DistCp and {@code -put} write under. */
  private static final Pattern TEMPORARY_NAME =
      Pattern.compile(
          "(_temporary|__magic)([-_].*)?|\\.(spark|hive)-staging.*|_(task_)?tmp\\..*|_SCRATCH.*"
              + "|\\.distcp\\.tmp\\..*|.*\\._COPYING_",
          Pattern.DOTALL);

  private final FileSystems fileSystems;
  private final SourceLister lister;
  private final SourceFilter filter;
  private final boolean deleting;
  private final List<SourceEntry> roots = new ArrayList<>();
  private final ExportCounters counters;
  private final Set<String> beingWritten = new HashSet<>();
  private final Map<URI, Fingerprint> listed = new LinkedHashMap<>();
  private final Set<URI> open = new HashSet<>();

  /** Expands the source patterns, and refuses one that matches nothing. */
  SourceTree(ExportOptions options, FileSystems fileSystems, ExportCounters counters)
      throws IOException {
    this.fileSystems = fileSystems;
    this.lister = new SourceLister(fileSystems);
    this.filter = options.filter();
    this.deleting = options.delete();
    this.counters = counters;
    for (URI pattern : options.sources()) {
      expand(pattern);
    }
  }

  /** What the patterns match, in order. */
  List<SourceEntry> roots() {
    return roots;
  }

  /** Visits a root that is a file, with its block locations. */
  void locate(SourceEntry root, SourceLister.Visitor visitor) throws IOException {
    Optional<String> error =
        read(root.path(), true, entry -> visitIfExportable(entry.named(root.name()), visitor));
    error.ifPresent(reason -> counters.failed(root.file().display(), reason));
  }

  /** Visits a directory's files and directories. False if the listing failed. */
  boolean list(SourceEntry directory, SourceLister.Visitor visitor) throws IOException {
    listed.put(directory.path(), Fingerprint.NONE);
    Optional<String> error =
        readDirectory(
            directory.path(),
            true,
            entry -> {
              if (entry.file().open()) {
                open.add(entry.path());
              }
              listed.merge(directory.path(), fingerprint(entry), Fingerprint::plus);
              visitIfExportable(entry, visitor);
            });
    if (error.isPresent()) {
      listed.remove(directory.path());
      counters.failed(directory.file().display(), error.get());
    }
    return error.isEmpty();
  }

  /** As {@code hadoop fs -getmerge}: the roots in order, and each directory's own files by name. */
  List<SourceEntry> filesToMerge() throws IOException {
    List<SourceEntry> files = new ArrayList<>();
    for (SourceEntry root : roots) {
      if (!root.directory()) {
        locate(root, files::add);
        continue;
      }
      List<SourceEntry> entries = new ArrayList<>();
      list(root, entries::add);
      entries.stream()
          .filter(entry -> !entry.directory())
          .sorted(Comparator.comparing(SourceEntry::name))
          .forEach(files::add);
      if (entries.stream().anyMatch(SourceEntry::directory)) {
        counters.warn(
            "The directories in "
                + root.file().display()
                + " are left out, as by -getmerge. To take their files, add a source that ends in"
                + " /*/.");
      }
    }
    warnOfUnnaturalOrder(files);
    return files;
  }

  /** There is no warning for sources that the user listed in a chosen order. */
  private void warnOfUnnaturalOrder(List<SourceEntry> files) {
    for (int i = 1; i < files.size(); i++) {
      List<String> pair = List.of(files.get(i - 1).file().display(), files.get(i).file().display());
      if (pair.get(0).compareTo(pair.get(1)) < 0
          && !NaturalOrder.sorted(pair, path -> path).equals(pair)) {
        counters.warn(
            ("%s comes before %s, as with -getmerge, though natural order has them the other way"
                    + " round. For that order, give a glob for each count of digits, as in part-?"
                    + " part-??.")
                .formatted(pair.get(0), pair.get(1)));
        return;
      }
    }
  }

  /** A cheaper {@link #list}, without block locations, which leaves failures for that to report. */
  boolean listQuietly(SourceEntry directory, SourceLister.Visitor visitor) throws IOException {
    SourceLister.Visitor ofPlainNames =
        entry -> {
          if (FileSystems.isPlainName(entry.name())) {
            visitor.visit(entry);
          }
        };
    return readDirectory(directory.path(), false, ofPlainNames).isEmpty();
  }

  boolean containsFile(SourceEntry directory, String name) throws IOException {
    try {
      SourceEntry entry = lister.stat(FileSystems.child(directory.path(), name));
      return !entry.directory() && includes(entry);
    } catch (FileNotFoundException e) {
      return false;
    }
  }

  /** Lists every directory again, and reports those that are not as they were. */
  void reportChanges() throws IOException {
    for (Map.Entry<URI, Fingerprint> before : listed.entrySet()) {
      AtomicReference<Fingerprint> now = new AtomicReference<>(Fingerprint.NONE);
      SourceLister.Visitor sum =
          entry -> now.accumulateAndGet(fingerprint(entry), Fingerprint::plus);
      if (readDirectory(before.getKey(), false, sum).isPresent()
          || !before.getValue().equals(now.get())) {
        counters.directoryChanged(
            FileSystems.display(before.getKey())
                + " changed during the export. A snapshot of it would hold still.");
      }
    }
  }

  /** The filter applies to a glob's matches, but not to a path that was named. */
  private void expand(URI pattern) throws IOException {
    for (SourceEntry match : new GlobResolver(lister).expand(pattern)) {
      if (match.kind() == SourceEntry.Kind.OTHER) {
        throw new BadInputException(
            match.file().display() + " is neither a file nor a directory. Name one that is.");
      }
      boolean named = match.path().getPath().equals(pattern.getPath());
      if (!named) {
        checkForWriter(match);
      }
      if (named || includes(match)) {
        roots.add(resolveViewFs(match));
      }
    }
  }

  private void visitIfExportable(SourceEntry entry, SourceLister.Visitor visitor)
      throws IOException {
    String name = entry.file().display();
    if (!FileSystems.isPlainName(entry.name())) {
      counters.failed(name, "no local file can have its name");
    } else if (entry.kind() == SourceEntry.Kind.OTHER) {
      counters.failed(name, "it is neither a file nor a directory; leave it out with --exclude");
    } else if (entry.file().open()) {
      SourceEntry visible;
      try {
        visible = lister.withVisibleLength(entry);
      } catch (IOException e) {
        counters.failed(name, "it is still being written, and " + ErrorText.of(e));
        return;
      }
      counters.warn(
          name
              + " is still open for writing. Exporting the "
              + Quantities.count(visible.length(), "byte")
              + " that can be read now.");
      visitor.visit(visible);
    } else {
      visitor.visit(entry);
    }
  }

  /** As {@link #read}, through the filter, but temporary names are checked before it. */
  private Optional<String> readDirectory(
      URI directory, boolean located, SourceLister.Visitor visitor) throws IOException {
    AtomicBoolean isFile = new AtomicBoolean();
    Optional<String> error =
        read(
            directory,
            located,
            entry -> {
              if (entry.path().getPath().equals(directory.getPath())) {
                isFile.set(true);
              } else {
                checkForWriter(entry);
                if (includes(entry)) {
                  visitor.visit(entry);
                }
              }
            });
    return isFile.get() ? Optional.of("it is no longer a directory") : error;
  }

  /** A job that overwrites a directory deletes the old files first, and their copies must stay. */
  private void checkForWriter(SourceEntry entry) {
    if (!TEMPORARY_NAME.matcher(entry.name()).matches()) {
      return;
    }
    String path = entry.file().display();
    String directory = path.substring(0, Math.max(1, path.lastIndexOf('/')));
    if (beingWritten.add(directory)) {
      String message =
          directory
              + " is still being written: it holds "
              + entry.name()
              + ". Wait for its job to end, or remove what a dead job has left.";
      if (deleting) {
        counters.directoryChanged(message);
      } else {
        counters.warn(message);
      }
    }
  }

  /** Returns why the listing failed, if it did. The visitor's own exceptions pass through. */
  private Optional<String> read(URI path, boolean located, SourceLister.Visitor visitor)
      throws IOException {
    try {
      lister.list(
          path,
          located,
          entry -> {
            try {
              visitor.visit(entry);
            } catch (IOException e) {
              throw new UncheckedIOException(e);
            }
          });
      return Optional.empty();
    } catch (UncheckedIOException e) {
      throw e.getCause();
    } catch (IOException e) {
      if (e instanceof InterruptedIOException || Thread.currentThread().isInterrupted()) {
        throw e;
      }
      return Optional.of(ErrorText.of(e));
    }
  }

  private boolean includes(SourceEntry entry) {
    return !filter.excludes(entry.path().getPath());
  }

  /** A subdirectory has a fingerprint of its own, and an open file is expected to grow. */
  private Fingerprint fingerprint(SourceEntry entry) {
    boolean mayChange = entry.directory() || open.contains(entry.path());
    return Fingerprint.of(entry.name(), mayChange ? "" : entry.file().version());
  }

  /** ViewFs hides inodes and open files, so its paths are resolved to the mounted file system. */
  private SourceEntry resolveViewFs(SourceEntry entry) throws IOException {
    if (!"viewfs".equals(entry.path().getScheme())) {
      return entry;
    }
    var path = new org.apache.hadoop.fs.Path(entry.path());
    return lister.stat(fileSystems.of(entry.path()).resolvePath(path).toUri()).named(entry.name());
  }
}
