package io.evenkeel.client.commandline;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.matrix.testing.Npy;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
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

/** Conversions in every direction, through the command line. */
class ConvertCommandTest {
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

  private Path convert(Path input, String output) {
    Cli.convert(input, file(output), "--overwrite").succeeds();
    return file(output);
  }

  private Path file(String name) {
    return directory.resolve(name);
  }
}
