package io.evenkeel.container;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Linux's running totals for this machine. Where a file is missing, as on other systems, its totals
 * stay at 0.
 *
 * @param memory the share in use now
 * @param linkBytesPerSecond what the links can carry in each direction
 * @param diskMillis the time that each disk has been working
 */
record NodeCounters(
    long busyTicks,
    long allTicks,
    double memory,
    long bytesIn,
    long bytesOut,
    double linkBytesPerSecond,
    Map<String, Long> diskMillis) {
  private static final Pattern SPACES = Pattern.compile("[\\s:]+");
  private static final double BYTES_PER_MEGABIT = 125_000;

  /** For a link that does not tell its speed, as virtual ones often do not. */
  private static final long DEFAULT_MEGABITS = 10_000;

  /** {@code root} is the directory that holds {@code proc} and {@code sys}. */
  static NodeCounters read(Path root) {
    long busy = 0;
    long all = 0;
    for (List<String> row : table(root.resolve("proc/stat"))) {
      if (row.get(0).equals("cpu")) {
        // Guest time, in the later columns, is part of user time already.
        all = row.subList(1, 9).stream().mapToLong(Long::parseLong).sum();
        busy = all - Long.parseLong(row.get(4)) - Long.parseLong(row.get(5));
      }
    }
    long in = 0;
    long out = 0;
    long megabits = 0;
    for (List<String> row : table(root.resolve("proc/net/dev"))) {
      // A bridge's or bond's members carry the same bytes, so the busiest interface stands for all.
      boolean link = row.size() == 17 && row.get(1).matches("\\d+") && !row.get(0).equals("lo");
      if (link && Long.parseLong(row.get(1)) + Long.parseLong(row.get(9)) > in + out) {
        in = Long.parseLong(row.get(1));
        out = Long.parseLong(row.get(9));
        megabits =
            table(root.resolve("sys/class/net/" + row.get(0) + "/speed")).stream()
                .mapToLong(speed -> Long.parseLong(speed.get(0)))
                .sum();
      }
    }
    Map<String, Long> disks = new HashMap<>();
    table(root.resolve("proc/diskstats"))
        .forEach(row -> disks.put(row.get(2), Long.parseLong(row.get(12))));
    return new NodeCounters(
        busy,
        all,
        memory(root),
        in,
        out,
        (megabits > 0 ? megabits : DEFAULT_MEGABITS) * BYTES_PER_MEGABIT,
        disks);
  }

  private static double memory(Path root) {
    Map<String, Double> kibibytes = new HashMap<>();
    table(root.resolve("proc/meminfo"))
        .forEach(row -> kibibytes.put(row.get(0), Double.parseDouble(row.get(1))));
    return 1
        - kibibytes.getOrDefault("MemAvailable", 1.0) / kibibytes.getOrDefault("MemTotal", 1.0);
  }

  private static List<List<String>> table(Path file) {
    try {
      return Files.readAllLines(file).stream()
          .filter(line -> !line.isBlank())
          .map(line -> SPACES.splitAsStream(line.strip()).toList())
          .toList();
    } catch (IOException e) {
      return List.of();
    }
  }
}
