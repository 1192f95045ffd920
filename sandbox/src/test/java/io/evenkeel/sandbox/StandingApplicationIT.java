package io.evenkeel.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.evenkeel.sandbox.harness.ContainerProcesses;
import io.evenkeel.sandbox.harness.EndToEnd;
import io.evenkeel.sandbox.harness.KnownProduct;
import io.evenkeel.sandbox.harness.Npy;
import io.evenkeel.sandbox.harness.Outcome;
import io.evenkeel.sandbox.harness.Patience;
import io.evenkeel.sandbox.harness.Paused;
import io.evenkeel.sandbox.harness.Running;
import io.evenkeel.sandbox.harness.Shell;
import io.evenkeel.sandbox.harness.StandingApplication;
import io.evenkeel.sandbox.harness.TestCluster;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;

/** One standing application's life. The tests that change it for good come last. */
@EndToEnd
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class StandingApplicationIT {
  private StandingApplication application;
  private KnownProduct small;
  private KnownProduct large;
  private TestCluster cluster;
  private FileSystem fs;
  private Path c;

  @BeforeAll
  void start(TestCluster whole) throws IOException {
    application = StandingApplication.start(whole, "--policy", "paper");
    small = KnownProduct.small(whole);
    large = KnownProduct.large(whole);
  }

  @BeforeEach
  void awaitWorkers(TestCluster own) throws IOException {
    cluster = own;
    fs = own.fs();
    c = own.path("out/c.npy");
    application.port().awaitStatus("its workers", status -> status.get("workers").size() >= 2);
  }

  @Test
  void statusShowsIt() {
    Running list = cluster.evenkeel("status").start();
    Running one = application.evenkeel("status").start();

    assertThat(list.awaitExit().assertSuccess().stdout())
        .containsPattern(application.id() + " +running");
    assertThat(one.awaitExit().assertSuccess().stdout()).contains("2 of 2 workers", "OpenBLAS");
  }

  /** The containers have Parquet's libraries and codecs only as the jar relocates them. */
  @Test
  @Tag("long")
  void multipliesParquetWithIdsIntoParts() throws IOException {
    Path vectors = cluster.path("vectors.parquet");
    // From pyarrow, in zstd: the int64 ids 30 and -7, with the features [1, 2] and [3, 4].
    try (OutputStream out = fs.create(vectors)) {
      out.write(IOUtils.resourceToByteArray("/vectors.parquet"));
    }
    Path parts = cluster.path("out/scores");
    Shell shell = cluster.shell();

    application
        .evenkeel("multiply", vectors, vectors, parts, "--transpose-b", "--parts")
        .run()
        .assertSuccess();
    application.evenkeel("convert", parts, shell.path("scores.csv").toUri()).run().assertSuccess();

    assertThat(cluster.names(parts.getParent())).containsExactly("scores");
    assertThat(cluster.names(parts)).containsExactlyInAnyOrder("_SUCCESS", "part-00000.parquet");
    assertThat(shell.path("scores.csv")).hasContent("id,c0,c1\n30,5.0,11.0\n-7,11.0,25.0\n");
  }

  @Test
  void recommendsUnseenItemsFromTheDirectoriesThatSparkWrites() throws IOException {
    byte[] vectors = IOUtils.resourceToByteArray("/vectors.parquet");
    Map<String, byte[]> parts =
        Map.of(
            "als/userFactors/part-00000-c000.zstd.parquet", vectors,
            "als/itemFactors/part-00000-c000.zstd.parquet", vectors,
            "ratings/part-00000-c000.csv", "30,-7,5.0\n99,30,1.0\n".getBytes(UTF_8));
    for (Map.Entry<String, byte[]> part : parts.entrySet()) {
      Path file = cluster.path(part.getKey());
      try (OutputStream out = fs.create(file)) {
        out.write(part.getValue());
      }
      fs.create(new Path(file.getParent(), "_SUCCESS")).close();
    }
    Path recs = cluster.path("out/recs.parquet");
    Shell shell = cluster.shell();

    Outcome search =
        application
            .evenkeel(
                "nearest", cluster.path("als/userFactors"), cluster.path("als/itemFactors"), recs)
            .with("--metric", "dot", "--top-k", 20, "--exclude", cluster.path("ratings"))
            .run();
    assertThat(search.assertSuccess().stderr()).contains("Ignored 1 pair");
    application
        .evenkeel("convert", recs, shell.path("recs.csv").toUri(), "--id-column", "query_id")
        .run()
        .assertSuccess();

    assertThat(cluster.names(recs.getParent())).containsExactly("recs.parquet");
    assertThat(shell.path("recs.csv"))
        .hasContent(
            "query_id,match_id,rank,score\n30,30.0,1.0,5.0\n-7,-7.0,1.0,25.0\n-7,30.0,2.0,11.0\n");
  }

  @Test
  @Tag("long")
  void readsAndWritesTextOnHdfsAndFromThisMachine() throws IOException {
    Path parts = cluster.path("items");
    for (int part = 0; part < 2; part++) {
      try (OutputStream out = fs.create(new Path(parts, "part-" + part))) {
        out.write(("id,x,y\nitem" + part + "," + part + ",1\n").getBytes(UTF_8));
      }
    }
    Shell shell = cluster.shell();
    URI users = Files.writeString(shell.path("users.csv"), "id,x,y\nann,1,2\nbob,-1,0\n").toUri();
    URI ragged = Files.writeString(shell.path("ragged.csv"), "1,2\n".repeat(999) + "3\n").toUri();
    Running best =
        application
            .evenkeel("multiply", users, parts, shell.path("best.csv").toUri(), "--transpose-b")
            .with("--top-k", 1, "--id-column", "id")
            .start();
    Running stacked = application.evenkeel("convert", parts, c, "--id-column", "id").start();
    Running refused = application.evenkeel("convert", ragged, cluster.path("out/no.npy")).start();

    best.awaitExit().assertSuccess();
    assertThat(shell.path("best.csv"))
        .hasContent("row,column,value\nann,item1,3.0\nbob,item0,0.0\n");
    stacked.awaitExit().assertSuccess();
    Npy.read(fs, c).assertCloseTo(Npy.of(new double[] {0, 1}, new double[] {1, 1}), 0);
    assertThat(refused.awaitExit().assertStatus(2).stderr())
        .contains(ragged.getPath() + ", line 1000, column 2");
    assertThat(cluster.names(c.getParent())).containsExactly("c.npy");
  }

  @Test
  @Tag("long")
  void twoClientsRunAtOnceEachUnderItsPolicy() throws IOException {
    Path other = Npy.random(1, 1, 1).write(fs, cluster.path("out/other.npy"));
    Running byDefault;
    Running byChoice;
    try (Paused paused = application.pauseWorkers()) {
      byDefault = application.evenkeel(large.into(c)).with("--json").start();
      byChoice =
          application
              .evenkeel(large.into(other))
              .with("--json", "--policy", "entropy", "--overwrite")
              .start();
      application
          .port()
          .awaitStatus(
              "two jobs",
              status ->
                  status.findValuesAsText("state").stream()
                          .filter(state -> state.matches("waiting|running"))
                          .count()
                      == 2);
    }

    assertSharedUnder("paper", byDefault.awaitExit());
    assertSharedUnder("entropy", byChoice.awaitExit());
    large.assertIsAt(fs, c);
    large.assertIsAt(fs, other);
    assertThat(cluster.names(c.getParent())).containsExactly("c.npy", "other.npy");
  }

  @Test
  @Tag("long")
  void aResultOfFewRowsIsSharedInSlabsOfColumns() throws IOException {
    Npy left = Npy.of(8, 100, (row, column) -> (row + 2 * column) % 7);
    Npy right = Npy.of(100_000, 100, (row, column) -> (3 * row + column) % 11);
    Path a = left.write(fs, cluster.path("a.npy"));
    Path b = right.write(fs, cluster.path("b.npy"));

    Outcome plan =
        application
            .evenkeel("multiply", a, b, c, "--transpose-b", "--dry-run")
            .run()
            .assertSuccess();
    application.evenkeel("multiply", a, b, c, "--transpose-b").run().assertSuccess();

    assertThat(plan.stdout()).contains("2 slabs of columns");
    Npy.read(fs, c).assertCloseTo(left.times(right.transposed()), 0);
    assertThat(cluster.names(c.getParent())).containsExactly("c.npy");
  }

  @Test
  @Tag("long")
  void aSmallResultIsSharedAlongTheInnerDimension() throws IOException {
    Path ones = Npy.writeConstant(fs, cluster.path("ones.npy"), 4, 10_000_000, 1);
    Path twos = Npy.writeConstant(fs, cluster.path("twos.npy"), 10_000_000, 4, 2);

    assertSharedUnder(
        "entropy",
        application.evenkeel("multiply", ones, twos, c, "--json", "--policy", "entropy").run());

    Npy.read(fs, c).assertCloseTo(Npy.of(4, 4, (row, column) -> 20_000_000), 0);
  }

  @Test
  @Tag("long")
  void partsAreCopiedInAnEncryptionZone() throws Exception {
    cluster.createEncryptionZone(c.getParent());

    application.evenkeel(large.into(c)).run().assertSuccess();

    large.assertIsAt(fs, c);
    assertThat(fs.getFileStatus(c).isEncrypted()).isTrue();
    assertThat(cluster.logs(application.id())).contains("concat was refused");
  }

  @Test
  void aReplacedInputFailsTheJobAndKeepsTheEarlierOutput() throws IOException {
    KnownProduct doomed = KnownProduct.small(cluster);
    Npy earlier = Npy.random(2, 2, 1);
    earlier.write(fs, c);
    Running client;
    try (Paused paused = application.pauseWorkers()) {
      client = application.evenkeel(doomed.into(c)).with("--overwrite").start();
      application.port().awaitJob(0);
      Npy.random(doomed.rows(), doomed.columns(), 2).write(fs, doomed.a());
    }

    assertThat(client.awaitExit().assertStatus(1).stderr())
        .contains("a.npy changed while the job was running", "/node/containerlogs/");
    Npy.read(fs, c).assertCloseTo(earlier, 0);
    assertThat(cluster.names(c.getParent())).containsExactly("c.npy");
  }

  @Test
  @Tag("long")
  void ctrlCCancelAndTimeoutEachEndOneJob() throws IOException {
    try (Paused paused = application.pauseWorkers()) {
      Running interrupted = application.evenkeel(small.into(c)).start();
      application.port().awaitJob(0);
      assertThat(interrupted.interrupt().awaitExit().assertStatus(130).stderr())
          .contains("cancelled");

      Running late = application.evenkeel(small.into(c)).with("--timeout", "2s").start();
      String job =
          application
              .evenkeel(small.into(c))
              .with("--detach")
              .run()
              .assertSuccess()
              .stdout()
              .strip();
      cluster.evenkeel("cancel", job).run().assertSuccess();
      assertThat(late.awaitExit().assertStatus(1).stderr()).contains("--timeout of 2");
    }

    assertThat(cluster.names(c.getParent())).isEmpty();
  }

  @Test
  void aKilledWorkersTasksRunElsewhereAndItIsReplaced() throws IOException {
    ProcessHandle victim = application.processes().workers().get(0);
    String container = ContainerProcesses.containerOf(victim);
    String job;
    try (Paused paused = Paused.one(victim)) {
      job =
          application
              .evenkeel(large.into(c))
              .with("--detach")
              .run()
              .assertSuccess()
              .stdout()
              .strip();
      awaitFinishedPart();
      victim.destroyForcibly();
    }

    cluster.evenkeel("wait", job).run().assertSuccess();

    large.assertIsAt(fs, c);
    assertThat(cluster.names(c.getParent())).containsExactly("c.npy");
    application
        .port()
        .awaitStatus(
            "a replacement",
            status ->
                status.get("workers").size() == 2
                    && !status.get("workers").findValuesAsText("id").contains(container));
    assertThat(application.processes().workers()).hasSize(2);
  }

  @Test
  void aNewMasterAdoptsTheWorkersAndKeepsFinishedWork() throws Exception {
    List<ProcessHandle> workers = application.processes().workers();
    Running client;
    List<Long> finished;
    try (Paused paused = Paused.one(workers.get(0))) {
      client = application.evenkeel(large.into(c)).start();
      finished = blocksOf(awaitFinishedPart());
      application.processes().awaitMaster().destroyForcibly();
    }

    assertThat(client.awaitExit().assertSuccess().stderr()).contains("YARN is starting another");
    large.assertIsAt(fs, c);
    // HDFS joins parts by their blocks, so work that was done again would be in new ones.
    assertThat(blocksOf(c)).containsAll(finished);
    assertThat(cluster.yarn().getApplicationAttempts(application.id())).hasSize(2);
    application.port().awaitWorkers(2);
    assertThat(application.processes().workers()).isEqualTo(workers);
  }

  @Test
  @Order(Order.DEFAULT + 1)
  @Tag("long")
  void scalesUpToAWorkerWithoutOpenBlasAndDownAgain() throws IOException {
    application.java().breakNativeLibraryOnce();
    application.evenkeel("scale", 3).run().assertSuccess();
    application.port().awaitWorkers(3);
    String newcomer = ContainerProcesses.containerOf(application.processes().workers().get(2));

    Outcome outcome = application.evenkeel(large.into(c)).run().assertSuccess();

    large.assertIsAt(fs, c);
    assertThat(outcome.stderr())
        .containsPattern(
            "evenkeel: " + newcomer + " on \\S+ ran the slower .*OpenBLAS could not be loaded");
    assertThat(application.evenkeel("scale", 2).run().assertSuccess().stderr())
        .contains("from 3 to 2 workers");
    Patience.await("a worker to exit").until(() -> application.processes().workers().size() == 2);
  }

  @Test
  @Order(Order.DEFAULT + 2)
  void stopCancelsItsJobsAndEndsIt() throws Exception {
    try (Paused paused = application.pauseWorkers()) {
      Running client = application.evenkeel(small.into(c)).start();
      application.port().awaitJob(0);

      application.evenkeel("stop").run().assertSuccess();

      assertThat(client.awaitExit().assertStatus(1).stderr()).containsIgnoringCase("stopped");
    }
    assertThat(cluster.awaitEnd(application.id()).getFinalApplicationStatus())
        .isEqualTo(FinalApplicationStatus.SUCCEEDED);
    application.processes().awaitNone();
    assertThat(cluster.names(c.getParent())).isEmpty();
    assertThat(cluster.names(new Path(".evenkeel/" + application.id())))
        .isSubsetOf("application.json", "outcome.json");
    assertThat(application.evenkeel(small.into(c)).run().assertStatus(2).stderr())
        .contains("has ended", "evenkeel start");
  }

  /** Waits for the master to accept a result, and returns the part that was finished first. */
  private Path awaitFinishedPart() throws IOException {
    application
        .port()
        .awaitStatus(
            "an accepted result",
            status ->
                status.get("jobs").findParents("state").stream()
                    .filter(job -> job.get("state").asText().equals("running"))
                    .anyMatch(
                        job ->
                            job.findValues("tasks").stream().anyMatch(tasks -> tasks.asInt() > 0)));
    Path hidden = fs.listStatus(c.getParent())[0].getPath();
    return Arrays.stream(fs.listStatus(hidden))
        .filter(part -> part.getLen() > 0)
        .min(Comparator.comparingLong(FileStatus::getModificationTime))
        .orElseThrow()
        .getPath();
  }

  private List<Long> blocksOf(Path file) throws IOException {
    return cluster
        .fs()
        .getClient()
        .getLocatedBlocks(file.toUri().getPath(), 0, Long.MAX_VALUE)
        .getLocatedBlocks()
        .stream()
        .map(block -> block.getBlock().getBlockId())
        .toList();
  }

  private static void assertSharedUnder(String policy, Outcome outcome) {
    JsonNode summary = outcome.assertSuccess().json();
    assertThat(summary.get("policy").asText()).isEqualTo(policy);
    assertThat(summary.get("workers"))
        .hasSize(2)
        .allMatch(worker -> worker.get("tasks").asInt() > 0);
  }
}
