package io.evenkeel.matrix.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.evenkeel.common.files.OutputSpec;
import io.evenkeel.common.job.AcceptedResult;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.TaskResult;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.spi.Encoder;
import io.evenkeel.formats.spi.OutputFormat;
import io.evenkeel.matrix.convert.ConvertRequest;
import io.evenkeel.matrix.testing.Driver;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PartsOutputTest {
  private static final String TABLE = "1.0,2.0,3.0\n4.0,5.0,6.0\n";

  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource({"out.csv, part-00000.csv", "out.tsv.gz, part-00000.tsv.gz"})
  void writesWholeRowsThatReadBack(String name, String part) throws IOException {
    Path parts = directory.resolve(name);
    Path back = directory.resolve("back.csv");

    convert(Files.writeString(directory.resolve("in.csv"), TABLE), parts, true);
    convert(parts, parts, true);
    convert(parts, back, false);

    assertThat(parts.toFile().list()).containsOnly(part, "_SUCCESS");
    assertThat(back).hasContent(TABLE);
    assertThat(directory.toFile().list()).containsOnly("in.csv", name, "back.csv");
    assertThat(format(name).has(Encoder.Trait.WHOLE_ROWS)).isTrue();
  }

  @Test
  void groupsAttemptsIntoFilesAndLeavesNoneEmpty() {
    assertThat(runsOf(0, 12, 0, 4, 6, 1, 0)).isEqualTo(List.of(3, 2, 2));
    assertThat(runsOf()).containsExactly(0);
  }

  @ParameterizedTest
  @ValueSource(strings = {"out.npy", "out.mtx", "out.orc"})
  void refusesAFormatThatIsNoTable(String name) {
    assertThatThrownBy(() -> format(name)).hasMessageContainingAll("--parts", ".csv");
  }

  @Test
  void refusesAnExistingDirectoryBeforeTheJob() throws IOException {
    Files.writeString(directory.resolve("notes.txt"), "mine");

    assertThatThrownBy(() -> new OutputSpec(directory.toUri(), false, true).check(Driver.FILES))
        .hasMessageContaining("already exists");
    assertThatThrownBy(() -> new OutputSpec(directory.toUri(), true, true).check(Driver.FILES))
        .hasMessageContaining("holds notes.txt");
  }

  private static List<Integer> runsOf(long... lengths) {
    List<AcceptedResult> results =
        LongStream.of(lengths)
            .mapToObj(
                bytes ->
                    new AcceptedResult("write", new Range(0, 1), "a", new TaskResult(0, bytes)))
            .toList();
    return FooterOperator.runs(results, 10).stream().map(List::size).toList();
  }

  private OutputFormat format(String name) {
    return OutputFormat.of(
        new OutputSpec(directory.resolve(name).toUri(), false, true), ElementType.FLOAT64);
  }

  private void convert(Path in, Path out, boolean parts) throws IOException {
    try (Driver driver = new Driver(Driver.fallbackKernel(), Driver.SMALL, directory)) {
      driver
          .inPiecesOf(1)
          .run(
              new ConvertRequest(
                  Driver.source(in), ElementType.FLOAT64, new OutputSpec(out.toUri(), true, parts)),
              2);
    }
  }
}
