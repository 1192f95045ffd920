package io.evenkeel.appmaster.launch;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Finds the cause in the pages of text that YARN gives for a container that failed. */
public final class Diagnostics {
  private static final Pattern STANDARD_ERROR =
      Pattern.compile(
          "bytes of stderr :\\R(.*?)(?=\\R\\[\\d{4}-|\\RFor more detailed output|\\z)",
          Pattern.DOTALL);
  private static final Pattern TIME_STAMP =
      Pattern.compile("\\[[^]\\n]*\\d\\d:\\d\\d:\\d\\d[^]\\n]*] ?");
  private static final Pattern NOISE =
      Pattern.compile(
          "\\s+at .*|\\s*\\.\\.\\. \\d+ more|SLF4J.*|WARNING: .*|Container id:.*|Exit"
              + " code:.*|Exception from container-launch.*|For more detailed output.*|\\. Failing"
              + " the application\\.|\\s*");
  private static final int MAX_LINES = 4;

  private Diagnostics() {}

  /** The last words on the process's standard error, or else the first of YARN's own. */
  public static String rootCause(String diagnostics) {
    Matcher standardError = STANDARD_ERROR.matcher(diagnostics);
    List<String> said = standardError.find() ? lines(standardError.group(1)) : List.of();
    if (!said.isEmpty()) {
      String lastWords =
          String.join("\n", said.subList(Math.max(0, said.size() - MAX_LINES), said.size()));
      boolean noJava =
          lastWords.contains("UnsupportedClassVersionError")
              || lastWords.contains("/bin/java")
              || lastWords.contains("--add-opens");
      return noJava
          ? lastWords
              + "\n"
              + "The nodes need Java 17 or later: name it with --java-home, or ship it with"
              + " --java-archive."
          : lastWords;
    }
    return lines(diagnostics).stream()
        .takeWhile(
            line -> !line.startsWith("Dump of the process-tree") && !line.contains("Error file"))
        .limit(MAX_LINES)
        .collect(Collectors.joining("\n"));
  }

  private static List<String> lines(String text) {
    return TIME_STAMP
        .matcher(text)
        .replaceAll("")
        .lines()
        .filter(line -> !NOISE.matcher(line).matches())
        .map(String::strip)
        .toList();
  }
}
