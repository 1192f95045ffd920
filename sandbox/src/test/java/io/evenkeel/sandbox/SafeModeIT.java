package io.evenkeel.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.sandbox.harness.Command;
import io.evenkeel.sandbox.harness.EndToEnd;
import io.evenkeel.sandbox.harness.Outcome;
import io.evenkeel.sandbox.harness.Patience;
import io.evenkeel.sandbox.harness.Running;
import io.evenkeel.sandbox.harness.TestCluster;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.SafeModeAction;
import org.apache.hadoop.hdfs.DFSTestUtil;
import org.apache.hadoop.hdfs.server.namenode.FSNamesystem;
import org.apache.hadoop.hdfs.server.namenode.NameNodeAdapter;
import org.apache.log4j.Level;
import org.apache.log4j.Logger;
import org.apache.log4j.spi.LoggingEvent;
import org.apache.log4j.varia.NullAppender;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Jobs that write to HDFS while its NameNode is in safe mode. */
@EndToEnd
class SafeModeIT {
  private static final String RETRYING = "The file system is unavailable";

  private TestCluster cluster;

  @BeforeEach
  void useOwnDirectories(TestCluster own) {
    cluster = own;
  }

  /** Safe mode begins after the commit's first call, its concat, its marker and its rename. */
  @ParameterizedTest
  @Tag("long")
  @ValueSource(strings = {"getfileinfo.*_whole", "concat", "create.*_whole", "rename"})
  void aMatrixIsCommittedWhicheverCallMeetsSafeMode(String call) throws IOException {
    Command generate = cluster.evenkeel("generate", 2000, 2000, "--local", "--workers", 2);
    Running client;
    try (Closeable safeMode = enterSafeModeAfter(call)) {
      client = generate.with(cluster.path("out/c.npy"), "--verbose").start();
      client.awaitStderr(RETRYING);
    }

    client.awaitExit().assertSuccess();
    java.nio.file.Path expected = cluster.shell().path("expected.npy");
    generate.with(expected.toUri()).run().assertSuccess();
    assertThat(cluster.names(cluster.path("out"))).containsExactly("c.npy");
    assertThat(expected)
        .hasBinaryContent(DFSTestUtil.readFileAsBytes(cluster.fs(), cluster.path("out/c.npy")));
  }

  /** On HDFS a silent command stores nothing, so it is the commit that meets safe mode. */
  @Test
  void aCommitWaits() throws IOException {
    runThroughSafeMode("true");
  }

  @Test
  @Tag("long")
  void aFinishedCommandWaitsToStoreItsOutput() throws IOException {
    String id = runThroughSafeMode("echo kept");

    assertThat(DFSTestUtil.readFile(cluster.fs(), cluster.path("results/" + id + "/stdout")))
        .isEqualTo("kept\n");
  }

  @Test
  @Tag("long")
  void aJobWaitsToPrepareAndItsTasksToWrite() throws IOException {
    Running client;
    try (Closeable safeMode = enterSafeMode()) {
      client = generate().with("--verbose").start();
      client.awaitStderr(RETRYING);
    }
    awaitHiddenDirectory();
    try (Closeable safeMode = enterSafeMode()) {
      Patience.await("a second wait")
          .until(
              () ->
                  !client.process().isAlive()
                      || client.stderr().lines().filter(line -> line.contains(RETRYING)).count()
                          > 1);
    }

    client.awaitExit().assertSuccess();
    assertThat(cluster.names(cluster.path("out"))).containsExactly("c.npy");
    assertThat(cluster.fs().getFileStatus(cluster.path("out/c.npy")).getLen())
        .isEqualTo(128 + 6000L * 6000 * 8);
  }

  @Test
  @Tag("long")
  void aFailedCleanUpNamesWhatItLeavesAndKeepsTheFirstCause() throws IOException {
    Running client = generate().with("--json", "-D", "evenkeel.fs.retry-timeout=0").start();
    String hidden = awaitHiddenDirectory();
    Outcome outcome;
    try (Closeable safeMode = enterSafeMode()) {
      outcome = client.awaitExit().assertStatus(1);
    }

    assertThat(outcome.json().get("error").asText())
        .contains("safe mode")
        .doesNotContain("Cannot delete");
    assertThat(outcome.stderr()).containsPattern("Cannot remove hdfs://\\S+/out/" + hidden);
  }

  /** Returns the command's id. */
  private String runThroughSafeMode(String ending) throws IOException {
    java.nio.file.Path ran = cluster.shell().path("ran");
    Files.writeString(
        cluster.shell().path("tasks"),
        "echo once >> ran; until [[ -e go ]]; do sleep 0.05; done; " + ending + "\n");
    Running client =
        cluster
            .evenkeel("run", "tasks", "--local", "--verbose", "--results", cluster.path("results"))
            .start();
    Patience.await("the command's start").until(() -> Files.exists(ran));
    try (Closeable safeMode = enterSafeMode()) {
      Files.createFile(cluster.shell().path("go"));
      client.awaitStderr(RETRYING);
    }

    client.awaitExit().assertSuccess();
    assertThat(ran).hasContent("once");
    assertThat(cluster.names(cluster.path("results/.evenkeel/runs"))).isEmpty();
    String index = DFSTestUtil.readFile(cluster.fs(), cluster.path("results/index.tsv"));
    String[] row = index.lines().toList().get(1).split("\t", -1);
    assertThat(row[2]).isEqualTo("succeeded");
    return row[1];
  }

  private Command generate() {
    return cluster.evenkeel("generate", 6000, 6000, cluster.path("out/c.npy"), "--local");
  }

  private String awaitHiddenDirectory() {
    Path out = cluster.path("out");
    return Patience.await("the hidden directory")
        .until(() -> cluster.names(out), names -> !names.isEmpty())
        .get(0);
  }

  /** The NameNode writes its audit log before it answers, so the client's next call is refused. */
  private Closeable enterSafeModeAfter(String call) {
    Pattern wanted = Pattern.compile("cmd=" + call);
    Logger audit = Logger.getLogger(FSNamesystem.class.getName() + ".audit");
    Level usual = audit.getLevel();
    audit.addAppender(
        new NullAppender() {
          @Override
          public synchronized void doAppend(LoggingEvent event) {
            if (wanted.matcher(event.getRenderedMessage()).find()) {
              audit.setLevel(Level.OFF);
              try {
                NameNodeAdapter.enterSafeMode(cluster.miniHdfs().getNameNode(), false);
              } catch (IOException e) {
                throw new UncheckedIOException(e);
              }
            }
          }
        });
    audit.setLevel(Level.INFO);
    return () -> {
      audit.removeAllAppenders();
      audit.setLevel(usual);
      cluster.fs().setSafeMode(SafeModeAction.LEAVE);
    };
  }

  private Closeable enterSafeMode() throws IOException {
    cluster.fs().setSafeMode(SafeModeAction.ENTER);
    return () -> cluster.fs().setSafeMode(SafeModeAction.LEAVE);
  }
}
