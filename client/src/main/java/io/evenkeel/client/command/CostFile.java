package io.evenkeel.client.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.evenkeel.common.BadInputException;
import io.evenkeel.common.Quantities;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.files.NamedFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;

/** A list of tasks' costs, one a line. Blank lines and those that start with # are skipped. */
final class CostFile {
  private static final int MAX_TASKS = 5_000_000;
  private static final int MAX_BYTES = 128 << 20;
  private static final double MAX_COST = 1e15;
  private static final double MIN_COST = 1e-15;
  private static final int MAX_QUOTE = 40;
  private static final Pattern NUMBER =
      Pattern.compile("\\+?(\\d++\\.?\\d*+|\\.\\d++)([eE][-+]?\\d++)?");

  private CostFile() {}

  /** {@code name} is a local file, or {@code -} for standard input. */
  static double[] read(String name) throws IOException {
    Path file =
        name.startsWith("file:")
            ? FileSystems.localPath(new org.apache.hadoop.fs.Path(name).toUri())
            : Path.of(name);
    if (!name.equals("-") && (Files.isDirectory(file) || !Files.isReadable(file))) {
      throw new BadInputException(
          name + " is not a file that can be read on this machine. Check the path.");
    }
    try (InputStream in = name.equals("-") ? System.in : NamedFiles.newInputStream(file)) {
      byte[] bytes = in.readNBytes(MAX_BYTES + 1);
      if (bytes.length > MAX_BYTES) {
        throw new BadInputException(
            name + " is larger than " + Quantities.bytes(MAX_BYTES) + ". Simulate a part of it.");
      }
      return parse(name, new String(bytes, UTF_8));
    }
  }

  static double[] parse(String name, String text) {
    DoubleStream.Builder costs = DoubleStream.builder();
    int tasks = 0;
    int number = 0;
    boolean anyWork = false;
    for (Iterator<String> lines = text.replaceFirst("\\A\uFEFF", "").lines().iterator();
        lines.hasNext(); ) {
      String line = lines.next().strip();
      number++;
      if (line.isEmpty() || line.startsWith("#")) {
        continue;
      }
      double cost = NUMBER.matcher(line).matches() ? Double.parseDouble(line) : -1;
      if (cost != 0 && (cost < MIN_COST || cost > MAX_COST)) {
        String quote = line.length() > MAX_QUOTE ? line.substring(0, MAX_QUOTE) + "..." : line;
        throw new BadInputException(
            "%s, line %s: '%s' is not a cost. Write one number a line, such as 12.5, that is 0 or from 1e-15 to 1e15; start a title with #."
                .formatted(name, number, quote));
      }
      if (++tasks > MAX_TASKS) {
        throw new BadInputException(
            "%s has more than %s. Simulate a part of it."
                .formatted(name, Quantities.count(MAX_TASKS, "task")));
      }
      anyWork |= cost > 0;
      costs.add(cost);
    }
    if (!anyWork) {
      throw new BadInputException(name + " has no cost above 0. Write one number a line.");
    }
    return costs.build().toArray();
  }
}
