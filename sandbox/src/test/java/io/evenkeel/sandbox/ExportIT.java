package io.evenkeel.sandbox;

import static io.evenkeel.sandbox.harness.SourceTree.BLOCK;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.evenkeel.sandbox.harness.Command;
import io.evenkeel.sandbox.harness.EndToEnd;
import io.evenkeel.sandbox.harness.Firewall;
import io.evenkeel.sandbox.harness.Outcome;
import io.evenkeel.sandbox.harness.Patience;
import io.evenkeel.sandbox.harness.Paused;
import io.evenkeel.sandbox.harness.Running;
import io.evenkeel.sandbox.harness.SourceTree;
import io.evenkeel.sandbox.harness.StandingApplication;
import io.evenkeel.sandbox.harness.TestCluster;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.hdfs.server.namenode.FSNamesystem;
import org.apache.hadoop.util.DataChecksum;
import org.apache.log4j.Level;
import org.apache.log4j.Logger;
import org.apache.log4j.SimpleLayout;
import org.apache.log4j.WriterAppender;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;

/** Exports through one standing application. The tests that harm it come last. */
@EndToEnd
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ExportIT {
  /** Below the ports that the system hands out, so that no daemon is among them. */
  private static final int FIRST_PORT = 23_400;

  private static final int LAST_PORT = 23_499;
  private static final List<String> NAMES =
      List.of("a%25.txt", "a b", "a+b", "a#b", "x[1]", "данные.csv");

  private StandingApplication application;
  private TestCluster cluster;
  private SourceTree tree;
  private Path copy;

  @BeforeAll
  void start(TestCluster whole) throws IOException {
    application =
        StandingApplication.start(
            whole,
            "-Devenkeel.worker.data-ports=" + FIRST_PORT + "-" + LAST_PORT,
            "-Ddfs.client.retry.window.base=10");
  }

  @BeforeEach
  void awaitWorkers(TestCluster own) throws IOException {
    cluster = own;
    tree = new SourceTree(own, "models");
    copy = own.shell().path("copy");
    application.port().awaitWorkers(2);
  }

  @Test
  void everyKindOfFileArrivesInAnAsciiLocale() throws Exception {
    for (int length : new int[] {0, 1, 511, 513, BLOCK - 1, BLOCK, BLOCK + 1}) {
      tree.add("sizes/" + length, length);
    }
    addNames();
    tree.add("crc32/small", 700, DataChecksum.Type.CRC32)
        .add("crc32/large", 3 * BLOCK + 5, DataChecksum.Type.CRC32)
        .erasureCoded("striped")
        .add("striped/small", 700)
        .add("striped/large", 5 * BLOCK + 5)
        .encrypted("zone")
        .add("zone/small", 700)
        .add("zone/large", 2 * BLOCK + 5)
        .add("_SUCCESS", 0);
    cluster.fs().mkdirs(tree.path("empty"));

    try (FSDataOutputStream open = tree.addOpen("open", 1234)) {
      Outcome outcome = posix("export", tree.root(), copy, "--json").run().assertSuccess();

      tree.assertCopiedTo(copy);
      assertThat(copy.resolve("empty")).isEmptyDirectory();
      assertThat(outcome.stderr()).contains("open is still open for writing", "1,234 bytes");
      assertThat(outcome.json().get("files").asInt()).isEqualTo(21);
      assertThat(outcome.json().get("notCompared").asInt()).isEqualTo(3);
    }
    assertThat(posix("ls", tree.path("names")).run().assertSuccess().stdout()).contains(NAMES);
  }

  @Test
  void aSmallFileIsReadAndComparedWithOneCallToTheNameNode() throws IOException {
    tree.add("a", 700).add("b", 16_384).add("c", 513, DataChecksum.Type.CRC32);
    Logger audit = Logger.getLogger(FSNamesystem.class.getName() + ".audit");
    Level usual = audit.getLevel();
    StringWriter calls = new StringWriter();
    WriterAppender recorder = new WriterAppender(new SimpleLayout(), calls);
    audit.addAppender(recorder);
    audit.setLevel(Level.INFO);
    try {
      JsonNode json = export(tree.root(), copy, "--json").run().assertSuccess().json();

      assertThat(json.get("notCompared").asInt()).isZero();
    } finally {
      audit.setLevel(usual);
      audit.removeAppender(recorder);
    }
    tree.assertCopiedTo(copy);
    String open = "cmd=open\tsrc=" + tree.root().toUri().getPath() + "/";
    assertThat(calls.toString().lines().filter(call -> call.contains(open))).hasSize(3);
  }

  @Test
  @Tag("long")
  void updateSendsOnlyTheFileThatWasRewritten() throws IOException {
    tree.add("kept", 2 * BLOCK).add("rewritten", 5000);
    export(tree.root(), copy, "--preserve").run().assertSuccess();
    assertThat(Files.getLastModifiedTime(copy.resolve("kept")).toMillis())
        .isEqualTo(cluster.fs().getFileStatus(tree.path("kept")).getModificationTime());
    tree.add("rewritten", 5000);

    JsonNode json = export(tree.root(), copy, "--update", "--json").run().assertSuccess().json();

    assertThat(json.get("bytes").asInt()).isEqualTo(5000);
    tree.assertCopiedTo(copy);
  }

  @Test
  void aMissingBlockFailsOnlyItsFileAndALostCellIsRebuilt() throws IOException {
    for (int i = 0; i < 9; i++) {
      tree.add("f" + i, 3000);
    }
    tree.erasureCoded("striped").add("striped/file", 4 * BLOCK + 5);
    tree.loseFirstBlock("f4");
    tree.loseFirstBlock("striped/file");

    Outcome outcome = export(tree.root(), copy, "--json").run().assertStatus(1);

    assertThat(outcome.stderr()).contains("/f4: its block at byte 0 is missing");
    assertThat(outcome.json().get("failed").asInt()).isOne();
    tree.assertCopiedTo(copy, "f4");
  }

  @Test
  @Tag("long")
  void ofTwoClientsOnlyTheOneOnASnapshotSurvivesAReplacedSource() throws IOException {
    tree.add("file", 4 * BLOCK);
    cluster.fs().allowSnapshot(tree.root());
    var snapshot = cluster.fs().createSnapshot(tree.root(), "s");
    Path live = cluster.shell().path("live");
    try {
      Running steady;
      Running doomed;
      try (Paused paused = application.pauseWorkers()) {
        steady = export(snapshot, copy).start();
        doomed = export(tree.root(), live).start();
        Stream.of(steady, doomed).forEach(client -> client.awaitStderr("waiting for workers"));
        new SourceTree(cluster, "models").add("other", 1).add("file", 4 * BLOCK);
      }

      steady.awaitExit().assertSuccess();
      tree.assertCopiedTo(copy);
      assertThat(doomed.awaitExit().assertStatus(1).stderr())
          .contains("/file: it changed during the export", "/models changed during the export");
      assertThat(live).isEmptyDirectory();
    } finally {
      cluster.fs().deleteSnapshot(tree.root(), "s");
    }
  }

  @Test
  void aSmallFileThatIsReplacedFailsAloneAmongItsBatch() throws IOException {
    for (int i = 0; i < 20; i++) {
      tree.add("f" + i, 3000);
    }
    Running client;
    try (Paused paused = application.pauseWorkers()) {
      client = export(tree.root(), copy).start();
      client.awaitStderr("waiting for workers");
      tree.add("f7", 3000);
    }

    assertThat(client.awaitExit().assertStatus(1).stderr())
        .contains("/f7: it changed during the export", "1 failed");
    tree.assertCopiedTo(copy, "f7");
  }

  @Test
  void continuesAfterCtrlCAndAfterSigkill() throws IOException {
    tree.add("a-small", 10).add("large", 24 * BLOCK);
    Command slow = export(tree.root(), copy, "--bandwidth", "512k");

    Running first = slow.start();
    awaitNotes(2);
    first.interrupt().awaitExit().assertStatus(130);
    long noted = notes();
    Running second = slow.start();
    awaitNotes(noted + 2);
    assertThat(slow.run().assertStatus(2).stderr()).contains("Another export is writing");
    second.kill().awaitExit();
    assertThat(copy.resolve("large")).doesNotExist();
    noted = notes();
    JsonNode json = export(tree.root(), copy, "--json").run().assertSuccess().json();

    assertThat(json.get("resumedBytes").asLong()).isGreaterThan(noted * 1024);
    assertThat(json.get("bytes").asLong() + json.get("resumedBytes").asLong())
        .isEqualTo(24 * BLOCK);
    tree.assertCopiedTo(copy);
    assertThat(cluster.shell().directory().toFile().list()).containsExactly("copy");
  }

  @Test
  @Tag("long")
  void theMasterRelaysWhenTheWorkersAreOutOfReach() throws IOException {
    addNames().add("large", 6 * BLOCK);

    Outcome outcome = Firewall.around(export(tree.root(), copy), FIRST_PORT, LAST_PORT).run();

    assertThat(outcome.assertSuccess().stderr()).containsOnlyOnce("The master relays");
    tree.assertCopiedTo(copy);
  }

  @Test
  @Tag("long")
  void workersWriteToASharedDirectoryAndRefuseOneThatIsNot() throws IOException {
    addNames().add("large", 6 * BLOCK);

    Running shared = posix("export", tree.root(), copy, "--shared").start();
    // This path leads each process to a directory of its own.
    Outcome apart = export(tree.path("large"), "/proc/self/cwd/apart", "--shared").run();

    shared.awaitExit().assertSuccess();
    tree.assertCopiedTo(copy);
    assertThat(apart.assertStatus(2).stderr()).contains("does not see the same destination");
    assertThat(cluster.shell().directory().toFile().list()).containsExactly("copy");
  }

  @Test
  void workersListenInTheirRange() {
    assertThat(application.portsOf(application.processes().workers().get(0)))
        .singleElement()
        .satisfies(port -> assertThat(port.getPort()).isBetween(FIRST_PORT, LAST_PORT));
  }

  @Test
  @Tag("long")
  @Order(Order.DEFAULT + 1)
  void aStalledWorkersRangesGoToTheOther() throws IOException {
    tree.add("large", 6 * BLOCK);

    try (Paused paused = Paused.one(application.processes().workers().get(0))) {
      JsonNode json =
          export(tree.root(), copy, "--json", "-Devenkeel.export.stall-timeout=4s")
              .run()
              .assertSuccess()
              .json();

      assertThat(json.get("bytes").asLong()).isEqualTo(6 * BLOCK);
    }
    tree.assertCopiedTo(copy);
  }

  @Test
  @Order(Order.DEFAULT + 2)
  void aDeadWorkerCostsAFileAndAPipeNoByteTwice() throws IOException {
    tree.add("large", 12 * BLOCK);
    ProcessHandle victim = application.processes().workers().get(0);
    Path piped = cluster.shell().path("piped");
    Running toFile;
    Running toPipe;

    try (Paused paused = application.pauseWorkers()) {
      toFile = export(tree.root(), copy, "--json").start();
      toPipe = export(tree.path("large"), "-").inShell("exec \"$@\" > piped").start();
      Stream.of(toFile, toPipe).forEach(client -> client.awaitStderr("waiting for workers"));
      victim.destroyForcibly();
    }

    JsonNode json = toFile.awaitExit().assertSuccess().json();
    assertThat(json.get("retries").asInt()).isPositive();
    assertThat(json.get("bytes").asLong()).isEqualTo(12 * BLOCK);
    tree.assertCopiedTo(copy);
    assertThat(toPipe.awaitExit().assertSuccess().stderr()).doesNotContain("relays");
    tree.assertIsCopy("large", piped);
  }

  @Test
  @Tag("long")
  @Order(Order.DEFAULT + 3)
  void aNewMasterIsToldWhatIsStillMissing() throws IOException {
    tree.add("large", 24 * BLOCK);
    Running client = export(tree.root(), copy, "--bandwidth", "2m", "--json").start();
    awaitNotes(2);

    application.processes().awaitMaster().destroyForcibly();

    assertThat(client.awaitExit().assertSuccess().json().get("bytes").asLong())
        .isEqualTo(24 * BLOCK);
    tree.assertCopiedTo(copy);
  }

  private SourceTree addNames() throws IOException {
    for (String name : NAMES) {
      tree.add("names/" + name, 10);
    }
    return tree;
  }

  private Command export(Object... arguments) {
    return cluster.evenkeel("export", "--app", application.id()).with(arguments);
  }

  private Command posix(Object... arguments) {
    return cluster.yarnJar(arguments).with("--app", application.id()).env("LC_ALL", "POSIX");
  }

  private void awaitNotes(long count) {
    Patience.await(count + " ranges on disk").until(() -> notes() >= count);
  }

  private long notes() throws IOException {
    Path manifest = cluster.shell().path(".copy.evenkeel/manifest");
    return Files.exists(manifest)
        ? Files.readString(manifest).lines().filter(line -> line.contains("written")).count()
        : 0;
  }
}
