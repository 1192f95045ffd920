package io.evenkeel.client.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.evenkeel.client.cluster.ClusterClient;
import io.evenkeel.client.job.ClientContext;
import io.evenkeel.client.job.ClientListener;
import io.evenkeel.shell.driver.RunDriver;
import io.evenkeel.shell.results.ResultDirectory;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeoutException;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The public API, with its jobs in this JVM. */
class EvenkeelClientTest {
  @TempDir Path directory;
  private EvenkeelClient client;

  @BeforeEach
  void connect() throws IOException {
    client = EvenkeelClient.local(new Configuration());
  }

  @AfterEach
  void close() throws IOException {
    client.close();
  }

  @Test
  void runsSeveralJobsAtOnceAndExportsTheirResults() throws IOException {
    String users = write("users.csv", "name;x;y\nann;1;0\nbob;0;1\n");
    String items = write("items.csv", "name;x;y\npen;3;1\nink;2;4\n");
    InputOptions named = new InputOptions().idColumn("name").delimiter(';');

    JobHandle search =
        client.submit(
            new NearestSpec(users, items, path("out/best.csv"))
                .metric(NearestSpec.Metric.DOT)
                .topK(1)
                .exclude(write("seen.csv", "user;item\nann;pen\n"))
                .inputs(named));
    JobHandle product =
        client.submit(
            new MultiplySpec(users, items, path("out/all.csv")).transposeB(true).inputs(named));

    assertThat(product.await().figures()).containsEntry("rows", 2L);
    assertThat(search.await().state()).isEqualTo(JobInfo.State.SUCCEEDED);
    assertThat(search.status().progress()).isEqualTo(1);
    assertThat(search.applicationId()).isEmpty();

    JobInfo export =
        client.export(new ExportSpec(List.of(path("out")), path("copy")).exclude("all.*"));

    assertThat(export.figures()).containsEntry("files", 1L);
    assertThat(directory.resolve("copy/best.csv"))
        .hasContent("query_id,match_id,rank,score\nann,ink,1,2.0\nbob,ink,1,4.0\n");
  }

  @Test
  void refusesABadJobWhenItIsSubmitted() throws IOException {
    String table = write("a.csv", "1,2\n");

    assertRefused(new ConvertSpec(path("absent.csv"), path("a.npy")), "absent.csv does not exist");
    assertRefused(new ConvertSpec(table, table), "already exists");
    assertRefused(new NearestSpec(table, path("b.csv")).topK(0), "--top-k must be at least 1");
    assertRefused(new NearestSpec(table, path("b.csv")).minScore(Double.NaN), "a finite number");
    assertRefused(
        new ConvertSpec(table, path("a.npy")).inputs(new InputOptions().delimiter('7')),
        "--delimiter cannot be '7'");
    assertRefused(
        new NearestSpec(table, path("b.csv")).exclude(table).excludeColumns(List.of("1")),
        "--exclude-columns");
    ExportSpec mirror = new ExportSpec(List.of(table), path("copy")).update(true).delete(true);
    assertThatThrownBy(() -> client.export(mirror.maxDelete(-1)))
        .isInstanceOf(EvenkeelException.class)
        .hasMessage("--max-delete cannot be negative.");
  }

  @Test
  void refusesABadSettingThatOnlyAContainerWouldRead() {
    Configuration configuration = new Configuration();
    configuration.set("evenkeel.worker.data-ports", "many");

    assertThatThrownBy(() -> EvenkeelClient.onYarn(configuration))
        .isInstanceOf(EvenkeelException.class)
        .hasMessageContaining("evenkeel.worker.data-ports");
  }

  @Test
  void aRunKeepsAFileInItsWayIfAnotherRunEndsWhileItStarts() throws IOException {
    Files.createDirectory(directory.resolve("out"));
    write("out/a", "not an output");
    ClientContext context =
        new ClientContext(new Configuration(), new ClientListener() {}, () -> false);
    ResultDirectory results =
        new ResultDirectory(context.fileSystems(), directory.resolve("results").toUri());
    results.claim("other", "1@elsewhere");
    RunSpec copy =
        RunSpec.forEach(write("a", "input"), "cp {in} {out}")
            .outputs(path("out"))
            .results(path("results"));

    try (ClusterClient local = ClusterClient.local(context);
        RunDriver run = new RunDriver(copy.toPlan(local, false), local.driverContext())) {
      results.release("other");

      assertThatThrownBy(run::start).hasMessageContaining("out/a exists");
    }
  }

  @Test
  void reportsAFailureInStatusAndThrowsItFromAwait() throws IOException {
    String table = write("a.csv", "1,2\n".repeat(400_000) + "3,oops\n");
    JobHandle job = client.submit(new ConvertSpec(table, path("a.npy")));

    assertThatThrownBy(job::await)
        .isInstanceOf(EvenkeelException.class)
        .hasMessageContaining("oops");
    assertThat(job.status().state()).isEqualTo(JobInfo.State.FAILED);
    assertThat(job.status().error()).get().asString().contains("line 400001");
    assertThat(directory.toFile().list()).containsExactly("a.csv");
  }

  @Test
  void aWaitThatTimesOutOrIsInterruptedLeavesTheJobToBeCancelled() throws IOException {
    RunSpec slow = RunSpec.ofTasks(write("slow.txt", "sleep 600\n")).results(path("results"));
    JobHandle job = client.submit(slow);

    assertThatThrownBy(() -> job.await(Duration.ZERO)).isInstanceOf(TimeoutException.class);
    Thread.currentThread().interrupt();
    assertThatThrownBy(job::await).isInstanceOf(InterruptedIOException.class);
    assertThat(Thread.interrupted()).isTrue();
    assertThat(job.status().hasEnded()).isFalse();

    assertThat(job.cancel().state()).isEqualTo(JobInfo.State.CANCELLED);
    assertThatThrownBy(job::await)
        .isInstanceOfSatisfying(
            EvenkeelException.class,
            e -> assertThat(e.reason()).isEqualTo(EvenkeelException.Reason.CANCELLED));
    assertThat(client.submit(slow).cancel().hasEnded()).as("the results are free again").isTrue();
  }

  @Test
  void runsACommandForEachFileAndThenSkipsWhatSucceeded() throws IOException {
    write("a.in", "yes\n");
    write("b.in", "no\n");
    RunSpec search =
        RunSpec.forEach(path("*.in"), "grep $WORD {in} > {out}")
            .env("WORD", "yes")
            .outputs(path("found"))
            .results(path("results"));

    JobHandle first = client.submit(search);
    assertThatThrownBy(first::await).hasMessageContaining("1 of 2");
    assertThat(first.status().failedItems()).singleElement().asString().contains("b.in");
    write("b.in", "yes indeed\n");

    assertThat(client.submit(search).await().figures()).containsEntry("commandsSkipped", 1L);
    assertThat(client.submit(search).await().figures()).containsEntry("commandsSkipped", 2L);
    assertThat(directory.resolve("found/b.in")).hasContent("yes indeed");
  }

  @Test
  void closingCancelsALocalJobAndLeavesNothing() throws IOException {
    String column = write("column.csv", "1\n".repeat(9000));
    client.submit(new MultiplySpec(column, column, path("large.csv")).transposeB(true));

    client.close();

    assertThat(directory.toFile().list()).containsExactly("column.csv");
  }

  private void assertRefused(JobSpec job, String message) {
    assertThatThrownBy(() -> client.submit(job))
        .isInstanceOfSatisfying(
            EvenkeelException.class,
            e -> assertThat(e.reason()).isEqualTo(EvenkeelException.Reason.BAD_INPUT))
        .hasMessageContaining(message);
  }

  private String path(String name) {
    return directory.resolve(name).toString();
  }

  private String write(String name, String text) throws IOException {
    return Files.writeString(directory.resolve(name), text).toString();
  }
}
