package io.evenkeel.formats.libsvm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.evenkeel.common.BadInputException;
import io.evenkeel.formats.spi.ReadMatrix;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LibsvmFormatTest {
  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "+1 1:2 3:4\n-1\n+1 2:-5\n",
        "0 0:2 2:4\n0 \n1 1:-5",
        "# a comment\r\n1 qid:7 3:4 1:2 # doc a\r\n\r\n0 qid:7\r\n1\tqid:8\t2:-.5e1\r\n",
        "1,2 1:2 3:4\n3\n 2:-5\n",
        "cat 1:1 1:1 3:4\ndog\ncat 2:-5 3:0\n"
      })
  void readsEachWritersLines(String text) throws IOException {
    assertThat(read(text).rows()).isEqualTo(new double[][] {{2, 0, 4}, {0, 0, 0}, {0, -5, 0}});
  }

  @Test
  void countsFromOneOnlyAsAGuessThatItReports() throws IOException {
    ReadMatrix guessed = read("0\n1 1:2\n");
    ReadMatrix declared = read("# Column indices are zero-based\n1 1:2\n");
    ReadMatrix late = read("1 1:2\n".repeat(300) + "1 0:3\n");

    assertThat(guessed.rows()).isEqualTo(new double[][] {{0}, {2}});
    assertThat(guessed.warnings).singleElement().asString().contains("count from 1");
    assertThat(declared.rows()).isEqualTo(new double[][] {{0, 2}});
    assertThat(declared.warnings).isEmpty();
    assertThat(late.rows()[0]).containsExactly(0, 2);
  }

  @Test
  void keepsLabelsAsIdsIfAsked() throws IOException {
    assertThat(new ReadMatrix(write("+1 1:2\n 1:1\n07 2:3\n"), ReadMatrix.naming("", "label")).ids)
        .containsExactly("+1", "", "07");
  }

  @Test
  void leavesATableWithTimesOfDayAlone() throws IOException {
    assertThat(new ReadMatrix(write("5 12:30\n6 13:45\n"), ReadMatrix.naming("", "2")).ids)
        .containsExactly("12:30", "13:45");
  }

  @ParameterizedTest
  @CsvSource({
    "1 2:x, column 2: '2:x'",
    "1 2:1 3, column 3: '3'",
    "1 -2:1, column 2",
    "1 2:, column 2",
    "1 99999999999999999999:1, column 2",
    "1:0.5 2:1, column 1"
  })
  void refusesAFaultByItsPlace(String line, String place) {
    assertThatThrownBy(() -> read("0 1:1 2:2\n" + line))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("line 2, " + place)
        .hasMessageNotContaining("--id-column");
  }

  @Test
  void roundTripsAndSurvivesDamage() throws IOException {
    Random random = new Random(1);
    for (int trial = 0; trial < 40; trial++) {
      double[][] rows = new double[1 + random.nextInt(9)][1 + random.nextInt(9)];
      StringBuilder text = new StringBuilder();
      for (double[] row : rows) {
        text.append(random.nextInt(3));
        for (int i = 0; i < row.length; i++) {
          if (i == row.length - 1 || random.nextBoolean()) {
            row[i] = Math.scalb(random.nextGaussian(), random.nextInt(200) - 100);
            text.append(' ').append(i + 1).append(':').append(row[i]);
          }
        }
        text.append('\n');
      }
      assertThat(read(text.toString()).rows()).isEqualTo(rows);

      text.setCharAt(random.nextInt(text.length()), (char) random.nextInt(128));
      Throwable refusal =
          catchThrowable(() -> read(text.substring(0, 1 + random.nextInt(text.length()))));
      assertThat(refusal == null || refusal instanceof BadInputException)
          .as("%s", refusal)
          .isTrue();
    }
  }

  private ReadMatrix read(String text) throws IOException {
    return new ReadMatrix(write(text));
  }

  private Path write(String text) throws IOException {
    return Files.writeString(directory.resolve("part-00000"), text);
  }
}
