package io.evenkeel.bench.export;

import com.fasterxml.jackson.databind.JsonNode;
import io.evenkeel.bench.Application;
import io.evenkeel.bench.Cluster;
import io.evenkeel.bench.FinishedProcess;
import io.evenkeel.bench.PeakMemory;
import io.evenkeel.bench.ProcessSpec;
import io.evenkeel.bench.RandomFiles;
import io.evenkeel.bench.RunningProcess;
import io.evenkeel.bench.Scratch;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Times one copy of a source at a time, and checks it. */
final class Copier {
  /** Every export runs in this heap. */
  static final int HEAP_MIB = 256;

  /** {@code toDiskSeconds} adds the wait for what the command left unwritten. */
  record Get(double seconds, double toDiskSeconds) {}

  record Export(FinishedProcess command, double peakMebibytes) {
    double jobSeconds() throws IOException {
      return command.jobSeconds();
    }

    /** Each worker's share of the bytes, for a note. */
    String shares() throws IOException {
      List<String> shares = new ArrayList<>();
      for (JsonNode worker : command.json().required("workers")) {
        long mebibytes = worker.required("bytes").asLong() >> 20;
        shares.add(worker.required("host").asText() + " " + mebibytes + " MiB");
      }
      Collections.sort(shares);
      return String.join(", ", shares);
    }
  }

  private final Cluster cluster;
  private final Path copy;

  Copier(Cluster cluster, Scratch scratch) throws IOException {
    this.cluster = cluster;
    this.copy = scratch.child().resolve("copy");
  }

  static ProcessSpec inSmallHeap(ProcessSpec export) {
    return export.with("HADOOP_CLIENT_OPTS", "-Xmx" + HEAP_MIB + "m");
  }

  Get get(RandomFiles source, Object... options) throws IOException {
    double seconds = cluster.dfs("-get").and(options).and(source.inHdfs(), copy).time().seconds();
    double toDisk = seconds + ProcessSpec.sync().seconds();
    source.checkAndDelete(copy);
    return new Get(seconds, toDisk);
  }

  Export export(Application application, RandomFiles source, Object... options) throws IOException {
    return measure(application.command("export", source.inHdfs(), copy).and(options), source);
  }

  Export exportLocally(RandomFiles source) throws IOException {
    return measure(cluster.evenkeel("export", source.inHdfs(), copy, "--local", "--json"), source);
  }

  private Export measure(ProcessSpec command, RandomFiles source) throws IOException {
    ProcessSpec.sync();
    try (RunningProcess client = inSmallHeap(command).start()) {
      double peak = PeakMemory.mebibytesUntilEnd(client.handle());
      Export export = new Export(client.await(), peak);
      source.checkAndDelete(copy);
      return export;
    }
  }
}
