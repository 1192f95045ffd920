package io.evenkeel.transfer.export;

import io.evenkeel.common.BadInputException;
import io.evenkeel.common.files.GlobSyntax;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Which sources {@code --exclude} and {@code --skip-hidden} leave out. */
public final class SourceFilter {
  private final List<Exclusion> exclusions;
  private final boolean skipHidden;

  /** Matches the last names of a path, or all of them if it is anchored. */
  private record Exclusion(List<Predicate<String>> steps, boolean anchored) {
    static Exclusion parse(String pattern) {
      List<String> steps = names(pattern);
      if (steps.isEmpty()) {
        throw new BadInputException("--exclude needs a pattern, such as '*.tmp'.");
      }
      return new Exclusion(
          steps.stream().map(GlobSyntax::matcher).toList(), pattern.startsWith("/"));
    }

    boolean matches(List<String> names) {
      int start = names.size() - steps.size();
      return (anchored ? start == 0 : start >= 0)
          && IntStream.range(0, steps.size())
              .allMatch(i -> steps.get(i).test(names.get(start + i)));
    }
  }

  public SourceFilter(List<String> patterns, boolean skipHidden) {
    this.exclusions = patterns.stream().map(Exclusion::parse).toList();
    this.skipHidden = skipHidden;
  }

  /** Takes the absolute path that a file has, or would have, at the source. */
  boolean excludes(String path) {
    String name = path.substring(path.lastIndexOf('/') + 1);
    if (skipHidden && (name.startsWith("_") || name.startsWith("."))) {
      return true;
    }
    return exclusions.stream().anyMatch(exclusion -> exclusion.matches(names(path)));
  }

  private static List<String> names(String path) {
    return Arrays.stream(path.split("/")).filter(name -> !name.isEmpty()).toList();
  }
}
