package io.evenkeel.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.sandbox.harness.Command;
import io.evenkeel.sandbox.harness.EndToEnd;
import io.evenkeel.sandbox.harness.NodeJava;
import io.evenkeel.sandbox.harness.Patience;
import io.evenkeel.sandbox.harness.Paused;
import io.evenkeel.sandbox.harness.Running;
import io.evenkeel.sandbox.harness.StandingApplication;
import io.evenkeel.sandbox.harness.TestCluster;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Jobs whose requests and works are too large to travel in messages. */
@EndToEnd
@Tag("long")
class ManyPartsIT {
  private static final int PATH_BYTES = 313;

  private final TestCluster cluster;

  ManyPartsIT(TestCluster cluster) {
    this.cluster = cluster;
  }

  @Test
  void theMostPartsWithLongPathsAreConvertedAndMultiplied() throws Exception {
    Path parts = writeParts(20_000);
    StandingApplication application = StandingApplication.start(cluster);
    Path vector = write(cluster.path("b.csv"), "2\n1\n");

    finish(application.evenkeel("convert", parts, cluster.path("a.csv")));
    finish(application.evenkeel("multiply", parts, vector, cluster.path("c.csv")));

    assertThat(lines("a.csv"))
        .isEqualTo(IntStream.range(0, 20_000).mapToObj(row -> row + ".0,1.0").toList());
    assertThat(lines("c.csv"))
        .isEqualTo(IntStream.range(0, 20_000).mapToObj(row -> (2 * row + 1) + ".0").toList());
    Path staging = new Path(".evenkeel/" + application.id());
    assertThat(cluster.names(staging)).noneMatch(name -> name.endsWith(".json.gz"));
    assertThat(cluster.fs().getContentSummary(new Path(staging, "journal")).getLength())
        .isLessThan(1 << 20);
  }

  @Test
  void aNewMasterTakesOverSuchAJobAndKnowsOneThatHasEnded() throws Exception {
    Path parts = writeParts(300);
    StandingApplication application = StandingApplication.start(cluster);
    application.evenkeel("convert", parts, cluster.path("first.csv")).run().assertSuccess();

    Running client;
    try (Paused workers = application.pauseWorkers()) {
      client = application.evenkeel("convert", parts, cluster.path("out/second.csv")).start();
      Patience.await("the hidden directory")
          .until(() -> !cluster.names(cluster.path("out")).isEmpty());
      application.processes().awaitMaster().destroyForcibly();
    }
    client.awaitExit().assertSuccess();

    assertThat(lines("out/second.csv")).hasSize(300).isEqualTo(lines("first.csv"));
    assertThat(application.evenkeel("status", "--json").run().json().findValuesAsText("state"))
        .filteredOn("succeeded"::equals)
        .hasSize(2);
    assertThat(cluster.names(new Path(".evenkeel/" + application.id())))
        .noneMatch(name -> name.endsWith(".json.gz"));
  }

  @Test
  void suchAJobRunsInAnApplicationOfItsOwnUnderTls() throws Exception {
    cluster
        .evenkeel("convert", writeParts(300), cluster.path("a.csv"), "--tls", "--workers", 1)
        .with("--worker-memory", "512m", "--java-home", new NodeJava(cluster.shell()).home())
        .run()
        .assertSuccess();

    assertThat(lines("a.csv")).hasSize(300).endsWith("299.0,1.0");
    assertThat(cluster.staged()).isEmpty();
  }

  private static void finish(Command command) {
    Running client = command.start();
    Patience.await("the job")
        .atMost(Duration.ofMinutes(10))
        .until(() -> !client.process().isAlive());
    System.out.println(client.awaitExit().assertSuccess().stderr());
  }

  /** Part N has the one row {@code N,1}. */
  private Path writeParts(int count) throws Exception {
    Path directory = cluster.fs().makeQualified(cluster.path("d".repeat(120)));
    String suffix = "x".repeat(PATH_BYTES - (directory + "/part-00000").length());
    List<Callable<Path>> writes = new ArrayList<>();
    for (int row = 0; row < count; row++) {
      Path part = new Path(directory, String.format(Locale.ROOT, "part-%05d%s", row, suffix));
      String text = row + ",1\n";
      writes.add(() -> write(part, text));
    }
    ExecutorService writers = Executors.newFixedThreadPool(32);
    try {
      for (Future<Path> written : writers.invokeAll(writes)) {
        written.get();
      }
    } finally {
      writers.shutdownNow();
    }
    return directory;
  }

  private Path write(Path file, String text) throws IOException {
    try (OutputStream out = cluster.fs().create(file, (short) 1)) {
      out.write(text.getBytes(UTF_8));
    }
    return file;
  }

  private List<String> lines(String name) throws IOException {
    try (InputStream in = cluster.fs().open(cluster.path(name))) {
      return new String(in.readAllBytes(), UTF_8).lines().toList();
    }
  }
}
