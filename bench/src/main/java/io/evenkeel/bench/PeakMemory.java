package io.evenkeel.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The most memory that a running process has had resident, as Linux recorded it. */
public final class PeakMemory {
  private static final Pattern HIGH_WATER_MARK = Pattern.compile("VmHWM:\\s*(\\d+) kB");

  private PeakMemory() {}

  /** Follows a process to its end, and so misses what it gains in its last moment. */
  public static double mebibytesUntilEnd(ProcessHandle process) throws IOException {
    double peak = mebibytes(process);
    while (true) {
      Waiting.pause(Duration.ofMillis(100));
      try {
        peak = mebibytes(process);
      } catch (IOException ended) {
        return peak;
      }
    }
  }

  public static double mebibytes(ProcessHandle process) throws IOException {
    Matcher mark =
        HIGH_WATER_MARK.matcher(Files.readString(Path.of("/proc/" + process.pid() + "/status")));
    if (!mark.find()) {
      throw new IOException("Process " + process.pid() + " has ended.");
    }
    return Long.parseLong(mark.group(1)) / 1024.0;
  }
}
