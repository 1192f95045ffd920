package io.evenkeel.transfer.export;

import static io.evenkeel.transfer.export.ExportRun.Outcome.FAILED;
import static io.evenkeel.transfer.export.ExportRun.Outcome.REFUSED;
import static io.evenkeel.transfer.export.ExportRun.Outcome.SUCCEEDED;
import static io.evenkeel.transfer.export.ExportRun.export;
import static io.evenkeel.transfer.export.ExportRun.intercepted;
import static io.evenkeel.transfer.export.Trees.contents;
import static io.evenkeel.transfer.export.Trees.names;
import static io.evenkeel.transfer.export.Trees.write;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.hadoop.fs.FileUtil;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The guards that keep {@code --delete} from destroying a backup. */
@Timeout(60)
class DeleteTest {
  @TempDir Path from;
  @TempDir Path to;
  private Path source;
  private Path copy;

  @BeforeEach
  void makeACopyThatItsSourceHasLeftBehind() throws IOException {
    source = Files.createDirectory(from.resolve("sales"));
    copy = to.resolve("sales");
    write(copy, "old", "old");
    write(copy, "day=1/part-0", "old");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "_temporary/0/part-0",
        "day=1/hour=2/_temporary/0/part-0",
        ".spark-staging-7f3a/part-0",
        ".hive-staging_hive_2025-01-01_1/-ext-10000/000000_0",
        "day=1/_tmp.000000_0",
        "__magic_job-1/part-0",
        ".distcp.tmp.attempt_1",
        "day=1/part-0._COPYING_"
      })
  void aSourceThatIsBeingWrittenDeletesNothing(String name) throws IOException {
    write(source, name, "half");

    for (String filter : new String[] {"--skip-hidden", "--exclude=*_*", "--max-delete=0"}) {
      ExportRun run = export(source, to, "--update", "--delete", filter);

      assertThat(run.expect(FAILED).messages())
          .contains("is still being written", "Nothing was deleted");
      assertThat(names(copy)).contains("old", "day=1/part-0");
    }
  }

  @Test
  void aGlobThatMatchesATemporaryDirectoryDeletesNothing() throws IOException {
    write(source, "_temporary/0/part-0", "half");
    Files.createDirectory(source.resolve("day=1"));

    export(source + "/*", copy, "--update", "--delete", "--skip-hidden").expect(FAILED);

    assertThat(names(copy)).contains("day=1/part-0");
  }

  @Test
  void withoutDeleteASourceThatIsBeingWrittenIsAWarning() throws IOException {
    write(source, "_temporary/0/part-0", "half");

    assertThat(export(source, to, "--update", "--skip-hidden").expect(SUCCEEDED).messages())
        .contains(source + " is still being written");
  }

  @Test
  void aJobThatStartsDuringTheExportDeletesNothing() throws IOException {
    write(source, "new", "new");

    intercepted(
            (workers, lease, request, answer) -> {
              write(source, "_temporary/0/part-0", "half");
              workers.send(lease, request, answer);
            },
            source,
            to,
            "--update",
            "--delete",
            "--skip-hidden")
        .expect(FAILED);

    assertThat(names(copy)).contains("old", "day=1/part-0");
  }

  @Test
  void aSourceThatVanishesDeletesNothing() throws IOException {
    write(source, "new", "new");

    intercepted(
            (workers, lease, request, answer) -> {
              workers.send(lease, request, answer);
              FileUtil.fullyDelete(source.toFile());
            },
            source,
            to,
            "--update",
            "--delete")
        .expect(FAILED);
    export(source, to, "--update", "--delete").expect(REFUSED);

    assertThat(names(copy)).contains("old", "day=1/part-0");
  }

  @ParameterizedTest
  @ValueSource(strings = {ForeignFileSystem.UNLISTABLE, ForeignFileSystem.REPLACED})
  void aListingThatFailsInPartDeletesNothing(String directory) throws IOException {
    write(source, directory + "/file", "new");
    write(copy, directory + "/file", "old");

    export(ForeignFileSystem.SETTING, "foreign://" + source, to, "--update", "--delete")
        .expect(FAILED);

    assertThat(names(copy)).contains("old", "day=1/part-0", directory + "/file");
  }

  @Test
  void aDirectoryGivesWayToAFileOnlyWhenAllElseHasSucceeded() throws IOException {
    write(source, "day=1", "a file");
    write(source, "_temporary/0/part-0", "half");

    export(source, to, "--update", "--delete", "--skip-hidden").expect(FAILED);
    assertThat(names(copy)).contains("day=1/part-0");

    FileUtil.fullyDelete(source.resolve("_temporary").toFile());
    export(source, to, "--update", "--delete", "--max-delete=1").expect(REFUSED);
    export(source, to, "--update", "--delete", "--max-delete=2").expect(SUCCEEDED);
    assertThat(contents(to.resolve("sales"))).isEqualTo(contents(source));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void emptyingACopyWarns(boolean markerAndDirectoryRemain) throws IOException {
    if (markerAndDirectoryRemain) {
      write(source, "day=1/_SUCCESS", "");
    }

    assertThat(export(source, to, "--update", "--delete").expect(SUCCEEDED).messages())
        .contains("--delete empties " + copy);

    assertThat(contents(copy)).isEqualTo(contents(source));
    assertThat(export(source, to, "--update", "--delete").expect(SUCCEEDED).messages()).isEmpty();
  }

  @Test
  void maxDeleteRefusesBeforeAnyChange() throws IOException {
    write(source, "a/new", "new");
    write(source, "_SUCCESS", "");
    write(copy, "_SUCCESS", "");
    Map<String, String> before = contents(to);

    ExportRun real = export(source, to, "--update", "--delete", "--max-delete=2").expect(REFUSED);
    ExportRun dry = export(source, to, "--update", "--delete", "--max-delete=2", "--dry-run");

    assertThat(real.messages()).contains("would remove 3 paths", "--max-delete allows 2");
    assertThat(dry.expect(REFUSED).messages()).contains("would remove 3 paths");
    assertThat(dry.plan).contains("delete " + copy + "/day=1/part-0");
    assertThat(contents(to)).isEqualTo(before);
    assertThat(export(source, to, "--update", "--delete", "--max-delete=3").messages()).isEmpty();
    assertThat(contents(copy)).isEqualTo(contents(source));
  }
}
