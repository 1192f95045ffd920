package io.evenkeel.client.commandline;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.matrix.testing.Npy;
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
