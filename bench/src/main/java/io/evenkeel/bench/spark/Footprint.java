package io.evenkeel.bench.spark;

import io.evenkeel.bench.FinishedProcess;
import io.evenkeel.bench.PeakMemory;
import io.evenkeel.bench.ProcessSpec;
import io.evenkeel.bench.RunningProcess;
import io.evenkeel.bench.SandboxCluster;
import io.evenkeel.bench.Waiting;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/** The peak resident memory of the sandbox's containers, summed. Clients are not counted. */
final class Footprint {
  private static final Duration INTERVAL = Duration.ofMillis(500);

  private final SandboxCluster sandbox;
  private final Map<Long, Double> peaksByProcess = new HashMap<>();

  Footprint(SandboxCluster sandbox) {
    this.sandbox = sandbox;
  }

  /** Times a command, and looks at the containers for as long as it runs. */
  FinishedProcess follow(ProcessSpec command) throws IOException {
    ProcessSpec.sync();
    try (RunningProcess running = command.start()) {
      while (running.handle().isAlive()) {
        look();
        Waiting.pause(INTERVAL);
      }
      return running.await();
    }
  }

  Footprint look() throws IOException {
    for (ProcessHandle container : sandbox.containers()) {
      try {
        peaksByProcess.put(container.pid(), PeakMemory.mebibytes(container));
      } catch (IOException ended) {
        // Its last reading stands.
      }
    }
    return this;
  }

  double mebibytes() {
    return peaksByProcess.values().stream().mapToDouble(Double::doubleValue).sum();
  }
}
