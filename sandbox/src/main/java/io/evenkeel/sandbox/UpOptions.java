package io.evenkeel.sandbox;

import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The options of {@code sandbox up}. */
record UpOptions(ClusterSize size, boolean quiet) {
  private static final Pattern COUNT = Pattern.compile("[0-9]{1,9}");
  private static final Pattern MEMORY = Pattern.compile("([0-9]{1,7})[mM]|([0-9]{1,6})[gG]");

  static UpOptions parse(List<String> arguments) {
    int nodes = ClusterSize.DEFAULT.nodes();
    int nodeMemoryMb = ClusterSize.DEFAULT.nodeMemoryMb();
    boolean quiet = false;
    Iterator<String> words =
        arguments.stream().flatMap(word -> Arrays.stream(word.split("=", 2))).iterator();
    while (words.hasNext()) {
      String option = words.next();
      switch (option) {
        case "--nodes" -> nodes = count(valueOf(option, words));
        case "--node-memory" -> nodeMemoryMb = megabytes(valueOf(option, words));
        case "--quiet" -> quiet = true;
        default ->
            throw SandboxException.badUsage(
                "Unknown option " + option + "; see `evenkeel sandbox --help`.");
      }
    }
    return new UpOptions(new ClusterSize(nodes, nodeMemoryMb), quiet);
  }

  private static String valueOf(String option, Iterator<String> words) {
    if (!words.hasNext()) {
      throw SandboxException.badUsage(option + " needs a value.");
    }
    return words.next();
  }

  private static int count(String text) {
    if (!COUNT.matcher(text).matches()) {
      throw SandboxException.badUsage("--nodes takes a number such as 3, not '" + text + "'.");
    }
    return Integer.parseInt(text);
  }

  private static int megabytes(String text) {
    Matcher size = MEMORY.matcher(text);
    if (!size.matches()) {
      throw SandboxException.badUsage(
          "--node-memory takes a size such as 8g or 1536m, not '" + text + "'.");
    }
    return size.group(1) != null
        ? Integer.parseInt(size.group(1))
        : Integer.parseInt(size.group(2)) * 1024;
  }
}
