package io.evenkeel.formats.input;

import io.evenkeel.common.BadInputException;
import io.evenkeel.common.Quantities;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.files.GlobSyntax;
import io.evenkeel.common.files.NaturalOrder;
import io.evenkeel.formats.io.PinnedFile;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * The data files of an input: a file, a directory of parts, partition directories, or whatever a
 * Hadoop glob matches of those. Only hidden and marker files are left out; all else is read or
 * refused.
 */
public final class InputFiles {
  /** Each costs the NameNode several calls, and the master memory while the job runs. */
  public static final int MAX_PARTS = 20_000;

  private final FileSystems fileSystems;
  private final String name;
  private final Consumer<String> warnings;
  private final TransactionalTables tables;
  private final Set<URI> found = new HashSet<>();

  private InputFiles(FileSystems fileSystems, URI path, Consumer<String> warnings) {
    this.warnings = warnings;
    this.fileSystems = fileSystems;
    this.name = FileSystems.display(path);
    this.tables = new TransactionalTables(fileSystems, name);
  }

  /**
   * Pins them, in natural order of their paths. A path that exists is never taken for a glob.
   *
   * @throws BadInputException if there is nothing to read, or the files are not the whole table
   */
  public static List<PinnedFile> pin(FileSystems fileSystems, URI path, Consumer<String> warnings)
      throws IOException {
    List<PinnedFile> parts = new ArrayList<>();
    for (URI file : new InputFiles(fileSystems, path, warnings).find(path)) {
      parts.add(PinnedFile.pin(fileSystems, file));
    }
    return parts;
  }

  /** The keys of the {@code key=value} directories above a part. Some writers store them too. */
  public static Set<String> partitionKeys(PinnedFile part) {
    List<String> path = List.of(FileSystems.display(part.path()).split("/"));
    return path.subList(0, path.size() - 1).stream()
        .filter(directory -> directory.indexOf('=') > 0)
        .map(directory -> directory.substring(0, directory.indexOf('=')))
        .collect(Collectors.toSet());
  }

  private List<URI> find(URI path) throws IOException {
    if (Listing.isDirectory(fileSystems, path)) {
      addDirectory(path);
      if (found.isEmpty()) {
        throw new BadInputException(name + " is a directory with no part files. Name a file.");
      }
    } else if (GlobSyntax.hasWildcard(path.getPath()) && !Listing.exists(fileSystems, path)) {
      addGlob(path);
      if (found.isEmpty()) {
        throw new BadInputException(name + " does not exist, and matches no file. Check the path.");
      }
    } else {
      found.add(path);
    }
    return NaturalOrder.sorted(found, URI::getPath);
  }

  private void addDirectory(URI directory) throws IOException {
    Listing listing = listParts(directory);
    for (String file : listing.files()) {
      if (!isHidden(file)) {
        addFile(listing.child(file));
      }
    }
    for (String child : listing.directories()) {
      if (isHidden(child)) {
        continue;
      }
      if (child.indexOf('=') <= 0) {
        throw new BadInputException(
            ("%s holds the directory %s, which is not a partition such as day=1. To read it too,"
                    + " give the glob '%s/*'. Otherwise give a glob of the files that you mean.")
                .formatted(FileSystems.display(directory), child, FileSystems.display(directory)));
      }
      addDirectory(listing.child(child));
    }
  }

  private void addFile(URI file) {
    if (file.getPath().endsWith("._COPYING_")) {
      throw new BadInputException(
          FileSystems.display(file) + " is still being copied. Wait for that, or remove it.");
    }
    found.add(file);
    if (found.size() > MAX_PARTS) {
      throw new BadInputException(
          "%s has more files than the limit of %s. Write it in fewer parts."
              .formatted(name, Quantities.number(MAX_PARTS)));
    }
  }

  private void addGlob(URI pattern) throws IOException {
    for (List<String> steps : GlobSyntax.alternatives(pattern.getPath())) {
      match(pattern.resolve("/"), steps);
    }
  }

  private void match(URI directory, List<String> steps) throws IOException {
    String step = steps.get(0);
    List<String> rest = steps.subList(1, steps.size());
    if (!rest.isEmpty() && !GlobSyntax.hasWildcard(step)) {
      match(FileSystems.child(directory, step), rest);
      return;
    }
    if (!Listing.isDirectory(fileSystems, directory)) {
      return;
    }
    Listing listing =
        rest.isEmpty() ? listParts(directory) : checkFinished(Listing.of(fileSystems, directory));
    Predicate<String> matches = matcher(step);
    for (String child : listing.directories().stream().filter(matches).toList()) {
      if (rest.isEmpty()) {
        addDirectory(listing.child(child));
      } else {
        match(listing.child(child), rest);
      }
    }
    if (rest.isEmpty()) {
      listing.files().stream().filter(matches).map(listing::child).forEach(this::addFile);
    }
  }

  /** As in a shell, a hidden name matches only a pattern that spells out its first character. */
  private Predicate<String> matcher(String step) {
    return GlobSyntax.matcher(step).and(child -> isHidden(step) || !isHidden(child));
  }

  private Listing listParts(URI directory) throws IOException {
    Listing listing = Listing.of(fileSystems, directory);
    tables.refuseIfTable(listing);
    if (listing.holds("_spark_metadata")) {
      warnings.accept(
          FileSystems.display(directory)
              + " was written by a Spark stream, whose log is not read here. If a batch was"
              + " retried, its rows are read twice. To be sure, have Spark read it and write it"
              + " again.");
    }
    return checkFinished(listing);
  }

  private static Listing checkFinished(Listing listing) {
    if (listing.holds("_temporary") && !listing.holds("_SUCCESS")) {
      throw new BadInputException(
          FileSystems.display(listing.directory())
              + " holds _temporary and no _SUCCESS, so the job that writes it has not finished."
              + " Wait for it, or run it again.");
    }
    return listing;
  }

  /** As in Spark, a partition's key may begin with an underscore. */
  private static boolean isHidden(String name) {
    return name.startsWith(".") || (name.startsWith("_") && !name.matches("_\\w*=.*"));
  }
}
