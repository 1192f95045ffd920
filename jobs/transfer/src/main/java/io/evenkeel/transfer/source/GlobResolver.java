package io.evenkeel.transfer.source;

import io.evenkeel.common.BadInputException;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.files.GlobSyntax;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.apache.hadoop.security.AccessControlException;

/** Expands Hadoop globs into entries. */
public final class GlobResolver {

  private final SourceLister lister;

  public GlobResolver(SourceLister lister) {
    this.lister = lister;
  }

  /**
   * The entry with exactly this name, or else all matches of the pattern, in order.
   *
   * @throws BadInputException if there is nothing
   */
  public List<SourceEntry> expand(URI pattern) throws IOException {
    boolean special = GlobSyntax.hasWildcard(pattern.getPath());
    Map<String, SourceEntry> matches = new TreeMap<>();
    try {
      Optional<SourceEntry> literal = find(pattern);
      if (literal.isPresent()) {
        return List.of(literal.get());
      }
      if (special) {
        for (List<String> steps : GlobSyntax.alternatives(pattern.getPath())) {
          match(pattern.resolve("/"), steps, matches);
        }
      }
    } catch (AccessControlException | AccessDeniedException e) {
      throw unreadable(pattern, e);
    }
    if (matches.isEmpty()) {
      throw new BadInputException(
          FileSystems.display(pattern)
              + (special ? " matches nothing." : " does not exist.")
              + " Check the path.");
    }
    return List.copyOf(matches.values());
  }

  static BadInputException unreadable(URI path, Exception cause) {
    return new BadInputException(
        FileSystems.display(path) + " cannot be read: " + ErrorText.of(cause) + ".", cause);
  }

  private void match(URI directory, List<String> steps, Map<String, SourceEntry> matches)
      throws IOException {
    String step = steps.get(0);
    List<SourceEntry> found = new ArrayList<>();
    if (GlobSyntax.hasWildcard(step)) {
      Predicate<String> matcher = GlobSyntax.matcher(step);
      lister.list(
          directory,
          false,
          entry -> {
            if (matcher.test(entry.name())) {
              found.add(entry);
            }
          });
    } else {
      find(FileSystems.child(directory, step)).ifPresent(found::add);
    }
    for (SourceEntry entry : found) {
      if (steps.size() == 1) {
        matches.put(entry.path().getPath(), entry);
      } else if (entry.directory()) {
        match(entry.path(), steps.subList(1, steps.size()), matches);
      }
    }
  }

  private Optional<SourceEntry> find(URI path) throws IOException {
    try {
      return Optional.of(lister.stat(path));
    } catch (FileNotFoundException e) {
      return Optional.empty();
    } catch (AccessDeniedException e) {
      throw e;
    } catch (FileSystemException | IllegalArgumentException e) {
      // A path through a file, or one with a name that this file system does not allow.
      throw unreadable(path, e);
    }
  }
}
