package io.evenkeel.client.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Matrix Market files, in and out. In these texts a slash ends a line. */
class MarketTest {
  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          coordinate real general/% note//2 2 4/2 2 12./1 1 .45/  1  2  -.05/2 1 1.5D-02/ | 0.45,-0.05/0.015,12.0/
          Coordinate Integer GENERAL/2 2 4/1 2 3/2 1 1/1 2 4/% late/1 2 -2               | 0.0,5.0/1.0,0.0/
          coordinate pattern symmetric/2 2 2/2 1/2 2/                                    | 0.0,1.0/1.0,1.0/
          coordinate real hermitian/2 2 1/1 2 3/                                         | 0.0,3.0/3.0,0.0/
          coordinate real skew-symmetric/2 2 1/2 1 inf/                                  | 0.0,-inf/inf,0.0/
          coordinate real general/1 2 0/                                                 | 0.0,0.0/
          array integer general/2 3/1/2/3/4/5/6/                                         | 1.0,3.0,5.0/2.0,4.0,6.0/
          array real symmetric/3 3/1/2/3/4/5/6/                                          | 1.0,2.0,3.0/2.0,4.0,5.0/3.0,5.0,6.0/
          array real skew-symmetric/3 3/1/2/3/                                           | 0.0,-1.0,-2.0/1.0,0.0,-3.0/2.0,3.0,0.0/
          array real skew-symmetric/1 1/                                                 | 0.0/
          """)
  void readsEveryKindAndWritesItBack(String text, String table) throws IOException {
    Path copy = directory.resolve("copy.mtx.gz");
    Cli.convert(market(text), output()).succeeds();
    assertThat(Files.readString(output())).isEqualTo(table.replace('/', '\n'));
    Cli.convert(market(text), copy).succeeds();
    Cli.convert(copy, output(), "--overwrite").succeeds();
    assertThat(Files.readString(output())).isEqualTo(table.replace('/', '\n'));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          coordinate real general/2 2 3/1 1 1/2 2 2/       | declares 3 entries, but holds 2
          coordinate real general/2 2 1/1 1 1/2 2 2/       | declares 1 entry, but holds 2
          array real general/2 2/1/2/3/                    | declares 4 entries, but holds 3
          coordinate real general/2 2 1/1 1 1,5/           | line 3, column 3: '1,5' is not a number
          coordinate real general/2 2 1/0 1 1/             | line 3, column 1: '0' is not a row from 1 to 2
          coordinate real general/2 2 1/1 3 1/             | line 3, column 2: '3' is not a column
          coordinate real general/2 2 1/1 1.5 1/           | line 3, column 2
          coordinate real general/2 2 1/1 1/               | line 3, column 3: the entry has no value
          coordinate real general/2 2 1/1 1 1 1/           | line 3, column 4
          coordinate real skew-symmetric/2 2 1/1 1 1/      | line 3, column 3: the diagonal
          coordinate complex general/1 1 1/1 1 1 0/        | line 1, column 4: the matrix is complex
          coordinate real symmetric/2 3 0/                 | must be square
          coordinate real/2 2 0/                           | line 1, column 5
          coordinate real general/2 2/                     | line 2: '2 2' should be the numbers of
          coordinate real general/% only a note/           | ends before its size line
          coordinate real general/3000000000 2 0/          | past the limits
          array real general/3000000000 3000000000/        | limit of 64.0 TiB
          """)
  void refusesAFaultByItsPlace(String text, String message) throws IOException {
    Cli.convert(market(text), output()).isRefused(output(), "in.mtx", message);
  }

  @Test
  void refusesACutOffGzipWithBothCounts() throws IOException {
    StringBuilder text = new StringBuilder("coordinate real general/999 999 999/");
    IntStream.rangeClosed(1, 999).forEach(i -> text.append(i + " " + i + " 1/"));
    byte[] whole = Cli.gzip(Files.readAllBytes(market(text.toString())));
    Path cut = Files.write(directory.resolve("in.mtx.gz"), Arrays.copyOf(whole, whole.length / 2));
    Cli run = Cli.convert(cut, output());
    run.isRefused(output(), "cut off");
    assertThat(run.stderr()).containsPattern("declares 999 entries, and \\d{3} were read");
  }

  @Test
  void refusesAFileWithNoBanner() throws IOException {
    Path file = Files.writeString(directory.resolve("in.mtx"), "2 2 1\n1 1 1\n");
    Cli.convert(file, output()).isRefused(output(), "must begin with a banner");
  }

  @Test
  void keepsAVastMatrixSparseAndWillNotExpandIt() throws IOException {
    String text = "coordinate real general/5000000 2000000000 2/1 2000000000 0.5/5000000 1 -1.0/";
    Path copy = directory.resolve("copy.mtx");
    Cli.convert(market(text), copy).succeeds();
    assertThat(copy).hasSameBinaryContentAs(market(text));
    Cli.convert(market(text), output()).isRefused(output(), "too large");
  }

  /** More entries than one sorted run holds, with one row far longer than the others. */
  @Test
  void sortsShuffledEntriesAndSumsDuplicatesInTheOrderOfTheFile() throws IOException {
    Random random = new Random(1);
    int count = 600_000;
    double[][] expected = new double[3000][700];
    StringBuilder text = new StringBuilder("coordinate real general/3000 700 " + count + "/");
    for (int i = 0; i < count; i++) {
      int row = i % 3 == 0 ? 1500 : random.nextInt(3000);
      int column = random.nextInt(700);
      int tenths = random.nextInt(1, 10);
      expected[row][column] += tenths / 10.0;
      text.append(row + 1).append(' ').append(column + 1).append(" .").append(tenths).append('/');
    }
    Path plain = market(text.toString());
    Path result = directory.resolve("out.npy");
    for (Path input :
        List.of(
            plain, Files.write(directory.resolve("in.gz"), Cli.gzip(Files.readAllBytes(plain))))) {
      Cli.convert(input, result, "--overwrite").succeeds();
      Npy.assertHolds(result, "<f8", expected);
    }
  }

  private Path market(String text) throws IOException {
    return Files.writeString(
        directory.resolve("in.mtx"), "%%MatrixMarket matrix " + text.replace('/', '\n'));
  }

  private Path output() {
    return directory.resolve("out.csv");
  }
}
