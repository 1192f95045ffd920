package io.evenkeel.bench.convert;

import io.evenkeel.bench.FinishedProcess;
import io.evenkeel.bench.Measurements;
import io.evenkeel.bench.PeakMemory;
import io.evenkeel.bench.ProcessSpec;
import io.evenkeel.bench.RunningProcess;
import io.evenkeel.bench.Trial;
import io.evenkeel.common.Quantities;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A file that each contestant converts to {@code .npy}.
 *
 * @param check fails unless the result is right
 */
record Conversion(Trial trial, Path input, Path result, ProcessSpec check) {
  private static final int WORKERS = 2;

  String size() throws IOException {
    return Quantities.bytes(Files.size(input));
  }

  ProcessSpec evenkeel() {
    return trial
        .checkout()
        .evenkeel("convert", input, result, "--local", "--json", "--workers", WORKERS);
  }

  FinishedProcess time(ProcessSpec contestant) throws IOException {
    FinishedProcess finished = contestant.time();
    checkAndDeleteResult();
    return finished;
  }

  Measurements peakMemory(String format, ProcessSpec contestant) throws IOException {
    Measurements peak = new Measurements("Peak memory, " + format + " of " + size(), "MiB");
    try (RunningProcess running = contestant.start()) {
      trial.report().record(peak, PeakMemory.mebibytesUntilEnd(running.handle()));
      running.await();
    }
    checkAndDeleteResult();
    return peak;
  }

  private void checkAndDeleteResult() throws IOException {
    check.run();
    Files.delete(result);
  }
}
