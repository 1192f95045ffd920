package io.evenkeel.bench.spark;

import io.evenkeel.bench.Command;
import io.evenkeel.bench.Finished;
import io.evenkeel.bench.PeakMemory;
import io.evenkeel.bench.Running;
import io.evenkeel.bench.Sandbox;
import io.evenkeel.bench.Waiting;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/** The peak resident memory of the sandbox's containers, summed. Clients are not counted. */
final class Footprint {
  private static final Duration INTERVAL = Duration.ofMillis(500);

  private final Sandbox sandbox;
  private final Map<Long, Double> peaksByProcess = new HashMap<>();

  Footprint(Sandbox sandbox) {
    this.sandbox = sandbox;
  }

  /** Times a command, and looks at the containers for as long as it runs. */
  Finished follow(Command command) throws IOException {
    Command.sync();
    try (Running running = command.start()) {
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
