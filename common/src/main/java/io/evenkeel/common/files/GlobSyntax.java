package io.evenkeel.common.files;

import io.evenkeel.common.BadInputException;
import java.io.IOException;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.fs.GlobExpander;
import org.apache.hadoop.fs.GlobFilter;
import org.apache.hadoop.fs.Path;

/**
 * Hadoop's globs, for callers that list directories themselves. Hadoop's own globber takes a listed
 * name for a pattern, or for a URI if it has a colon.
 */
public final class GlobSyntax {
  private static final Pattern WILDCARD = Pattern.compile("[*?\\[{\\\\]");

  private GlobSyntax() {}

  public static boolean hasWildcard(String text) {
    return WILDCARD.matcher(text).find();
  }

  /** The steps from the root, for each path that braces around a slash make of a pattern. */
  public static List<List<String>> alternatives(String pattern) {
    try {
      return GlobExpander.expand(pattern).stream()
          .map(path -> Stream.of(path.split("/")).filter(step -> !step.isEmpty()).toList())
          .filter(steps -> !steps.isEmpty())
          .toList();
    } catch (IOException e) {
      throw malformed(pattern, e);
    }
  }

  /** Tests one name against a pattern without a slash. */
  public static Predicate<String> matcher(String pattern) {
    try {
      GlobFilter filter = new GlobFilter(pattern);
      return name -> filter.accept(new Path(null, null, "/" + name));
    } catch (IOException e) {
      throw malformed(pattern, e);
    }
  }

  private static BadInputException malformed(String pattern, IOException cause) {
    return new BadInputException(
        "'" + pattern + "' is not a pattern. Close each [ and {, or put \\ before it.", cause);
  }
}
