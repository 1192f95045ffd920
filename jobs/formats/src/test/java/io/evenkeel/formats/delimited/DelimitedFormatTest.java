package io.evenkeel.formats.delimited;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.evenkeel.common.BadInputException;
import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.formats.spi.SplitReading;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** CSV and TSV as people save them, read with no options. */
class DelimitedFormatTest {
  private static final String ROWS = "1.5,-2,30\n4,0.25,-6e3\n";

  private final SplitReading reading = new SplitReading();

  @TempDir Path directory;

  static Stream<Arguments> forms() {
    return Stream.of(
        arguments(ROWS, ""),
        arguments("\ufeff1.5,-2,30\r\n4,.25,-6000.", ""),
        arguments("1.5,-2,30\r4,0.25,-6e3\r", ""),
        arguments("\n1.5, -2 ,\t30\n  \n\r\n+4, 0.25, \u22126e3\n\n", ""),
        arguments("a,b,c\n" + ROWS, "Skipping the header of"),
        arguments(
            "\"a\n(m)\",\"b, \"\"c\"\"\",inf\n\"1.5\",\"-2\",\" 30 \"\n4,0.25,-6e3",
            "lines 1 to 2"),
        arguments("Sales; by month\n\na,b,c\n" + ROWS, "lines 1 to 3"),
        arguments("Title,,\n,,\nRows,2,\nBy,me,\n,,Group\na,b,c\n,m,kg\n" + ROWS, "lines 1 to 7"),
        arguments("# a b c\n1.5e+00 -2  30\n  4 0.25 -6e3 \n", "line 1"),
        arguments("a\tb\tc\n1.5\t-2\t30\n4\t0.25\t-6e3\n", ""),
        arguments("a;b;c\n1,5;-2;30\n4;0,25;-6,000e3\n", ""),
        arguments("1,5\t-2\t30\n4\t0,25\t-6e3\n", ""),
        arguments("\"1,5\",-2,30\n4,\"0,25\",-6e3\n", ""),
        arguments("sep=;\n1.5;-2;30\n4;0.25;-6e3\n", ""),
        arguments(",a,b,c\n0,1.5,-2,30\n1,4,0.25,-6e3\n", "an index"),
        arguments(",0,1,2\n7,1.5,-2,30\n9,4,0.25,-6e3\n", "an index"),
        arguments(",2019,2020,2021\nx,1.5,-2,30\ny,4,0.25,-6e3\n", "an index"),
        arguments(",Unnamed: 0,a,b,c\n0,5,1.5,-2,30\n1,6,4,0.25,-6e3\n", "an index"),
        arguments("\"a\" \"b\" \"c\"\n\"1\" 1.5 -2 30\n\"2\" 4 0.25 -6e3\n", "an index"),
        arguments("0,1,2\n1.5,-2.0,30.0\n4.0,0.25,-6000.0\n", "--no-header"),
        arguments("a,ID,c\n" + ROWS, "add --id-column ID"),
        arguments("a,b,c\n1.5,-2,30\na,b,c\n4,0.25,-6e3\n", ""));
  }

  @ParameterizedTest
  @MethodSource("forms")
  void readsEveryFormAsTheSameMatrix(String text, String notice) throws IOException {
    assertThat(read(text)).isEqualTo(Shape.of(2, 3));
    assertThat(reading.values).containsExactly(1.5, -2.0, 30.0, 4.0, 0.25, -6e3);
    assertThat(reading.notices).contains(notice);
  }

  static Stream<Arguments> faults() {
    return Stream.of(
        arguments("1,2,3\n4,5\n6,7,8\n", "line 2, column 3: this row has 2 cells"),
        arguments("1,2\n\n4,5,6\n", "line 3, column 3: this row has 3 cells"),
        arguments("1 2\n3 \n4 5\n", "line 2, column 2: this row has 1 cell,"),
        arguments("a,b\n1,2,3\n4,5,6\n", "line 2, column 3"),
        arguments("a,b,c\n1,2,\n4,5,\n", "line 2, column 3: the cell is empty"),
        arguments("1,2,\n3,4,5\n", "line 1, column 3: the cell is empty"),
        arguments(",2,3\n4,5,6\n", "line 1, column 1: the cell is empty"),
        arguments("x\n1.5\n\"\"\n2\n", "line 3, column 1: the cell is empty"),
        arguments("1,two,3\n4,5,6\n", "line 1, column 2: 'two' is not a number"),
        arguments("one,2,3\n4,5,6\n", "line 1, column 1: 'one' is not a number"),
        arguments("x\n#N/A\n1\n", "line 2, column 1: '#N/A' is not a number"),
        arguments("a,b\nNA,NA\n1,2\n", "line 2, column 1: 'NA' is not a number. If values"),
        arguments("a,b\nyes,no\nno,yes\n", "line 2, column 1: 'yes'"),
        arguments("name,x\nann,1\n", "add --id-column name"),
        arguments("1,2\n3,(1+2j)\n", "line 2, column 2: '(1+2j)' is a complex number"),
        arguments("1,2\n3,\"4\n", "line 2, column 2: a quote is not closed"),
        arguments("1,2\n3,\"4\"5\n", "line 2, column 2"),
        arguments("1;2,5\n1.234,5;3\n", "line 2, column 1: '1.234,5' has a thousands separator"),
        arguments("1;2,5\n1.234;3\n", "line 2, column 1: '1.234' has a point"),
        arguments("1\t2\n1,234\t3\n", "line 2, column 1: '1,234' may have a decimal comma"),
        arguments("0,1\n0.5,1.5\n", "Add --no-header or --header"),
        arguments(" \n\n", "is empty"),
        arguments("\0\1\2", "neither text nor"));
  }

  @ParameterizedTest
  @MethodSource("faults")
  void refusesAFaultByItsPlace(String text, String message) {
    assertThatThrownBy(() -> read(text))
        .isInstanceOf(BadInputException.class)
        .hasMessageContainingAll("in.csv", message);
  }

  private Shape read(String text) throws IOException {
    return reading.read(Files.writeString(directory.resolve("in.csv"), text));
  }
}
