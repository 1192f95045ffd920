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

import io.evenkeel.transfer.export.fetch.ExportCounters.Counter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An export over an earlier copy. */
@Timeout(60)
class ExistingFilesTest {
  @TempDir Path from;
  @TempDir Path to;
  @TempDir Path outside;
  private Path copy;

  @BeforeEach
  void exportOnce() throws IOException {
    write(from, "same", "same");
    write(from, "d/changing", "before");
    write(from, "_SUCCESS", "");
    copy = to.resolve("copy");
    export(from, copy).expect(SUCCEEDED);
  }

  @Test
  void updateSendsOnlyAFileRewrittenAtTheSameLengthAndTime() throws IOException {
    FileTime time = Files.getLastModifiedTime(from.resolve("d/changing"));
    Files.setLastModifiedTime(write(from, "d/changing", "after!"), time);

    ExportRun run = export(from, copy, "--update").expect(SUCCEEDED);

    assertThat(run.count(Counter.BYTES)).isEqualTo(6);
    assertThat(run.count(Counter.SKIPPED)).isEqualTo(1);
    assertThat(contents(copy)).isEqualTo(contents(from));
  }

  @Test
  void nothingToSendNeedsNoJob() throws IOException {
    ExportRun run = export(from, copy, "--update").expect(SUCCEEDED);

    assertThat(run.hadJob()).isFalse();
    assertThat(run.count(Counter.SKIPPED)).isEqualTo(3);
  }

  @Test
  void overwriteSendsEverything() throws IOException {
    write(copy, "same", "edited here");

    assertThat(export(from, copy, "--overwrite").expect(SUCCEEDED).count(Counter.BYTES))
        .isEqualTo(10);

    assertThat(contents(copy)).isEqualTo(contents(from));
  }

  @Test
  void deleteSparesWhatIsExcludedAndWhatIsBesideTheCopy() throws IOException {
    write(copy, "gone/deep/file", "x");
    write(copy, "partly/file", "x");
    write(copy, "partly/mine.keep", "x");
    write(to, "neighbour", "x");
    write(outside, "precious", "x");
    Files.createSymbolicLink(copy.resolve("link"), outside);

    ExportRun run = export(from, copy, "--update", "--delete", "--exclude=*.keep");

    assertThat(run.expect(SUCCEEDED).count(Counter.DELETED)).isEqualTo(5);
    assertThat(names(copy))
        .containsExactly("_SUCCESS", "d", "d/changing", "partly", "partly/mine.keep", "same");
    assertThat(to.resolve("neighbour")).exists();
    assertThat(outside.resolve("precious")).exists();
  }

  @Test
  void afterAFailureNothingIsDeletedAndSuccessIsNotClaimed() throws IOException {
    write(copy, "extra", "x");
    write(from, "d/changing", "second version");

    intercepted(
            (workers, lease, request, answer) -> {
              write(from, "d/changing", "the third version");
              workers.send(lease, request, answer);
            },
            from,
            copy,
            "--update",
            "--delete")
        .expect(FAILED);

    assertThat(names(copy)).containsExactly("d", "d/changing", "extra", "same");
    assertThat(copy.resolve("d/changing")).hasContent("before");
    export(from, copy, "--update", "--delete").expect(SUCCEEDED);
    assertThat(contents(copy)).isEqualTo(contents(from));
  }

  @Test
  void aMarkerIsAwayWhileAnythingBeneathItIsOnItsWay() throws IOException {
    write(from, "d/_SUCCESS", "with content");
    write(from, "d/new", "new");
    AtomicBoolean seen = new AtomicBoolean();

    intercepted(
            (workers, lease, request, answer) -> {
              workers.send(lease, request, answer);
              seen.compareAndSet(false, names(copy).toString().contains("_SUCCESS"));
            },
            from,
            copy,
            "--update")
        .expect(SUCCEEDED);

    assertThat(seen).isFalse();
    assertThat(contents(copy)).isEqualTo(contents(from));
  }

  @Test
  void aDryRunTellsThePlanAndChangesNothing() throws IOException {
    write(from, "d/changing", "another");
    write(from, "e/new", "new");
    write(copy, "extra", "x");
    Map<String, String> before = contents(to);

    ExportRun run = export(from, copy, "--update", "--delete", "--dry-run").expect(SUCCEEDED);

    assertThat(run.plan)
        .containsExactlyInAnyOrder(
            "replace " + copy + "/d/changing",
            "make " + copy + "/e",
            "send " + copy + "/e/new",
            "send " + copy + "/_SUCCESS",
            "delete " + copy + "/extra");
    assertThat(Stream.of(Counter.FILES, Counter.SKIPPED, Counter.DELETED).map(run::count))
        .containsExactly(3L, 1L, 1L);
    assertThat(contents(to)).isEqualTo(before);
  }

  @ParameterizedTest
  @ValueSource(strings = {"--update", "--overwrite"})
  void linksInTheCopyAreReplacedAndNeverFollowed(String option) throws IOException {
    Path precious = write(outside, "changing", "precious");
    Files.delete(copy.resolve("d/changing"));
    Files.delete(copy.resolve("d"));
    Files.createSymbolicLink(copy.resolve("d"), outside);
    Files.delete(copy.resolve("same"));
    Files.createSymbolicLink(copy.resolve("same"), precious);

    export(from, copy).expect(REFUSED);
    export(from, copy, option, "--preserve").expect(SUCCEEDED);

    assertThat(contents(copy)).isEqualTo(contents(from));
    assertThat(names(outside)).containsExactly("changing");
    assertThat(precious).hasContent("precious");
  }

  @Test
  void aDirectoryGivesWayToAFileOnlyWithDelete() throws IOException {
    Files.delete(copy.resolve("same"));
    write(copy, "same/mine", "mine");

    assertThat(export(from, copy, "--update").expect(FAILED).messages()).contains("only --delete");
    assertThat(copy.resolve("same/mine")).exists();
    export(from, copy, "--update", "--delete").expect(SUCCEEDED);

    assertThat(contents(copy)).isEqualTo(contents(from));
  }
}
