package io.evenkeel.client.commandline;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.matrix.testing.Npy;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Products from and to the files that people have, through the command line. */
class MultiplyCommandTest {
  private final Random random = new Random(1);
  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource({
    "csv, tsv.gz, npy, 0",
    "sparse, npy, csv, 1",
    "i1, sparse, mtx, 2",
    "sparse, sparse, mtx.gz, 3",
    "sparse, sparse, npy, 0",
    "mtx, i1, mtx, 1",
    "npy.gz, mtx.gz, tsv, 3",
    "npy, npy, npy.gz, 2"
  })
  void multipliesAnyFormatsIntoAny(String ofA, String ofB, String ofC, int transposed)
      throws IOException {
    double[][] left = Npy.integers(5, 7, random);
    double[][] right = Npy.integers(7, 3, random);
    List<Object> words = new ArrayList<>();
    words.add(store("a", (transposed & 1) == 0 ? left : Npy.transposed(left), ofA));
    words.add(store("b", (transposed & 2) == 0 ? right : Npy.transposed(right), ofB));
    words.add(file("c." + ofC));
    words.add((transposed & 1) == 0 ? "--overwrite" : "--transpose-a");
    words.add((transposed & 2) == 0 ? "--overwrite" : "--transpose-b");
    Cli.multiply(words.toArray()).succeeds();
    assertHolds(file("c." + ofC), Npy.product(left, right));
  }

  @ParameterizedTest
  @ValueSource(strings = {"csv", "i1", "sparse"})
  void multipliesOneFileByItsTranspose(String format) throws IOException {
    double[][] matrix = Npy.integers(40, 6, random);
    Path x = store("x", matrix, format);
    Cli.multiply(x, x, file("c.npy"), "--transpose-a").succeeds();
    assertHolds(file("c.npy"), Npy.product(Npy.transposed(matrix), matrix));
  }

  @Test
  void takesAPackedSymmetricArrayAndAVector() throws IOException {
    Path a = write("a.mtx", "%%MatrixMarket matrix array real symmetric\n2 2\n1\n2\n3\n");
    Path v = Npy.write(file("v.npy"), "<f4", false, "(2,)", 10, 1);
    Cli.multiply(a, v, file("c.csv")).succeeds();
    assertThat(file("c.csv")).hasContent("12.0\n23.0\n");
    Cli.multiply(v, v, file("dot.mtx")).succeeds();
    assertThat(Files.readString(file("dot.mtx"))).endsWith("\n1 1\n101.0\n");
  }

  @ParameterizedTest
  @CsvSource({
    "<f2, <f2, '', <f4",
    "<f2, |u1, '', <f8",
    "|b1, |b1, '', <f8",
    "<i8, <f2, float32, <f4",
    "<f2, <f2, float64, <f8"
  })
  void choosesThePrecision(String ofA, String ofB, String option, String expected)
      throws IOException {
    Path a = Files.write(file("a.npy"), Arrays.copyOf(Npy.header(ofA, false, "(1, 1)"), 136));
    Path b = Files.write(file("b.npy"), Arrays.copyOf(Npy.header(ofB, true, "(1, 1)"), 136));
    Cli.multiply(a, b, file("c.npy"), option.isEmpty() ? "--overwrite" : "--dtype=" + option)
        .succeeds();
    assertThat(Npy.read(file("c.npy"), expected, "(1, 1)")).containsExactly(0);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "c.csv | row,column,value/0,0,2.0/0,2,1.0/1,1,3.0/1,2,1.0/2,1,3.0/2,0,2.0/",
        "c.tsv | row\tcolumn\tvalue/0\t0\t2.0/0\t2\t1.0/1\t1\t3.0/1\t2\t1.0/2\t1\t3.0/2\t0\t2.0/",
        "c.mtx | %%MatrixMarket matrix coordinate real general/3 3 6/1 1 2.0/1 3 1.0/2 2 3.0/2 3"
            + " 1.0/3 2 3.0/3 1 2.0/"
      })
  void listsTheBestFirstWithTiesToTheLowerColumn(String name, String expected) throws IOException {
    Path a = write("a.csv", "1,0\n0,1\n1,1\n");
    Path b = write("b.csv", "2,0\n0,3\n1,1\n");
    Cli.multiply(a, b, file(name), "--transpose-b", "--top-k", 2).succeeds();
    assertThat(Files.readString(file(name))).isEqualTo(expected.replace('/', '\n'));
  }

  @Test
  void namesRowsAndColumnsByTheirIds() throws IOException {
    Path users = write("users.csv", "user;x;y\n007;1;0\n\"Zo\u00eb, \"\"Z\"\"\";0;-2,5\n");
    Path items = write("items.tsv", "x\ty\titem\n3\t0\tpen\n0\t-1\tink\n0\t0\tair\n");
    Cli.multiply(
            users,
            items,
            file("c.csv"),
            "--transpose-b",
            "--cosine",
            "--min-value",
            "0.5",
            "--id-column",
            "user",
            "--id-column",
            "item")
        .succeeds();
    assertThat(Files.readString(file("c.csv")))
        .isEqualTo("row,column,value\n007,pen,1.0\n\"Zo\u00eb, \"\"Z\"\"\",ink,1.0\n");

    Cli.multiply(
            items,
            items,
            file("d.csv"),
            "--transpose-b",
            "--top-k",
            1,
            "--exclude-self",
            "--id-column",
            3)
        .succeeds();
    assertThat(file("d.csv"))
        .hasContent("row,column,value\npen,ink,0.0\nink,pen,0.0\nair,pen,0.0\n");
  }

  /** One long id makes the records too many bytes for a worker's heap. */
  @Test
  void findsIdsThatAreKeptOnDisk() throws IOException {
    int rows = 40_000;
    List<String> ids =
        IntStream.range(0, rows).mapToObj(i -> i == 1 ? "x".repeat(1000) : "n" + i).toList();
    Path items =
        write(
            "items.csv",
            IntStream.range(0, rows)
                .mapToObj(i -> ids.get(i) + "," + i + "\n")
                .collect(Collectors.joining()));
    Cli.multiply(
            write("one.csv", "me,1\n"),
            items,
            file("c.csv"),
            "--transpose-b",
            "--min-value",
            0,
            "--id-column",
            1)
        .succeeds();
    assertThat(Files.readAllLines(file("c.csv")).subList(1, rows + 1))
        .isEqualTo(
            IntStream.range(0, rows).mapToObj(i -> "me," + ids.get(i) + "," + i + ".0").toList());
  }

  @Test
  void refusesShapesThatTurnOutNotToFitByTheUsersNames() throws IOException {
    Path a = write("a.csv", "1,2\n".repeat(1000));
    Path b = write("b.csv", "1,2\n".repeat(999));
    Path c = file("c.npy");
    Cli.multiply(a, b, c, "--transpose-a")
        .isRefused(
            c, "a.csv (1,000 x 2, transposed) has 1,000 columns", "b.csv (999 x 2) has 999 rows");
    Cli.multiply(a, write("d.csv", "1,2,3\n"), c, "--transpose-b")
        .isRefused(c, "a.csv (n x 2) has 2 columns");
    Cli.multiply(a, a, c, "--transpose-b", "--top-k", 1)
        .isRefused(c, "Name a .parquet, .mtx, .csv or .tsv file");
    Cli.multiply(a, a, c, "--min-value", "high").isRefused(c, "--min-value cannot be 'high'");
  }

  @Test
  void aDryRunEstimatesATablesRowsAndWritesNothing() throws IOException {
    Path a = write("a.csv", "x,y\n" + "1,2\n".repeat(5000));
    assertThat(
            Cli.multiply(a, a, file("c.csv"), "--transpose-b", "--top-k", 3, "--dry-run")
                .succeeds()
                .stdout())
        .contains("Parses:", "estimated", "5,001 vectors in 5,001 vectors of 2 dimensions");
    assertThat(directory.toFile().list()).containsExactly("a.csv");
  }

  private Path store(String name, double[][] matrix, String format) throws IOException {
    if (format.equals("sparse")) {
      StringBuilder text = new StringBuilder("%%MatrixMarket matrix coordinate integer general\n");
      text.append(matrix.length + " " + matrix[0].length + " " + matrix.length * matrix[0].length);
      for (int j = 0; j < matrix[0].length; j++) {
        for (int i = 0; i < matrix.length; i++) {
          text.append("\n" + (i + 1) + " " + (j + 1) + " " + (int) matrix[i][j]);
        }
      }
      return write(name + ".mtx", text.toString());
    }
    if (format.equals("i1")) {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      bytes.writeBytes(
          Npy.header("|i1", true, "(" + matrix.length + ", " + matrix[0].length + ")"));
      Arrays.stream(Npy.flat(Npy.transposed(matrix))).forEach(value -> bytes.write((int) value));
      return Files.write(file(name + ".npy"), bytes.toByteArray());
    }
    Path stored = file(name + "." + format);
    Cli.convert(Npy.write(file("plain"), matrix), stored).succeeds();
    return stored;
  }

  private void assertHolds(Path result, double[][] expected) throws IOException {
    Cli.convert(result, file("read.npy")).succeeds();
    Npy.assertHolds(file("read.npy"), "<f8", expected);
  }

  private Path write(String name, String text) throws IOException {
    return Files.writeString(file(name), text);
  }

  private Path file(String name) {
    return directory.resolve(name);
  }
}
