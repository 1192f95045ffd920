package io.evenkeel.client.commandline;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.fasterxml.jackson.databind.JsonNode;
import io.evenkeel.formats.text.LineReader;
import io.evenkeel.matrix.testing.Npy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** CSV and TSV as people save them. */
class TableTest {
  private static final double[][] MATRIX = {{1.5, -2, 30}, {4, 0.25, -6e3}};
  private static final String ROWS = "1.5,-2,30\n4,0.25,-6e3\n";

  @TempDir Path directory;

  static Stream<Arguments> forms() {
    return Stream.of(
        arguments("a,b,c,\n1.5,-2,30,\n4,0.25,-6e3,\n,,,\n,,,\n", "", "2 rows of empty cells"),
        arguments("a,who,b,c\n1.5,\"x, y\",-2,30\n4,#z,0.25,-6e3\n", "--id-column who", ""),
        arguments("#x,1.5,-2,30\ny,4,0.25,-6e3\n", "--id-column 1", ""),
        arguments("2019,2020,2021\n" + ROWS, "--header", "line 1"),
        arguments("1\n2,3\n" + ROWS, "--skip-rows 2", ""),
        arguments("1,500:-2:30\n4:0,250:-6e3\n", "--delimiter : --decimal ,", ""));
  }

  @ParameterizedTest
  @MethodSource("forms")
  void readsEveryFormAsTheSameMatrix(String text, String options, String notice)
      throws IOException {
    assertThat(convert(text, options).succeeds().stderr()).contains(notice);
    Npy.assertHolds(output(), "<f8", MATRIX);
  }

  static Stream<Arguments> faults() {
    return Stream.of(
        arguments("a,b\n1,2\n", "--no-header", "line 1, column 1: 'a'"),
        arguments("a,b\n1,2\n", "--id-column c", "no column 'c'"),
        arguments("a,b\n,2\n", "--id-column a", "line 2, column 1: the row's id is empty"),
        arguments("a,b\n" + "x".repeat(1025) + ",2\n", "--id-column a", "limit of 1,024 bytes"));
  }

  @ParameterizedTest
  @MethodSource("faults")
  void refusesAFaultByItsPlace(String text, String options, String message) throws IOException {
    convert(text, options).isRefused(output(), "in.csv", message);
  }

  @Test
  void keepsAFirstRowOfCountingNumbersAmongIntegersAndWarns() throws IOException {
    assertThat(convert("0,1,2\n3,4,5\n", "").succeeds().stderr()).contains("add --header");
    Npy.assertHolds(output(), "<f8", new double[][] {{0, 1, 2}, {3, 4, 5}});
  }

  @Test
  void listsGuessesAndWarningsInJsonAndKeepsWarningsWhenQuiet() throws IOException {
    Cli run = convert("id,x\n1,2\n,\n3,4\n", "--json --quiet").succeeds();
    assertThat(run.json().get("warnings"))
        .map(JsonNode::asText)
        .satisfiesExactlyInAnyOrder(
            guess -> assertThat(guess).contains("Skipping the header"),
            ofClient -> assertThat(ofClient).contains("--id-column"),
            ofJob -> assertThat(ofJob).contains("1 row of empty cells"));
    assertThat(run.stderr()).contains("--id-column", "empty cells").doesNotContain("header");
    assertThat(convert("x,y\n1,z\n", "--json --overwrite").json().get("warnings"))
        .noneMatch(warning -> warning.asText().contains("not a number"));
  }

  @Test
  void readsAHeaderAloneAsNoRows() throws IOException {
    assertThat(convert("a,b,c\n", "").succeeds().stderr()).contains("no rows");
    assertThat(Npy.read(output(), "<f8", "(0, 3)")).isEmpty();
  }

  @Test
  void readsExcelsUnicodeTextThroughGzipWhateverItsName() throws IOException {
    byte[] text = ("\ufeffa,b,c\r\n" + ROWS).replace(',', '\t').getBytes(UTF_16LE);
    Cli.convert(Files.write(directory.resolve("in"), Cli.gzip(text)), output()).succeeds();
    Npy.assertHolds(output(), "<f8", MATRIX);
  }

  @Test
  void readsPartsInNameOrderWithOrWithoutTheirHeaders() throws IOException {
    Path parts = Files.createDirectory(directory.resolve("parts"));
    Files.writeString(parts.resolve("part-00004"), "5.0,5.0,5.0");
    Files.write(
        parts.resolve("part-00003.gz"),
        Cli.gzip("0,1,2\n3.0,3.0,3.0\n4.0,4.0,4.0".getBytes(UTF_8)));
    Files.writeString(parts.resolve("part-00002"), "0,1,2\n1.0,1.0,1.0\n2.0,2.0,2.0\n");
    Files.writeString(parts.resolve("part-00001"), "0,1,2\n");
    Files.writeString(parts.resolve("part-00000"), "");
    Files.writeString(parts.resolve("_SUCCESS"), "{}");
    Files.writeString(parts.resolve(".part-00002.crc"), "crc");
    Cli.convert(parts, output()).succeeds();
    Npy.assertHolds(output(), "<f8", Npy.matrix(5, 3, (i, j) -> i + 1));

    Files.delete(output());
    Files.writeString(parts.resolve("part-00005"), "6,6,6\n".repeat(500) + "7,7,x\n");
    Cli.convert(parts, output()).isRefused(output(), "part-00005, line 501, column 3");
    Files.move(parts.resolve("_SUCCESS"), parts.resolve("_temporary"));
    Cli.convert(parts, output()).isRefused(output(), "has not finished");
  }

  @Test
  void refusesACutOffGzipAndALineWithNoEnd() throws IOException {
    byte[] whole = Cli.gzip(ROWS.repeat(20_000).getBytes(UTF_8));
    Path file = directory.resolve("in.csv.gz");
    Files.write(file, Arrays.copyOf(whole, whole.length / 2));
    Cli.convert(file, output()).isRefused(output(), "in.csv.gz, line ", "cut off");
    Files.write(file, whole);
    Files.write(file, Arrays.copyOf(whole, 5), StandardOpenOption.APPEND);
    Cli.convert(file, output()).isRefused(output(), "damaged");
    convert("1\n".repeat(1000) + "1".repeat(LineReader.MAX_BYTES + 1), "")
        .isRefused(output(), "line 1001: ", "limit of 16.0 MiB");
  }

  private Cli convert(String text, String options) throws IOException {
    Path input = Files.writeString(directory.resolve("in.csv"), text);
    return Cli.convert(
        Stream.concat(
                Stream.of(input, output()),
                Pattern.compile(" ").splitAsStream(options).filter(word -> !word.isEmpty()))
            .toArray());
  }

  private Path output() {
    return directory.resolve("out.npy");
  }
}
