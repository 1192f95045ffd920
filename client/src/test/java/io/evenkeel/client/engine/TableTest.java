package io.evenkeel.client.engine;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.evenkeel.formats.text.Lines;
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
        arguments(ROWS, "", ""),
        arguments("\ufeff1.5,-2,30\r\n4,.25,-6000.", "", ""),
        arguments("1.5,-2,30\r4,0.25,-6e3\r", "", ""),
        arguments("\n1.5, -2 ,\t30\n  \n\r\n+4, 0.25, \u22126e3\n\n", "", ""),
        arguments("a,b,c\n" + ROWS, "", "Skipping the header of"),
        arguments(
            "\"a\n(m)\",\"b, \"\"c\"\"\",inf\n\"1.5\",\"-2\",\" 30 \"\n4,0.25,-6e3",
            "",
            "lines 1 to 2"),
        arguments("Sales; by month\n\na,b,c\n" + ROWS, "", "lines 1 to 3"),
        arguments(
            "Title,,\n,,\nRows,2,\nBy,me,\n,,Group\na,b,c\n,m,kg\n" + ROWS, "", "lines 1 to 7"),
        arguments("# a b c\n1.5e+00 -2  30\n  4 0.25 -6e3 \n", "", "line 1"),
        arguments("a\tb\tc\n1.5\t-2\t30\n4\t0.25\t-6e3\n", "", ""),
        arguments("a;b;c\n1,5;-2;30\n4;0,25;-6,000e3\n", "", ""),
        arguments("1,5\t-2\t30\n4\t0,25\t-6e3\n", "", ""),
        arguments("\"1,5\",-2,30\n4,\"0,25\",-6e3\n", "", ""),
        arguments("sep=;\n1.5;-2;30\n4;0.25;-6e3\n", "", ""),
        arguments("a,b,c,\n1.5,-2,30,\n4,0.25,-6e3,\n,,,\n,,,\n", "", "2 rows of empty cells"),
        arguments(",a,b,c\n0,1.5,-2,30\n1,4,0.25,-6e3\n", "", "an index"),
        arguments(",0,1,2\n7,1.5,-2,30\n9,4,0.25,-6e3\n", "", "an index"),
        arguments(",2019,2020,2021\nx,1.5,-2,30\ny,4,0.25,-6e3\n", "", "an index"),
        arguments(",Unnamed: 0,a,b,c\n0,5,1.5,-2,30\n1,6,4,0.25,-6e3\n", "", "an index"),
        arguments("\"a\" \"b\" \"c\"\n\"1\" 1.5 -2 30\n\"2\" 4 0.25 -6e3\n", "", "an index"),
        arguments("0,1,2\n1.5,-2.0,30.0\n4.0,0.25,-6000.0\n", "", "--no-header"),
        arguments("a,ID,c\n" + ROWS, "", "add --id-column 2"),
        arguments("a,b,c\n1.5,-2,30\na,b,c\n4,0.25,-6e3\n", "", ""),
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
        arguments("1,2,3\n4,5\n6,7,8\n", "", "line 2, column 3: this row has 2 cells"),
        arguments("1,2\n\n4,5,6\n", "", "line 3, column 3: this row has 3 cells"),
        arguments("1 2\n3 \n4 5\n", "", "line 2, column 2: this row has 1 cell,"),
        arguments("a,b\n1,2,3\n4,5,6\n", "", "line 2, column 3"),
        arguments("a,b,c\n1,2,\n4,5,\n", "", "line 2, column 3: the cell is empty"),
        arguments("1,2,\n3,4,5\n", "", "line 1, column 3: the cell is empty"),
        arguments(",2,3\n4,5,6\n", "", "line 1, column 1: the cell is empty"),
        arguments("x\n1.5\n\"\"\n2\n", "", "line 3, column 1: the cell is empty"),
        arguments("1,two,3\n4,5,6\n", "", "line 1, column 2: 'two' is not a number"),
        arguments("one,2,3\n4,5,6\n", "", "line 1, column 1: 'one' is not a number"),
        arguments("x\n#N/A\n1\n", "", "line 2, column 1: '#N/A' is not a number"),
        arguments("a,b\nNA,NA\n1,2\n", "", "line 2, column 1: 'NA' is not a number. Write nan"),
        arguments("a,b\nTrue,False\nFalse,True\n", "", "line 2, column 1: 'True'"),
        arguments("name,x\nann,1\n", "", "add --id-column 1"),
        arguments("1,2\n3,(1+2j)\n", "", "line 2, column 2: '(1+2j)' is a complex number"),
        arguments("1,2\n3,\"4\n", "", "line 2, column 2: a quote is not closed"),
        arguments("1,2\n3,\"4\"5\n", "", "line 2, column 2"),
        arguments(
            "1;2,5\n1.234,5;3\n", "", "line 2, column 1: '1.234,5' has a thousands separator"),
        arguments("1;2,5\n1.234;3\n", "", "line 2, column 1: '1.234' has a point"),
        arguments("1\t2\n1,234\t3\n", "", "line 2, column 1: '1,234' may have a decimal comma"),
        arguments("0,1\n0.5,1.5\n", "", "Add --no-header or --header"),
        arguments("a,b\n1,2\n", "--no-header", "line 1, column 1: 'a'"),
        arguments("a,b\n1,2\n", "--id-column c", "no column 'c'"),
        arguments("a,b\n,2\n", "--id-column a", "line 2, column 1: the row's id is empty"),
        arguments("a,b\n" + "x".repeat(1025) + ",2\n", "--id-column a", "limit of 1,024 bytes"),
        arguments(" \n\n", "", "is empty"),
        arguments("PAR1\0\0", "", "is a Parquet file"),
        arguments("\1\2\3", "", "neither text nor"));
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
    convert("1\n".repeat(1000) + "1".repeat(Lines.MOST_BYTES + 1), "")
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
