package io.evenkeel.shell.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.common.files.FileSystems;
import io.evenkeel.shell.command.ExitStatus;
import io.evenkeel.shell.command.RunOptions;
import io.evenkeel.shell.results.CommandResult;
import io.evenkeel.shell.results.ResultDirectory;
import io.evenkeel.shell.results.ResultWriter.AttemptResult;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each run has one file, and is named for the version of its command, which is also its output. */
class ResultPublisherTest {
  private final FileSystems fileSystems = new FileSystems(new Configuration());

  @TempDir Path directory;
  private ResultDirectory results;

  @BeforeEach
  void publishAnEarlierRun() throws IOException {
    results = new ResultDirectory(fileSystems, directory.resolve("results").toUri());
    publish("old", attempt("old"));
  }

  @Test
  void anEarlierResultNeverVouchesForANewOutput() throws IOException {
    ResultPublisher publisher = publisher("new");
    AttemptResult attempt = attempt("new");
    // The run ends with another command's result logged, and this one's still to come.
    publisher.addOutput(attempt, "file");
    publisher.add(
        new AttemptResult("other", new CommandResult("other-1", attempt.result().exit(), false)));

    publisher.finish();

    assertThat(directory.resolve("out/file")).hasContent("new");
    assertThat(results.results().get("id-1").exit().succeeded()).isFalse();
  }

  @Test
  void aLocalRunLogsAnOutputsStampBeforeItAppears() throws IOException {
    Files.delete(directory.resolve("out/file"));
    ResultPublisher publisher = publisher("new");
    AttemptResult attempt = attempt("new");

    publisher.addOutput(attempt, "file");
    publisher.add(
        new AttemptResult("other", new CommandResult("other-1", attempt.result().exit(), false)));
    publisher.finish();

    assertThat(results.results().get("id-1").exit().file().outputStamp()).isEqualTo("stamp of new");
  }

  @Test
  void aNewMasterKeepsWhatTheLastOnePublished() throws IOException {
    AttemptResult attempt = attempt("new");

    publish("new", attempt);
    publish("new", attempt);

    assertThat(directory.resolve("out/file")).hasContent("new");
    assertThat(results.results().get("id-1")).isEqualTo(attempt.result());
  }

  private void publish(String run, AttemptResult attempt) throws IOException {
    ResultPublisher publisher = publisher(run);
    publisher.addOutput(attempt, "file");
    publisher.add(attempt);
    publisher.finish();
  }

  private AttemptResult attempt(String run) throws IOException {
    ExitStatus exit =
        new ExitStatus(0, false, 1, 1, "host")
            .with(new ExitStatus.FileOutcome(run, 1, "stamp of " + run));
    results.claim(run, "owner");
    results.writeAttempt(run, "attempt", exit, name -> InputStream.nullInputStream());
    Path pending = Files.createDirectories(directory.resolve("out/_evenkeel-" + run));
    Files.writeString(pending.resolve("attempt"), run);
    return new AttemptResult("attempt", new CommandResult("id-1", exit, true));
  }

  private ResultPublisher publisher(String run) {
    var environment = new RunOptions.Environment(Map.of(), false, false);
    var each = new RunOptions.Each(run, directory.resolve("out").toUri());
    return new ResultPublisher(
        fileSystems,
        new RunOptions(results.uri(), run, 0, 0, List.of(), false, List.of(), environment, each));
  }
}
