package io.evenkeel.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.sandbox.harness.Command;
import io.evenkeel.sandbox.harness.EndToEnd;
import io.evenkeel.sandbox.harness.Outcome;
import io.evenkeel.sandbox.harness.Patience;
import io.evenkeel.sandbox.harness.Paused;
import io.evenkeel.sandbox.harness.Running;
import io.evenkeel.sandbox.harness.StandingApplication;
import io.evenkeel.sandbox.harness.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** A {@code file:} result that cannot be brought to this machine stays in HDFS. */
@EndToEnd
@Tag("long")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class LocalResultIT {
  private static final Path STAGING = new Path(".evenkeel");

  /** Room for the jar that {@code yarn jar} unpacks, and not for a result of 72 MB. */
  private static final String SMALL_DISK = "ulimit -f 60000; exec \"$@\"";

  private static final String AWKWARD_NAME = "it's $(a) [b]*.npy";

  private StandingApplication application;
  private TestCluster cluster;
  private java.nio.file.Path expected;

  @BeforeAll
  void start(TestCluster whole) throws IOException {
    application = StandingApplication.start(whole);
    expected = whole.shell().path("expected.npy");
    whole.shell().evenkeel("generate", 3000, 3000, expected).run().assertSuccess();
  }

  @BeforeEach
  void useOwnDirectories(TestCluster own) {
    cluster = own;
  }

  @Test
  void outlivesAFullDiskAndASweep() throws IOException {
    Outcome failed = generate("new/" + AWKWARD_NAME).inShell(SMALL_DISK).run().assertStatus(1);
    assertThat(failed.stderr()).contains("File too large", "kept in hdfs://");
    long monthAgo = System.currentTimeMillis() - Duration.ofDays(30).toMillis();
    cluster.fs().setTimes(new Path(STAGING, keptResults().get(0)), monthAgo, -1);

    Outcome sweeping = cluster.evenkeel("start", "--workers", 1).run().assertSuccess();

    assertThat(printedCommands(sweeping)).isEqualTo(printedCommands(failed));
    fetchAsTold(failed, "new/" + AWKWARD_NAME);
  }

  @Test
  void outlivesSigterm() throws IOException {
    Running client = generate("c.npy").with("-D", "evenkeel.export.bandwidth=100k").start();
    client.awaitStderr("Fetching");

    Outcome outcome = client.terminate().awaitExit().assertStatus(143);

    assertThat(outcome.stderr()).contains("was not fetched: Interrupted.");
    fetchAsTold(outcome, "c.npy");
  }

  @Test
  void outlivesAKilledClient() throws IOException {
    try (Paused workers = application.pauseWorkers()) {
      Running client = generate("c.npy").start();
      client.awaitStderr("Watch it at");
      client.kill().awaitExit();
    }

    fetchAsTold(evenkeel("wait").run().assertSuccess(), "c.npy");
  }

  @Test
  void isRemovedFromHdfsOnceFetched() throws IOException {
    generate(AWKWARD_NAME).run().assertSuccess();

    assertThat(local(AWKWARD_NAME)).hasSameBinaryContentAs(expected);
    assertThat(cluster.shell().directory().toFile().list()).containsExactly(AWKWARD_NAME);
    assertThat(keptResults()).isEmpty();
  }

  @Test
  void aDirectoryOfPartsReplacesTheEarlierOneWhole() throws IOException {
    Files.writeString(local("in.csv"), "1,2\n3,4\n");
    Files.writeString(Files.createDirectory(local("out.csv")).resolve("part-7"), "earlier");

    evenkeel(
            "convert",
            "file://" + local("in.csv"),
            "file://" + local("out.csv"),
            "--parts",
            "--overwrite")
        .run()
        .assertSuccess();

    assertThat(local("out.csv").toFile().list()).containsOnly("part-00000.csv", "_SUCCESS");
    assertThat(local("out.csv/part-00000.csv")).hasContent("1.0,2.0\n3.0,4.0\n");
    assertThat(cluster.shell().directory().toFile().list()).containsOnly("in.csv", "out.csv");
    assertThat(keptResults()).isEmpty();
  }

  @Test
  void isRefusedBeforeItsJobIfThereIsNoRoom() throws IOException {
    Running client = evenkeel("generate", 2_000_000, 2_000_000, "file://" + local("c.npy")).start();
    Patience.await("the refusal")
        .until(() -> !client.process().isAlive() || client.stderr().contains("Watch it at"));

    assertThat(client.stderr()).contains("The result needs", "free");
    client.awaitExit().assertStatus(2);
    assertThat(keptResults()).isEmpty();
  }

  @Test
  void runFetchesWhatAnEarlierRunCouldNot() throws IOException {
    Files.writeString(
        local("tasks"), "echo once >> " + local("ran") + "; head -c 72000000 /dev/zero\n");
    Outcome failed = evenkeel("run", "tasks").inShell(SMALL_DISK).run().assertStatus(1);
    assertThat(failed.stderr()).contains("File too large", "kept in hdfs://");

    runInShell(printedCommands(failed).get(0));
    cluster.evenkeel("run", "tasks", "--local").run().assertSuccess();

    assertThat(local("ran")).hasContent("once");
    try (Stream<java.nio.file.Path> files = Files.walk(cluster.shell().directory())) {
      assertThat(files.filter(file -> file.endsWith("stdout")))
          .hasSize(2)
          .allSatisfy(file -> assertThat(file).hasSize(72_000_000));
    }
    assertThat(cluster.names(STAGING)).noneMatch(name -> name.startsWith("run-"));
  }

  private void fetchAsTold(Outcome outcome, String name) throws IOException {
    assertThat(local(name)).doesNotExist();
    assertThat(printedCommands(outcome)).as("%s", outcome).hasSize(2).allSatisfy(this::runInShell);
    assertThat(local(name)).hasSameBinaryContentAs(expected);
    assertThat(keptResults()).isEmpty();
  }

  private static List<String> printedCommands(Outcome outcome) {
    return outcome.stderr().lines().filter(line -> line.matches("  (evenkeel|hadoop) .*")).toList();
  }

  private void runInShell(String line) {
    cluster
        .evenkeel()
        .inShell("program=$1; evenkeel() { \"$program\" \"$@\"; }; " + line)
        .run()
        .assertSuccess();
  }

  private List<String> keptResults() throws IOException {
    return cluster.names(STAGING).stream()
        .filter(name -> name.startsWith("result-" + application.id()))
        .toList();
  }

  private Command generate(String name) {
    return evenkeel("generate", 3000, 3000, "file://" + local(name));
  }

  private Command evenkeel(Object... arguments) {
    return cluster.evenkeel(arguments).with("--app", application.id());
  }

  private java.nio.file.Path local(String name) {
    return cluster.shell().path(name);
  }
}
