package io.evenkeel.formats.array;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.evenkeel.common.BadInputException;
import io.evenkeel.formats.io.Compression;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.formats.npy.NpyHeader;
import io.evenkeel.formats.spi.ReadMatrix;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The files in {@code arrays} are those of the real libraries, from {@code make.py} there. */
class ArrayFormatsTest {
  private static final double[][] MATRIX = {
    {1, 0, 0, -2, 0, 0}, {0, 0, 0, 0, 0, 0}, {0, 3, 0, 0, 0, 96}, {5, 0, 7, 0, 0, 0}
  };

  static final List<String> FILES =
      List.of(
          "stored.npz",
          "deflated.npz",
          "fortran.npz",
          "csr.npz",
          "csc.npz",
          "coo.npz",
          "bsr.npz",
          "dia.npz",
          "f16.safetensors",
          "bf16.safetensors",
          "rows.fvecs",
          "rows.ivecs");

  @TempDir Path directory;

  @ParameterizedTest
  @FieldSource("FILES")
  void readsAFileAndADirectoryOfThem(String name) throws IOException {
    assertThat(new ReadMatrix(write("1" + name, saved(name))).rows()).isEqualTo(MATRIX);

    write("2" + name, saved(name));
    assertThat(new ReadMatrix(directory).rows())
        .isEqualTo(Stream.of(MATRIX, MATRIX).flatMap(Stream::of).toArray(double[][]::new));
  }

  @ParameterizedTest
  @ValueSource(strings = {"stored.npz", "csr.npz", "f16.safetensors", "bf16.safetensors"})
  void knowsAFileByItsContentsAndKeepsSinglePrecision(String name) throws IOException {
    assertThat(new ReadMatrix(write("blob", saved(name))).source.naturalType())
        .isEqualTo(ElementType.FLOAT32);
  }

  @ParameterizedTest
  @CsvSource({
    "several.npz, words, a|été||猫🐈",
    "several.npz, keys, k1|k22|k3|k4",
    "several.npz, numbers, 0|7|9007199254740993|18446744073709551615",
    "several.safetensors, NUMBERS, -1|0|1|2"
  })
  void takesTheMatrixAndItsIdsByName(String name, String array, String ids) throws IOException {
    ReadMatrix read = new ReadMatrix(write(name, saved(name)), ReadMatrix.naming("x", array));

    assertThat(read.rows()).isEqualTo(MATRIX);
    assertThat(String.join("|", read.ids)).isEqualTo(ids);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      textBlock =
          """
          several.npz;         "";      "";      'x', 'words', 'keys'
          several.npz;         x,short; "";      may name only one
          several.npz;         words;   "";      holds text
          several.npz;         x;       short;   has 3 ids
          several.npz;         x;       objects; astype(str)
          several.npz;         short;   x;       cannot give ids
          several.safetensors; cube;    "";      3-dimensional
          stored.npz;          y;       "";      'y', but
          stored.npz;          "";      1;       no columns to choose
          """)
  void refusesAChoiceThatIsNoMatrix(String name, String data, String ids, String message)
      throws IOException {
    Path file = write(name, saved(name));

    assertThatThrownBy(() -> new ReadMatrix(file, ReadMatrix.naming(data, ids)))
        .isInstanceOf(BadInputException.class)
        .hasMessageContainingAll(name, message);
  }

  @Test
  void refusesPartsThatDoNotBelongTogether() throws IOException {
    write("1.npz", saved("stored.npz"));
    write("2.npz", saved("csr.npz"));
    assertRefused(directory, "2.npz is not like the first part");

    write("2.npz", zip(ZipEntry.STORED, Map.of("arr_0", npy(Shape.of(1, 2), 1, 2))));
    assertRefused(directory, "Parts must have the same columns");
  }

  @Test
  void readsASparseMatrixWithoutEntriesOrWithoutRows() throws IOException {
    write("1.npz", csr(new double[] {0, 2}, new double[] {0}));
    write("2.npz", csr(new double[] {1, 2}, new double[] {0, 0}));

    assertThat(new ReadMatrix(directory).rows()).isEqualTo(new double[][] {{0, 0}});
  }

  @Test
  void passesOverAnArrayWithoutRows() throws IOException {
    write("1.npz", zip(ZipEntry.DEFLATED, Map.of("x", npy(Shape.of(0, 2)))));
    write("2.npz", zip(ZipEntry.DEFLATED, Map.of("x", npy(Shape.of(1, 2), 1, 2))));

    assertThat(new ReadMatrix(directory).rows()).isEqualTo(new double[][] {{1, 2}});
    assertThat(new ReadMatrix(directory.resolve("1.npz")).rows()).isEmpty();
  }

  @Test
  void matchesTheArraysOfPartsByName() throws IOException {
    byte[] one = npy(Shape.of(1, 1), 1);
    byte[] two = npy(Shape.of(1, 1), 2);
    write("1.npz", zip(ZipEntry.STORED, Map.of("x", one)));
    write("2.npz", zip(ZipEntry.STORED, Map.of("other", one, "X", two)));
    assertThat(new ReadMatrix(directory).rows()).isEqualTo(new double[][] {{1}, {2}});

    write("2.npz", zip(ZipEntry.STORED, Map.of("other", two)));
    assertRefused(directory, "1.npz has the array 'x', but");
  }

  @ParameterizedTest
  @FieldSource("FILES")
  void refusesAFileThatIsCut(String name) throws IOException {
    byte[] whole = saved(name);
    int rowBytes = name.endsWith("vecs") ? whole.length / MATRIX.length : Integer.MAX_VALUE;
    for (int length :
        new Random(1).ints(12, 1, whole.length).filter(cut -> cut % rowBytes != 0).toArray()) {
      assertRefused(write(name, Arrays.copyOf(whole, length)), name);
    }
  }

  @ParameterizedTest
  @FieldSource("FILES")
  void aDamagedByteIsHarmlessOrRefusedByName(String name) throws IOException {
    damage(name, 20);
  }

  @ParameterizedTest
  @FieldSource("FILES")
  @Tag("long")
  void soAreManyMore(String name) throws IOException {
    damage(name, 2000);
  }

  /** Only a zip has checksums, so in the others a changed value cannot be noticed. */
  private void damage(String name, int trials) throws IOException {
    Random random = new Random(2);
    byte[] whole = saved(name);
    for (int trial = 0; trial < trials; trial++) {
      byte[] bytes = whole.clone();
      bytes[random.nextInt(bytes.length)] ^= (byte) (1 + random.nextInt(255));
      try {
        double[][] rows = new ReadMatrix(write(name, bytes)).rows();
        if (name.endsWith(".npz")) {
          assertThat(rows).as("trial %d", trial).isEqualTo(MATRIX);
        }
      } catch (BadInputException e) {
        assertThat(e).hasMessageContaining(name);
      }
    }
  }

  @Test
  void refusesAbsurdLengthsWithoutAllocatingThem() throws IOException {
    String tensor = "{\"x\":{\"dtype\":\"F32\",\"shape\":[%s],\"data_offsets\":[0,%s]}}";
    assertRefused(safetensors(Long.MAX_VALUE, "{}"), "ends within its header");
    assertRefused(safetensors(5 << 20, " ".repeat(5 << 20)), "past the limit of 4.0 MiB");
    assertRefused(safetensors("[".repeat(100_000)), "not JSON");
    assertRefused(safetensors(tensor.formatted("4294967296,4294967296", 0)), "64.0 TiB");
    assertRefused(safetensors(tensor.formatted("1000000,1000000", 4_000_000_000_000L)), "cut off");
    assertRefused(safetensors(tensor.formatted("-1,4", 0)), "no length");
    assertRefused(
        write("x.fvecs", new byte[] {-1, -1, -1, 127, 0, 0, 0, 0}), "2,147,483,647 values");
    byte[] vast = npy(Shape.of(1_000_000, 1_000_000), 1);
    assertRefused(write("x.npz", zip(ZipEntry.DEFLATED, Map.of("x", vast))), "cut off");
    assertRefused(
        write("x.npz", csr(new double[] {1, 4e9}, new double[] {0, 1}, 0)), "past the limit");
    assertRefused(
        write("x.npz", csr(new double[] {1, 2}, new double[] {0, 1e15}, 0)), "only 0 to 1");
    assertRefused(write("x.npz", csr(new double[] {1, 2}, new double[] {0, 1}, 2)), "only 0 to 1");
  }

  @Test
  void refusesVectorsOfTwoLengthsThatHappenToFill() throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(24).order(ByteOrder.LITTLE_ENDIAN);

    assertRefused(
        write("x.fvecs", bytes.putInt(0, 1).putInt(8, 3).array()), "row 2: its length is 3");
  }

  @Test
  void roundTripsAnyShapeAndBits() throws IOException {
    Random random = new Random(3);
    for (int trial = 0; trial < 12; trial++) {
      assertRoundTrip(random, 1 + random.nextInt(40), 1 + random.nextInt(40));
    }
  }

  /** Past 8 MiB, an array that is not compressed is divided among workers. */
  @Test
  @Tag("long")
  void readsLargeArraysInRanges() throws IOException {
    assertRoundTrip(new Random(4), 9001, 257);

    double[] pointers = IntStream.rangeClosed(0, 1100).mapToDouble(row -> row * 1000).toArray();
    double[] columns = IntStream.range(0, 1_100_000).mapToDouble(entry -> entry % 1000).toArray();
    ReadMatrix sparse =
        new ReadMatrix(write("x.npz", csr(new double[] {1100, 1000}, pointers, columns)));
    double[][] rows = new double[1100][];
    Arrays.fill(rows, Arrays.copyOf(columns, 1000));
    assertThat(sparse.source.splits(1).get(0).units()).isEqualTo(1100);
    assertThat(Arrays.deepEquals(sparse.rows(), rows)).isTrue();
  }

  private void assertRoundTrip(Random random, int height, int width) throws IOException {
    double[][] rows = new double[height][width];
    ByteBuffer vectors =
        ByteBuffer.allocate(4 * height * (width + 1)).order(ByteOrder.LITTLE_ENDIAN);
    ByteBuffer floats = ByteBuffer.allocate(4 * height * width).order(ByteOrder.LITTLE_ENDIAN);
    for (double[] row : rows) {
      vectors.putInt(width);
      for (int i = 0; i < width; i++) {
        float value = Float.intBitsToFloat(random.nextInt());
        row[i] = value;
        vectors.putFloat(value);
        floats.putFloat(value);
      }
    }
    byte[] npy =
        npy(Shape.of(height, width), Stream.of(rows).flatMapToDouble(DoubleStream::of).toArray());
    String header =
        "{\"x\":{\"dtype\":\"F32\",\"shape\":[%s,%s],\"data_offsets\":[0,%s]}}"
            .formatted(height, width, floats.capacity());
    for (Path file :
        List.of(
            write("x.fvecs", vectors.array()),
            write("x.npy.gz", Compression.gzip(npy)),
            write("stored.npz", zip(ZipEntry.STORED, Map.of("x", npy))),
            write("deflated.npz", zip(ZipEntry.DEFLATED, Map.of("x", npy))),
            Files.write(safetensors(header), floats.array(), StandardOpenOption.APPEND))) {
      assertThat(Arrays.deepEquals(new ReadMatrix(file).rows(), rows)).as("%s", file).isTrue();
    }
  }

  private static void assertRefused(Path input, String message) {
    assertThatThrownBy(() -> new ReadMatrix(input))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(message);
  }

  /** Each entry's value is its column. */
  private static byte[] csr(double[] shape, double[] pointers, double... columns)
      throws IOException {
    byte[] indices = npy(Shape.of(columns.length), columns);
    byte[] format = NpyHeader.encode(ElementType.FLOAT64, Shape.of());
    format = ByteBuffer.allocate(format.length + 3).put(format).put("csr".getBytes(UTF_8)).array();
    return zip(
        ZipEntry.STORED,
        Map.of(
            "format",
            format,
            "shape",
            npy(Shape.of(2), shape),
            "indptr",
            npy(Shape.of(pointers.length), pointers),
            "indices",
            indices,
            "data",
            indices));
  }

  private static byte[] npy(Shape shape, double... values) {
    byte[] header = NpyHeader.encode(ElementType.FLOAT64, shape);
    ByteBuffer bytes = ByteBuffer.allocate(header.length + Double.BYTES * values.length);
    bytes.put(header).order(ByteOrder.LITTLE_ENDIAN).asDoubleBuffer().put(values);
    return bytes.array();
  }

  private static byte[] zip(int method, Map<String, byte[]> arrays) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      for (Map.Entry<String, byte[]> array : arrays.entrySet()) {
        CRC32 crc = new CRC32();
        crc.update(array.getValue());
        ZipEntry entry = new ZipEntry(array.getKey() + ".npy");
        entry.setMethod(method);
        entry.setSize(array.getValue().length);
        entry.setCrc(crc.getValue());
        zip.putNextEntry(entry);
        zip.write(array.getValue());
      }
    }
    return bytes.toByteArray();
  }

  private Path safetensors(String header) throws IOException {
    return safetensors(header.length(), header);
  }

  private Path safetensors(long length, String header) throws IOException {
    ByteBuffer bytes =
        ByteBuffer.allocate(Long.BYTES + header.length()).order(ByteOrder.LITTLE_ENDIAN);
    return write("x.safetensors", bytes.putLong(length).put(header.getBytes(UTF_8)).array());
  }

  private Path write(String name, byte[] bytes) throws IOException {
    return Files.write(directory.resolve(name), bytes);
  }

  private static byte[] saved(String name) throws IOException {
    try (InputStream in = ArrayFormatsTest.class.getResourceAsStream("/arrays/" + name)) {
      return Objects.requireNonNull(in).readAllBytes();
    }
  }
}
