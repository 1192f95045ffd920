package io.evenkeel.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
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
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** Shell commands in one standing application. An {@code @} stands for the test's directory. */
@EndToEnd
@Tag("long")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class RunIT {
  /** The lock is held until the last of these children, which try to escape, is dead. */
  private static final String HOLD_THE_LOCK =
      "(sleep 300 &); (setsid sleep 300 &); setsid env -i sleep 300 &"
          + " echo $PPID >> @/workers; wait";

  private static final String TAKE_THE_LOCK = "exec 9> @/lock; flock -n 9 || exit 99; ";

  private StandingApplication application;
  private TestCluster cluster;

  @BeforeAll
  void start(TestCluster whole) throws IOException {
    application = StandingApplication.start(whole, "-D", "evenkeel.worker.timeout=6s");
  }

  @BeforeEach
  void useOwnDirectories(TestCluster own) {
    cluster = own;
  }

  @Test
  void runsDetachedFromHdfsToHdfs() throws IOException {
    Path tasks = cluster.path("tasks");
    try (var out = cluster.fs().create(tasks)) {
      out.write("./tool é; env >&2\ntrue\ntype=bad\texit 3\n".getBytes(UTF_8));
    }
    Files.setPosixFilePermissions(
        Files.writeString(local("tool"), "#!/bin/sh\necho \"$1\"; ls -A\n"),
        PosixFilePermissions.fromString("rwx------"));
    Path results = cluster.path("results");
    Command run = evenkeel("run", tasks, "--file", "tool", "--results", results);

    String job = run.with("--detach").run().assertSuccess().stdout().strip();
    Outcome outcome = cluster.evenkeel("wait", job).run();

    assertThat(outcome.assertStatus(1).stderr()).contains("line 3, status 3: exit 3");
    List<String[]> rows = rows(read(new Path(results, "index.tsv")));
    assertThat(rows).extracting(row -> row[2]).containsExactly("succeeded", "succeeded", "failed");
    assertThat(cluster.names(results))
        .containsExactlyInAnyOrder(".evenkeel", "index.tsv", rows.get(0)[1], rows.get(2)[1]);
    assertThat(read(new Path(results, rows.get(0)[1] + "/stdout"))).isEqualTo("é\ntool\n");
    assertThat(read(new Path(results, rows.get(0)[1] + "/stderr")))
        .contains("EVENKEEL_TASK_LINE=1")
        .doesNotContain("HADOOP_TOKEN", "container_tokens");
    assertThat(run.with("--dry-run").run().assertSuccess().stdout()).isEqualTo("exit 3\n");
  }

  @Test
  void neverRunsACommandTwiceAtOnceWhenItsWorkerFreezesOrIsKilled() throws IOException {
    Running client =
        run(TAKE_THE_LOCK + "[[ $(wc -l < @/workers) == 2 ]] || { " + HOLD_THE_LOCK + "; }")
            .start();

    ProcessHandle first = awaitWorker(1);
    try (Paused frozen = Paused.one(first)) {
      ProcessHandle second = awaitWorker(2);
      assertThat(first.isAlive()).isFalse();
      second.destroyForcibly();
    }

    assertThat(client.awaitExit().assertSuccess().json().get("retries").asInt()).isEqualTo(2);
  }

  @Test
  void bringsResultsBackAndResumesAfterCtrlC() throws IOException {
    Command run =
        run(
            "echo once | tee -a @/ran\n"
                + TAKE_THE_LOCK
                + "[[ -s @/workers ]] || { "
                + HOLD_THE_LOCK
                + "; }");
    java.nio.file.Path results = local("tasks.results");
    Running client = run.with("--policy", "pull").start();
    awaitWorker(1);
    Patience.await("the first result").until(() -> results.toFile().list().length == 2);

    client.interrupt().awaitExit();

    List<String[]> rows = rows(Files.readString(results.resolve("index.tsv")));
    assertThat(rows).extracting(row -> row[2]).containsExactly("succeeded", "unfinished");
    assertThat(results.resolve(rows.get(0)[1]).resolve("stdout")).hasContent("once");
    assertThat(run.run().assertSuccess().json().get("commandsSkipped").asInt()).isOne();
    assertThat(local("ran")).hasContent("once");
    assertThat(results.resolve(rows.get(1)[1]).resolve("status")).hasContent("0");
    assertThat(cluster.names(new Path(".evenkeel"))).noneMatch(name -> name.startsWith("run-"));
  }

  @Test
  void aRerunSkipsWhatWasOnlyInTheJournalOfAKilledApplication() throws IOException, YarnException {
    String tasks =
        "until [[ -e @/go ]]; do sleep 0.1; done; echo once | tee -a @/ran\n"
            + "[[ -e @/again ]] || sleep 300";
    Files.writeString(local("tasks"), tasks.replace("@", cluster.shell().directory().toString()));
    Path results = cluster.path("results");
    Command run = cluster.evenkeel("run", "tasks", "--results", results, "--json");
    Running client = run.start();
    String submitted = client.awaitStderr("^Submitted");
    ApplicationId id = ApplicationId.fromString(submitted.split(" ", -1)[1]);
    client.awaitStderr("Watch it at");
    // A file in the place of the logs keeps the master from publishing.
    Path logs = new Path(results, ".evenkeel/logs");
    cluster.fs().create(logs).close();
    Files.createFile(local("go"));
    Path journal = new Path(".evenkeel/" + id + "/journal/000001-000000000.jsonl");
    Patience.await("the first result").until(() -> read(journal).contains("line-0000001"));

    client.kill().awaitExit();
    cluster.processes(id).awaitMaster().destroyForcibly();
    cluster.yarn().killApplication(id);
    cluster.fs().delete(logs, false);
    Files.createFile(local("again"));

    assertThat(run.with("--local").run().assertSuccess().json().get("commandsSkipped").asInt())
        .isOne();
    assertThat(local("ran")).hasContent("once");
    String first = rows(read(new Path(results, "index.tsv"))).get(0)[1];
    assertThat(read(new Path(results, first + "/stdout"))).isEqualTo("once\n");
  }

  /** In this test's own directory. */
  private Command evenkeel(Object... arguments) {
    return cluster.evenkeel(arguments).with("--app", application.id());
  }

  private Command run(String tasks) throws IOException {
    Files.createFile(local("workers"));
    Files.writeString(local("tasks"), tasks.replace("@", cluster.shell().directory().toString()));
    return evenkeel("run", "tasks", "--json");
  }

  /** The JVM that started the command for the given time. */
  private ProcessHandle awaitWorker(int start) {
    List<String> ids =
        Patience.await("start " + start + " of the command")
            .until(() -> Files.readAllLines(local("workers")), lines -> lines.size() >= start);
    return ProcessHandle.of(Long.parseLong(ids.get(start - 1))).orElseThrow();
  }

  private java.nio.file.Path local(String name) {
    return cluster.shell().path(name);
  }

  private String read(Path file) throws IOException {
    try (InputStream in = cluster.fs().open(file)) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }

  private static List<String[]> rows(String index) {
    return index.lines().skip(1).map(row -> row.split("\t")).toList();
  }
}
