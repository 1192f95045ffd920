package io.evenkeel.client.release;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.commons.codec.digest.DigestUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What users stored with release 0.1.0 opens whole. */
class StoredFilesTest {
  private static final int MIB = 1 << 20;

  @TempDir Path root;
  private Fixtures fixtures;

  @BeforeEach
  void findFixtures() {
    fixtures = new Fixtures(root);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void anInterruptedExportFetchesOnlyWhatIsMissing(boolean extendedAttributes) throws IOException {
    Path first = writePattern(root.resolve("source/first.bin"), 7 * MIB);
    Path second = writePattern(root.resolve("source/sub/second.bin"), 6 * MIB);
    Path finished = writePattern(root.resolve("copy/first.bin"), 7 * MIB);
    fixtures.define("FIRST_VERSION", version(first));
    fixtures.define("SECOND_VERSION", version(second));
    String stamp = stamp(finished);
    fixtures.define("FIRST_STAMP", stamp);
    fixtures.copy("export", root);
    markOrigin(extendedAttributes);

    JsonNode summary =
        Evenkeel.run("export", root.resolve("source"), root.resolve("copy"), "--local", "--json")
            .exits(0)
            .json();

    assertThat(summary.get("skipped").asLong()).as("%s", summary).isEqualTo(1);
    assertThat(summary.get("resumedBytes").asLong()).isEqualTo(2 * MIB);
    assertThat(summary.get("bytes").asLong()).isEqualTo(4 * MIB);
    assertThat(stamp(finished)).isEqualTo(stamp);
    assertThat(Files.mismatch(root.resolve("copy/sub/second.bin"), second)).isEqualTo(-1);
    assertThat(root.resolve(".copy.evenkeel")).doesNotExist();
  }

  @Test
  void runSkipsWhatSucceededAndKeepsItsOutput() throws IOException {
    fixtures.copy("run", root);
    Path where = Files.writeString(root.resolve("where"), root.toString());
    Files.createFile(root.resolve("ready"));
    Path results = root.resolve("results");
    List<String> before = Files.readAllLines(results.resolve("index.tsv"));

    JsonNode summary =
        Evenkeel.run(
                "run",
                root.resolve("tasks.txt"),
                "--file",
                where,
                "--results",
                results,
                "--local",
                "--json")
            .exits(0)
            .json();

    assertThat(summary.get("commandsSkipped").asInt()).isEqualTo(2);
    assertThat(root.resolve("ran")).hasContent("second");
    List<String> after = Files.readAllLines(results.resolve("index.tsv"));
    assertThat(after).hasSize(4).contains(before.get(0), before.get(1), before.get(3));
    assertThat(after.get(2)).startsWith("2\t259cc42376b233f7-1\tsucceeded\t0\t");
    assertThat(results.resolve("39342965ee6f8c05-1/stdout")).hasContent("first");
    assertThat(results.resolve("259cc42376b233f7-1/stdout")).hasContent("second");
    assertThat(results.resolve("47be8b8569dae25f-1/stderr")).hasContent("third");
  }

  @Test
  void anUncollectedOutcomeGivesTheSummaryAndTheReportThatItsOwnReleaseGave() throws IOException {
    try (var application =
        new RecordedApplication(fixtures, root, RecordedApplication.UNCOLLECTED)) {
      Path report = root.resolve("report.html");

      Evenkeel wait = application.run("wait", RecordedApplication.UNCOLLECTED, "--report", report);

      JsonAssertions.assertHasValues(wait.exits(0).json(), fixtures.json("uncollected-wait.json"));
      ObjectNode recorded = dataOf(fixtures.text("report.html.gz"));
      ObjectNode written = dataOf(Files.readString(report));
      assertThat(written.get("written").isTextual()).isTrue();
      JsonAssertions.assertHasValues(written, recorded.without("written"));
      assertThat(application.staging()).doesNotExist();
    }
  }

  private static ObjectNode dataOf(String report) throws IOException {
    String tag = "<script type=\"application/json\" id=\"report\">";
    int start = report.indexOf(tag) + tag.length();
    return new ObjectMapper()
        .readValue(report.substring(start, report.indexOf("</script>", start)), ObjectNode.class);
  }

  private static Path writePattern(Path file, int length) throws IOException {
    byte[] bytes = new byte[length];
    for (int i = 0; i < length; i++) {
      bytes[i] = (byte) (i % 251);
    }
    Files.createDirectories(file.getParent());
    return Files.write(file, bytes);
  }

  /** How 0.1.0 marks a directory as the copy of a source, with or without extended attributes. */
  private void markOrigin(boolean extendedAttributes) throws IOException {
    String mark = "1 " + DigestUtils.sha256Hex(root.resolve("source").toString()).substring(0, 32);
    if (extendedAttributes) {
      assumeTrue(Files.getFileStore(root).supportsFileAttributeView("user"));
      Files.setAttribute(root.resolve("copy"), "user:evenkeel.origin", mark.getBytes(UTF_8));
    } else {
      Files.writeString(root.resolve(".copy.evenkeel-origin"), mark);
    }
  }

  /** How 0.1.0 tells one version of a local source file from another. */
  private static String version(Path file) throws IOException {
    return Files.size(file)
        + ":"
        + Files.getAttribute(file, "unix:ino")
        + ":"
        + Files.getLastModifiedTime(file).to(TimeUnit.NANOSECONDS);
  }

  /** How 0.1.0 recognises a copy that it has finished. */
  private static String stamp(Path file) throws IOException {
    return Files.getAttribute(file, "unix:ino")
        + " "
        + Files.getLastModifiedTime(file)
        + " "
        + Files.size(file);
  }
}
