package io.evenkeel.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.sandbox.harness.Command;
import io.evenkeel.sandbox.harness.EndToEnd;
import io.evenkeel.sandbox.harness.HadoopRelease;
import io.evenkeel.sandbox.harness.HadoopTools;
import io.evenkeel.sandbox.harness.HttpRelay;
import io.evenkeel.sandbox.harness.Npy;
import io.evenkeel.sandbox.harness.Outcome;
import io.evenkeel.sandbox.harness.Patience;
import io.evenkeel.sandbox.harness.Running;
import io.evenkeel.sandbox.harness.S3Server;
import io.evenkeel.sandbox.harness.Shell;
import io.evenkeel.sandbox.harness.SiteFile;
import io.evenkeel.sandbox.harness.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** Jobs on YARN whose files are in a real S3 server, through S3A. */
@EndToEnd
@Tag("long")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ObjectStoreIT {
  private static final byte[] EARLIER = "earlier".getBytes(UTF_8);

  private S3Server store;
  private TestCluster cluster;
  private HttpRelay relay;
  private Path site;

  @BeforeAll
  void startServer(Shell whole) throws IOException {
    store = new S3Server(whole);
  }

  @BeforeEach
  void connect(TestCluster own) throws IOException {
    cluster = own;
    relay = new HttpRelay(store.port());
    site = SiteFile.write(cluster.shell().path("s3.xml"), S3Server.settingsFor(relay.port()));
  }

  @AfterEach
  void disconnect() throws IOException {
    relay.close();
  }

  @Test
  void multiplyNearestExportAndRunUseIt() throws Exception {
    Npy a = Npy.random(300, 40, 1);
    Npy b = Npy.random(40, 50, 2);
    String left = store.put("all/a.npy", a.toBytes());
    String right = store.put("all/b.npy", b.toBytes());
    String points = store.put("all/points.csv", "0,0\n0,1\n5,5\n5,7\n".getBytes(UTF_8));
    String id =
        evenkeel("start", "--workers", 1, "--worker-memory", "1g")
            .run()
            .assertSuccess()
            .stdout()
            .strip();
    String all = S3Server.BUCKET + "all/";
    Path copy = cluster.shell().path("copy");
    Path tasks = Files.writeString(cluster.shell().path("tasks"), "echo one\nexit 0\n");

    for (Command job :
        List.of(
            evenkeel("multiply", left, right, all + "c.npy"),
            evenkeel("convert", all + "c.npy", all + "c.parquet"),
            evenkeel("convert", all + "c.parquet", all + "again.npy"),
            evenkeel("nearest", points, all + "near.csv", "--metric", "euclidean", "--top-k", 1),
            evenkeel("export", all, copy),
            evenkeel("run", tasks, "--results", S3Server.BUCKET + "results"))) {
      job.with("--app", id).run().assertSuccess();
    }

    Npy.fromBytes(store.get("all/again.npy")).assertCloseTo(a.times(b), 1e-12);
    assertThat(new String(store.get("all/near.csv"), UTF_8).lines().skip(1))
        .containsExactly("0,1,1,1.0", "1,0,1,1.0", "2,3,1,2.0", "3,2,1,2.0");
    assertThat(store.keys("all"))
        .containsExactly(
            "a.npy", "again.npy", "b.npy", "c.npy", "c.parquet", "near.csv", "points.csv");
    for (String key : store.keys("all")) {
      assertThat(copy.resolve(key)).hasBinaryContent(store.get("all/" + key));
    }
    assertThat(new String(store.get("results/index.tsv"), UTF_8).lines().skip(1))
        .hasSize(2)
        .allMatch(row -> row.contains("succeeded"));
  }

  /** No part gets through until four are under way, and the first then loses its connection. */
  @Test
  void aLargeResultIsUploadedInManyStreamsAndReplacesTheEarlierOneInOneStep() throws Exception {
    Npy a = Npy.random(6000, 2, 1);
    Npy b = Npy.random(2, 3000, 2);
    String c = store.put("large/c.npy", EARLIER);
    AtomicInteger begun = new AtomicInteger();
    relay.filter(
        request -> {
          if (!request.matches("PUT /lake/large/c.npy\\?.*partNumber.*")) {
            return true;
          }
          boolean first = begun.incrementAndGet() == 1;
          Patience.await("four streams").until(() -> begun.get() >= 4);
          return !first;
        });

    evenkeel("multiply", store.put("large/a.npy", a.toBytes()))
        .with(store.put("large/b.npy", b.toBytes()), c, "--overwrite", "--workers", 2)
        .run()
        .assertSuccess();

    assertThat(begun).hasValueGreaterThan(4);
    assertThat(relay.requests()).doesNotContain("DELETE /lake/large/c.npy");
    Npy.fromBytes(store.get("large/c.npy")).assertCloseTo(a.times(b), 1e-12);
    assertThat(store.keys("large")).containsExactly("a.npy", "b.npy", "c.npy");
    assertThat(store.pendingParts()).isEmpty();
  }

  @Test
  void aMasterThatDiesAsItPublishesLeavesTheEarlierResultUntilTheNextHasFinished()
      throws Exception {
    Npy a = Npy.random(30, 30, 1);
    String input = store.put("crash/a.npy", a.toBytes());
    CompletableFuture<Void> dead = dropFirst("POST /lake/crash/a.npy\\?uploadId.*");

    Running client =
        evenkeel("multiply", input, input, input, "--overwrite", "--workers", 1).start();
    awaitRequest("POST /lake/crash/a.npy\\?uploadId.*", client);
    assertThat(store.get("crash/a.npy")).isEqualTo(a.toBytes());
    killMaster();
    dead.complete(null);

    client.awaitExit().assertSuccess();
    Npy.fromBytes(store.get("crash/a.npy")).assertCloseTo(a.times(a), 1e-12);
    assertThat(store.keys("crash")).containsExactly("a.npy");
    assertThat(store.pendingParts()).isEmpty();
  }

  @Test
  void aDirectoryOfPartsHasNoSuccessMarkUntilItIsWholeThoughItsMasterDies() throws Exception {
    String input = store.put("parts/a.csv", "1,2\n3,4\n".getBytes(UTF_8));
    store.put("parts/c.csv/part-00007.csv", EARLIER);
    store.put("parts/c.csv/_SUCCESS", new byte[0]);
    String write = "(PUT /lake/parts/c.csv/part-[^?]*|POST /lake/parts/c.csv/part-.*uploadId.*)";
    CompletableFuture<Void> dead = dropFirst(write);

    Running client =
        evenkeel("multiply", input, input, S3Server.BUCKET + "parts/c.csv")
            .with("--parts", "--overwrite", "--workers", 1)
            .start();
    awaitRequest(write, client);
    assertThat(store.keys("parts/c.csv")).doesNotContain("_SUCCESS");
    killMaster();
    dead.complete(null);

    client.awaitExit().assertSuccess();
    assertThat(store.keys("parts"))
        .containsExactly("a.csv", "c.csv/_SUCCESS", "c.csv/part-00000.csv");
    assertThat(store.get("parts/c.csv/part-00000.csv"))
        .asString(UTF_8)
        .isEqualTo("7.0,10.0\n15.0,22.0\n");
  }

  /** The client repeats the dead master's commit, and must refuse it because of the new file. */
  @Test
  void anEarlierDirectoryReturnsIfItsReplacementFailsMidway() throws Exception {
    String input = store.put("killed/a.csv", "1,2\n3,4\n".getBytes(UTF_8));
    store.put("killed/c.csv/part-00000.csv", EARLIER);
    store.put("killed/c.csv/_SUCCESS", new byte[0]);
    String success = "PUT /lake/killed/c.csv/_SUCCESS.*";
    CompletableFuture<Void> dead = dropFirst(success);

    Running client =
        evenkeel("multiply", input, input, S3Server.BUCKET + "killed/c.csv")
            .with("--parts", "--overwrite")
            .start();
    awaitRequest(success, client);
    assertThat(store.get("killed/c.csv/part-00000.csv")).isNotEqualTo(EARLIER);
    store.put("killed/c.csv/notes.txt", EARLIER);
    cluster.yarn().killApplication(cluster.awaitApplication());
    cluster.processes(cluster.awaitApplication()).awaitNone();
    dead.complete(null);

    Outcome failed = client.awaitExit();
    assertThat(failed.status()).isNotZero();
    assertThat(failed.stderr()).contains("notes.txt", "is kept as");
    assertThat(store.keys("killed"))
        .filteredOn(key -> !key.contains(".result/"))
        .containsExactly("a.csv", "c.csv/_SUCCESS", "c.csv/notes.txt", "c.csv/part-00000.csv");
    assertThat(store.get("killed/c.csv/part-00000.csv")).isEqualTo(EARLIER);
  }

  /** Its S3A has the first AWS SDK, and other methods for uploads. */
  @Test
  void hadoop336UploadsInPartsToo() throws Exception {
    Npy a = Npy.random(2000, 2, 1);
    Npy b = Npy.random(2, 1500, 2);
    Shell shell = cluster.shell();

    HadoopRelease.install(shell, "3.3.6")
        .configured(shell.evenkeel("multiply", "--local", "-conf", site, "--overwrite"))
        .with(store.put("older/a.npy", a.toBytes()), store.put("older/b.npy", b.toBytes()))
        .with(store.put("older/c.npy", EARLIER))
        .env("HADOOP_CLASSPATH", HadoopTools.classpath(shell, "3.3.6"))
        .run()
        .assertSuccess();

    assertThat(relay.requests())
        .anyMatch(line -> line.matches("PUT /lake/older/c.npy.*Number=2.*"));
    Npy.fromBytes(store.get("older/c.npy")).assertCloseTo(a.times(b), 1e-12);
    assertThat(store.keys("older")).containsExactly("a.npy", "b.npy", "c.npy");
  }

  @Test
  void anEmptyResultIsAnEmptyObject() throws Exception {
    String points = store.put("empty/points.csv", "1,0\n0,1\n".getBytes(UTF_8));

    evenkeel("nearest", points, S3Server.BUCKET + "empty/none.csv", "--min-score", 0.5)
        .with("--no-output-header", "--local")
        .run()
        .assertSuccess();

    assertThat(store.get("empty/none.csv")).isEmpty();
  }

  @Test
  void aResultWhoseNameIsTakenMeanwhileIsKept() throws Exception {
    Npy a = Npy.random(30, 30, 1);
    String input = store.put("taken/a.npy", a.toBytes());
    String upload = "PUT /lake/taken/c.npy\\?.*partNumber.*";
    CompletableFuture<Void> taken = dropFirst(upload);

    Running client =
        evenkeel("multiply", input, input, S3Server.BUCKET + "taken/c.npy", "--local").start();
    awaitRequest(upload, client);
    store.put("taken/c.npy", EARLIER);
    taken.complete(null);

    Outcome failed = client.awaitExit().assertStatus(2);
    List<String> keys = store.keys("taken");
    assertThat(keys).hasSize(3);
    assertThat(failed.stderr()).contains("already exists", "is kept as", keys.get(0));
    assertThat(store.get("taken/c.npy")).isEqualTo(EARLIER);
    Npy.fromBytes(store.get("taken/" + keys.get(0))).assertCloseTo(a.times(a), 1e-12);
    assertThat(store.pendingParts()).isEmpty();
  }

  @Test
  void stagingThereIsRefusedBeforeAnApplicationExists() throws Exception {
    Outcome refused =
        evenkeel("generate", 10, 10, cluster.path("a.npy"))
            .with("--staging-dir", S3Server.BUCKET + "staging")
            .run();

    assertThat(refused.assertStatus(2).stderr()).contains("object store", "--staging-dir hdfs://");
    assertThat(cluster.applications()).isEmpty();
    assertThat(store.keys("staging")).isEmpty();
  }

  @Test
  void aMissingConnectorIsNamedWithItsSetting() throws Exception {
    Command bare =
        cluster.evenkeel("generate", 10, 10, S3Server.BUCKET + "bare/a.npy", "-conf", site);

    Outcome onTheClient = bare.run();
    Outcome inContainers =
        bare.env("HADOOP_CLASSPATH", HadoopTools.classpath(cluster.shell())).run();

    assertThat(onTheClient.stderr()).contains("S3AFileSystem", "HADOOP_CLASSPATH");
    assertThat(inContainers.stderr()).contains("S3AFileSystem", "evenkeel.container.classpath");
    assertThat(List.of(onTheClient, inContainers))
        .allMatch(outcome -> outcome.status() != 0 && !outcome.stderr().contains("\tat "));
  }

  private Command evenkeel(Object... arguments) throws IOException {
    return cluster
        .evenkeel(arguments)
        .with(
            "-conf",
            site,
            "-D",
            "evenkeel.container.classpath=" + HadoopTools.classpath(cluster.shell()))
        .env("HADOOP_CLASSPATH", HadoopTools.classpath(cluster.shell()));
  }

  /** Holds the first such request, and drops it when the result is completed. */
  private CompletableFuture<Void> dropFirst(String regex) {
    CompletableFuture<Void> drop = new CompletableFuture<>();
    AtomicBoolean seen = new AtomicBoolean();
    relay.filter(
        request -> {
          if (!request.matches(regex) || seen.getAndSet(true)) {
            return true;
          }
          Patience.await("the test").until(drop::isDone);
          return false;
        });
    return drop;
  }

  private void awaitRequest(String regex, Running client) {
    Patience.await(regex)
        .failFast(() -> assertThat(client.process().isAlive()).as(client.stderr()).isTrue())
        .until(() -> relay.requests().stream().anyMatch(request -> request.matches(regex)));
  }

  private void killMaster() {
    ProcessHandle master = cluster.processes(cluster.awaitApplication()).awaitMaster();
    master.destroyForcibly();
    master.onExit().join();
  }
}
