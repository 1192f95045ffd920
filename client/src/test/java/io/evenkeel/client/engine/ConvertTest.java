package io.evenkeel.client.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.evenkeel.common.BadInputException;
import io.evenkeel.common.files.Output;
import io.evenkeel.common.job.AcceptedResult;
import io.evenkeel.common.job.Job;
import io.evenkeel.common.job.JobRequest;
import io.evenkeel.common.job.Task;
import io.evenkeel.common.json.Json;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.matrix.convert.ConvertRequest;
import io.evenkeel.matrix.testing.Driver;
import io.evenkeel.matrix.testing.Npy;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Conversions in every direction, and in pieces of every size. */
class ConvertTest {
  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource({
    "b1, 00 01, 0 1, <f8",
    "i1, ff 7f, -1 127, <f8",
    "u1, ff 00, 255 0, <f8",
    "i2, 8000 0102, -32768 258, <f8",
    "u2, ffff 0102, 65535 258, <f8",
    "i4, fffffffe 01000001, -2 16777217, <f8",
    "u4, fffffffe 00000001, 4294967294 1, <f8",
    "i8, 8000000000000000 0000000000000003, -9223372036854775808 3, <f8",
    "u8, 8000000000000401 0000000000000003, 9223372036854777856 3, <f8",
    "f2, 3c00 c100 0001 7bff fc00 7e00, 1 -2.5 0x1p-24 65504 -Infinity NaN, <f4",
    "f4, 3fc00000, 1.5, <f4",
    "f8, c004000000000000, -2.5, <f8",
    "f16, 1234567890abc000a000000000000000 1234567890ab00000000000000000000, -2.5 0, <f8"
  })
  void readsEveryRealTypeInBothByteOrders(String type, String hex, String values, String written)
      throws IOException {
    double[] expected = Stream.of(values.split(" ")).mapToDouble(Double::parseDouble).toArray();
    String shape = "(" + expected.length + ",)";
    for (String order : List.of("<", ">")) {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      bytes.writeBytes(Npy.header(order + type, false, shape));
      for (String entry : hex.split(" ", -1)) {
        byte[] big = HexFormat.of().parseHex(entry);
        IntStream.range(0, big.length)
            .forEach(i -> bytes.write(big[order.equals(">") ? i : big.length - 1 - i]));
      }
      convert(Files.write(file("in.npy"), bytes.toByteArray()), "out.npy");
      assertThat(Npy.read(file("out.npy"), written, shape)).isEqualTo(expected);
    }
  }

  @Test
  void refusesQuadruplePrecisionAndACutOffArray() throws IOException {
    byte[] one = Arrays.copyOf(Npy.header("<f16", false, "(1,)"), Npy.HEADER_BYTES + 16);
    one[one.length - 2] = (byte) 0xff;
    one[one.length - 1] = 0x3f;
    Cli.convert(Files.write(file("in.npy"), one), file("out.npy"))
        .isRefused(file("out.npy"), "not as x86-64 stores it");
    Files.write(file("in.npy"), Cli.gzip(Npy.header("<i4", false, "(1000, 1000)")));
    Cli.convert(file("in.npy"), file("out.npy")).isRefused(file("out.npy"), "in.npy is cut off");
  }

  @ParameterizedTest
  @ValueSource(strings = {"m.csv", "m.tsv", "m.mtx", "m.CSV.GZ", "m.mtx.gz", "m.npy.gz"})
  void writesNumbersThatReadBackExactly(String name) throws IOException {
    Random random = new Random(name.hashCode());
    double[] corners = {
      0, -0.0, 1, 1e7, 9_999_999, Double.NaN, Double.NEGATIVE_INFINITY, 0x1p77, 0.1
    };
    for (String type : List.of("<f8", "<f4")) {
      double[][] matrix =
          Npy.matrix(
              60,
              corners.length,
              (i, j) -> {
                double any = Double.longBitsToDouble(random.nextLong());
                double value = i == 0 ? corners[j] : i % 2 == 0 ? any : random.nextGaussian();
                return type.equals("<f4") ? (float) value : value;
              });
      Path stored = convert(Npy.write(file("in.npy"), matrix, type, random.nextBoolean()), name);
      Cli.convert(stored, file("back.npy"), "--overwrite", "--dtype", "float64").succeeds();
      Npy.assertHolds(file("back.npy"), "<f8", matrix);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"de-DE", "ar-SA-u-nu-arab", "tr-TR"})
  void writesTheSameBytesInEveryLocale(String tag) throws IOException {
    Path table = Files.writeString(file("in.csv"), "ID,b\n1234.5,INF\n-1e-7,1000\n");
    Locale usual = Locale.getDefault();
    try {
      Locale.setDefault(Locale.forLanguageTag(tag));
      convert(convert(table, "m.npy"), "m.mtx");
    } finally {
      Locale.setDefault(usual);
    }
    Npy.read(file("m.npy"), "<f8", "(2, 2)");
    assertThat(Files.readString(file("m.mtx")))
        .isEqualTo("%%MatrixMarket matrix array real general\n2 2\n1234.5\n-1.0E-7\ninf\n1000.0\n");
  }

  @Test
  void writesVectorsAndEmptyMatrices() throws IOException {
    assertThat(convert(Npy.write(file("v.npy"), "<f8", false, "(2,)", 1, 2), "v.csv"))
        .hasContent("1.0\n2.0\n");
    Path empty = Npy.write(file("e.npy"), "<f8", true, "(3, 0)");
    assertThat(convert(empty, "e.csv")).isEmptyFile();
    assertThat(Npy.read(convert(convert(empty, "e.mtx"), "back.npy"), "<f8", "(3, 0)")).isEmpty();
  }

  /** Each is larger than the block that a worker reorders at once. */
  @ParameterizedTest
  @CsvSource({"3, 1500000", "1500000, 3", "1030, 4100", "2, 4200000"})
  void turnsColumnsIntoRows(int rows, int columns) throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(Npy.HEADER_BYTES + rows * columns);
    String shape = "(" + rows + ", " + columns + ")";
    bytes.put(Npy.header("|i1", true, shape));
    double[] expected = new double[rows * columns];
    Random random = new Random(rows);
    for (int stored = 0; stored < expected.length; stored++) {
      byte value = (byte) random.nextInt();
      bytes.put(value);
      expected[stored % rows * columns + stored / rows] = value;
    }
    Cli.convert(Files.write(file("in.npy"), bytes.array()), file("out.npy"), "--dtype", "float32")
        .succeeds();
    assertThat(Arrays.mismatch(Npy.read(file("out.npy"), "<f4", shape), expected)).isEqualTo(-1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "\ufeffTitle\r\n,a,\"b\nc\"\r\n0,1,\"-2\"\r\n\r\n1,3.5,0\r2,0,6e0\n\n",
        "%%MatrixMarket matrix coordinate real general\r\n"
            + "%\r\n"
            + "3 2 5\r\n"
            + "3 2 2\r\n\n"
            + "1 2 -2\n"
            + "2 1 3.5\r"
            + "1 1 1\n"
            + "3 2 4",
        "%%MatrixMarket matrix array real general\n3 2\n1\n3.5\n\n0\r\n-2\n0\n6\n"
      })
  void aTextSplitAtEveryByteIsTheSameMatrix(String text) throws IOException {
    Path input = Files.writeString(file("in.txt"), text);
    for (int bytes = 1; bytes <= Files.size(input); bytes++) {
      inPieces(input, bytes);
      assertThat(file("out.csv"))
          .as("in pieces of %d", bytes)
          .hasContent("1.0,-2.0\n3.5,0.0\n0.0,6.0\n");
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 5})
  void aSymmetricArrayIsTheSameInPiecesOfAnySize(int units) throws IOException {
    String text = "%%MatrixMarket matrix array real skew-symmetric\n4 4\n1\n2\n3\n4\n5\n6\n";
    inPieces(Files.writeString(file("in.mtx"), text), units);
    assertThat(file("out.csv"))
        .hasContent("0.0,-1.0,-2.0,-3.0\n1.0,0.0,-4.0,-5.0\n2.0,4.0,0.0,-6.0\n3.0,5.0,6.0,0.0\n");
  }

  /** The driver runs the last piece first. */
  @ParameterizedTest
  @ValueSource(ints = {37, 500, 10_000})
  void namesTheFirstFaultWhicheverPieceEndsFirst(int bytes) throws IOException {
    String good = "1,2\r\n\n".repeat(300);
    Path input = Files.writeString(file("in.csv"), "a,b\n" + good + "1,x\n" + good + "y,2\n");
    assertThatThrownBy(() -> inPieces(input, bytes))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("in.csv, line 602, column 2: 'x'");
    assertThat(directory.toFile().list()).containsExactly("in.csv");
  }

  @Test
  void aNewMasterGoesOnFromAnyResult() throws IOException {
    String text = "%%MatrixMarket matrix coordinate real symmetric\n2 2 2\n2 1 3\n1 1 5\n";
    JobRequest request = request(Files.writeString(file("in.mtx"), text));
    try (Driver driver = driver(20)) {
      Job first = driver.plan(request, 2);
      List<AcceptedResult> results = driver.runTasks(first);
      Job second = driver.plan(request, 2);
      List<Task> tasks = new ArrayList<>(second.firstTasks());
      for (AcceptedResult result : results) {
        assertThat(tasks)
            .anyMatch(
                task ->
                    task.stage().name().equals(result.stage())
                        && task.range().contains(result.range()));
        tasks.addAll(second.onAccepted(Json.read(Json.write(result), AcceptedResult.class)));
      }
      first.commit();
      second.commit();
    }
    assertThat(file("out.csv")).hasContent("5.0,3.0\n3.0,0.0\n");
  }

  @Test
  void failsIfTheTextChangesMeanwhile() throws IOException {
    Path input = Files.writeString(file("in.csv"), "1,2\n");
    JobRequest request = request(input);
    Files.writeString(input, "1,2\n3,4\n");
    try (Driver driver = driver(100)) {
      assertThatThrownBy(() -> driver.run(request, 1)).hasMessageContaining("changed while");
    }
  }

  private void inPieces(Path input, long units) throws IOException {
    try (Driver driver = driver(units)) {
      driver.run(request(input), 2);
    }
  }

  private Driver driver(long units) {
    return new Driver(Driver.nativeKernel(), Driver.SMALL, directory).inPiecesOf(units);
  }

  private JobRequest request(Path input) throws IOException {
    return new ConvertRequest(
        Driver.source(input), ElementType.FLOAT64, new Output(file("out.csv").toUri(), true));
  }

  private Path convert(Path input, String output) {
    Cli.convert(input, file(output), "--overwrite").succeeds();
    return file(output);
  }

  private Path file(String name) {
    return directory.resolve(name);
  }
}
