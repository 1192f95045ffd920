package io.evenkeel.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.evenkeel.sandbox.harness.ControlPort;
import io.evenkeel.sandbox.harness.EndToEnd;
import io.evenkeel.sandbox.harness.KnownProduct;
import io.evenkeel.sandbox.harness.Shell;
import io.evenkeel.sandbox.harness.SourceTree;
import io.evenkeel.sandbox.harness.StandingApplication;
import io.evenkeel.sandbox.harness.TestCluster;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.FileSystem;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A standing application over many jobs. */
@EndToEnd
@Tag("long")
class SoakIT {
  private static final int JOBS = 500;

  /** By then its memory of ended jobs is full, and its code is loaded. */
  private static final int SETTLED = 200;

  private static final int JOBS_PER_EXPORT = 50;
  private static final Pattern HEAP = Pattern.compile("generation +total \\d+K, used (\\d+)K");

  private record Footprint(long heapKib, long threads, long descriptors) {}

  @Test
  void fiveHundredJobsLeaveMemoryThreadsAndDescriptorsFlat(TestCluster cluster) throws Exception {
    StandingApplication application = StandingApplication.start(cluster);
    KnownProduct product = KnownProduct.small(cluster);
    SourceTree tree = new SourceTree(cluster, "tree").add("file", 3 * SourceTree.BLOCK);
    application
        .evenkeel(product.into(cluster.path("c.npy")))
        .with("--overwrite")
        .run()
        .assertSuccess();
    application
        .evenkeel("generate", 100, 100, cluster.path("g.npy"), "--overwrite")
        .run()
        .assertSuccess();
    List<ObjectNode> submissions = journalled(application);
    List<ProcessHandle> processes = new ArrayList<>(application.processes().workers());
    processes.add(application.processes().awaitMaster());
    Map<ProcessHandle, Footprint> settled = new HashMap<>();

    for (int job = 1; job <= JOBS; job++) {
      if (job % JOBS_PER_EXPORT == 0) {
        application.evenkeel("export", tree.root(), "copy" + job).run().assertSuccess();
      } else {
        repeat(
            application.port(),
            submissions.get(job % submissions.size()),
            "job_%012x".formatted(job));
      }
      if (job == SETTLED) {
        for (ProcessHandle process : processes) {
          settled.put(process, footprint(cluster.shell(), process));
        }
      }
    }

    product.assertIsAt(cluster.fs(), cluster.path("c.npy"));
    for (ProcessHandle process : processes) {
      Footprint before = settled.get(process);
      Footprint after = footprint(cluster.shell(), process);
      System.out.println("Soak: " + before + " became " + after);
      assertThat(after.heapKib()).isLessThan(before.heapKib() + 2048);
      assertThat(after.threads()).isLessThan(before.threads() + 10);
      assertThat(after.descriptors()).isLessThan(before.descriptors() + 10);
    }
  }

  /** What the clients sent. Sending it again spares the start of a JVM for each job. */
  private static List<ObjectNode> journalled(StandingApplication application) throws IOException {
    FileSystem fs = application.cluster().fs();
    var journal =
        fs
            .listStatus(
                new org.apache.hadoop.fs.Path(".evenkeel/" + application.id() + "/journal"))[0]
            .getPath();
    try (InputStream in = fs.open(journal)) {
      return new ObjectMapper()
          .readerFor(JsonNode.class).<JsonNode>readValues(in).readAll().stream()
              .map(line -> line.get("content"))
              .filter(entry -> entry.get("event").asText().equals("submitted"))
              .map(entry -> (ObjectNode) entry.get("job"))
              .toList();
    }
  }

  private static void repeat(ControlPort port, ObjectNode submission, String id) throws Exception {
    JsonNode status = port.call("/v1/jobs/submit", submission.put("id", id));
    while (status.get("state").asText().matches("waiting|running|committing")) {
      status = port.call("/v1/jobs/watch", Map.of("id", id, "waitMillis", 5000));
    }
    assertThat(status.get("state").asText()).as(status.toString()).isEqualTo("succeeded");
  }

  private static Footprint footprint(Shell shell, ProcessHandle process) throws IOException {
    Path jcmd = Path.of(System.getProperty("java.home"), "bin/jcmd");
    shell.command(jcmd, process.pid(), "GC.run").run().assertSuccess();
    String heap = shell.command(jcmd, process.pid(), "GC.heap_info").run().assertSuccess().stdout();
    assertThat(heap).containsPattern(HEAP);
    Path own = Path.of("/proc", Long.toString(process.pid()));
    return new Footprint(
        HEAP.matcher(heap).results().mapToLong(used -> Long.parseLong(used.group(1))).sum(),
        own.resolve("task").toFile().list().length,
        own.resolve("fd").toFile().list().length);
  }
}
