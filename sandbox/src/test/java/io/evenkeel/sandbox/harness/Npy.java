package io.evenkeel.sandbox.harness;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.ToDoubleBiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** A small matrix and its {@code .npy} form, written without any of the product's code. */
public final class Npy {
  private static final String MAGIC_AND_VERSION = "\u0093NUMPY\1\0";
  private static final int HEADER_START = 10;
  private static final Pattern HEADER =
      Pattern.compile(
          "\\{'descr': '<f([48])', 'fortran_order': (True|False), 'shape': \\((\\d+), (\\d+)\\),?"
              + " ?} *\n");

  private final double[][] values;
  private final int columns;
  private final boolean float32;
  private final boolean fortranOrder;

  private Npy(double[][] values, int columns, boolean float32, boolean fortranOrder) {
    this.values = values;
    this.columns = columns;
    this.float32 = float32;
    this.fortranOrder = fortranOrder;
  }

  /** Float64 in C order, like all that follow. */
  public static Npy of(double[]... rows) {
    return of(rows.length, rows[0].length, (row, column) -> rows[row][column]);
  }

  public static Npy of(int rows, int columns, ToDoubleBiFunction<Integer, Integer> element) {
    double[][] values = new double[rows][columns];
    for (int row = 0; row < rows; row++) {
      for (int column = 0; column < columns; column++) {
        values[row][column] = element.applyAsDouble(row, column);
      }
    }
    return new Npy(values, columns, false, false);
  }

  /** Uniform between -1 and 1. */
  public static Npy random(int rows, int columns, long seed) {
    Random random = new Random(seed);
    return of(rows, columns, (row, column) -> random.nextDouble(-1, 1));
  }

  public Npy transposed() {
    return of(columns, rows(), (row, column) -> values[column][row]);
  }

  public Npy times(Npy other) {
    assertThat(other.rows()).as("inner dimension").isEqualTo(columns);
    double[][] product = new double[rows()][other.columns];
    for (int row = 0; row < rows(); row++) {
      for (int inner = 0; inner < columns; inner++) {
        for (int column = 0; column < other.columns; column++) {
          product[row][column] += values[row][inner] * other.values[inner][column];
        }
      }
    }
    return new Npy(product, other.columns, false, false);
  }

  /** Rounds the values too, so that a product of the result is what a reader should get. */
  public Npy asFloat32() {
    Npy rounded = of(rows(), columns, (row, column) -> (float) values[row][column]);
    return new Npy(rounded.values, columns, true, fortranOrder);
  }

  public Npy inFortranOrder() {
    return new Npy(values, columns, float32, true);
  }

  public int rows() {
    return values.length;
  }

  public int columns() {
    return columns;
  }

  public double get(int row, int column) {
    return values[row][column];
  }

  public boolean isFloat32() {
    return float32;
  }

  public boolean isFortranOrder() {
    return fortranOrder;
  }

  /** The same shape and values, to an absolute tolerance. NaN matches NaN. */
  public void assertCloseTo(Npy expected, double tolerance) {
    assertThat(List.of(rows(), columns))
        .as("shape")
        .isEqualTo(List.of(expected.rows(), expected.columns));
    for (int row = 0; row < rows(); row++) {
      for (int column = 0; column < columns; column++) {
        double found = get(row, column);
        double wanted = expected.get(row, column);
        if (Double.compare(found, wanted) != 0 && !(Math.abs(found - wanted) <= tolerance)) {
          throw new AssertionError("[" + row + ", " + column + "] is " + found + ", not " + wanted);
        }
      }
    }
  }

  public Path write(FileSystem fs, Path path) throws IOException {
    try (OutputStream out = fs.create(path)) {
      out.write(toBytes());
    }
    return path;
  }

  public java.nio.file.Path write(java.nio.file.Path path) throws IOException {
    return Files.write(path, toBytes());
  }

  public static Npy read(FileSystem fs, Path path) throws IOException {
    try (InputStream in = fs.open(path)) {
      return fromBytes(in.readAllBytes());
    }
  }

  public static Npy read(java.nio.file.Path path) throws IOException {
    return fromBytes(Files.readAllBytes(path));
  }

  /** Writes a float64 matrix of one value, which may be too large to hold. */
  public static Path writeConstant(FileSystem fs, Path path, int rows, int columns, double value)
      throws IOException {
    ByteBuffer chunk = ByteBuffer.allocate(1 << 20).order(ByteOrder.LITTLE_ENDIAN);
    while (chunk.hasRemaining()) {
      chunk.putDouble(value);
    }
    try (OutputStream out = fs.create(path)) {
      out.write(header(rows, columns, false, false));
      for (long left = 8L * rows * columns; left > 0; left -= chunk.capacity()) {
        out.write(chunk.array(), 0, (int) Math.min(left, chunk.capacity()));
      }
    }
    return path;
  }

  /** Writes a float64 matrix of zeros as a sparse file. */
  public static java.nio.file.Path writeSparseZeros(java.nio.file.Path path, int rows, int columns)
      throws IOException {
    try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
      file.write(header(rows, columns, false, false));
      file.setLength(file.length() + 8L * rows * columns);
    }
    return path;
  }

  private static byte[] header(int rows, int columns, boolean float32, boolean fortranOrder) {
    String dictionary =
        String.format(
            Locale.ROOT,
            "{'descr': '<f%d', 'fortran_order': %s, 'shape': (%d, %d), }",
            float32 ? 4 : 8,
            fortranOrder ? "True" : "False",
            rows,
            columns);
    String text = dictionary + " ".repeat(63 - (HEADER_START + dictionary.length()) % 64) + "\n";
    return ByteBuffer.allocate(HEADER_START + text.length())
        .order(ByteOrder.LITTLE_ENDIAN)
        .put(MAGIC_AND_VERSION.getBytes(ISO_8859_1))
        .putShort((short) text.length())
        .put(text.getBytes(ISO_8859_1))
        .array();
  }

  public byte[] toBytes() {
    byte[] header = header(rows(), columns, float32, fortranOrder);
    ByteBuffer bytes =
        ByteBuffer.allocate(header.length + rows() * columns * (float32 ? 4 : 8))
            .order(ByteOrder.LITTLE_ENDIAN)
            .put(header);
    for (double[] line : fortranOrder ? transposed().values : values) {
      for (double value : line) {
        if (float32) {
          bytes.putFloat((float) value);
        } else {
          bytes.putDouble(value);
        }
      }
    }
    return bytes.array();
  }

  public static Npy fromBytes(byte[] file) {
    assertThat(new String(file, 0, 8, ISO_8859_1))
        .as("magic and version")
        .isEqualTo(MAGIC_AND_VERSION);
    ByteBuffer bytes = ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN);
    String text =
        new String(file, HEADER_START, Short.toUnsignedInt(bytes.getShort(8)), ISO_8859_1);
    Matcher header = HEADER.matcher(text);
    assertThat(header.matches()).as("a header as NumPy writes it: %s", text).isTrue();
    int width = Integer.parseInt(header.group(1));
    boolean fortran = header.group(2).equals("True");
    int rows = Integer.parseInt(header.group(3));
    int columns = Integer.parseInt(header.group(4));
    int start = HEADER_START + text.length();
    assertThat(file.length).as("length of the file").isEqualTo(start + rows * columns * width);
    Npy matrix =
        of(
            rows,
            columns,
            (row, column) -> {
              int offset = start + width * (fortran ? column * rows + row : row * columns + column);
              return width == 4 ? bytes.getFloat(offset) : bytes.getDouble(offset);
            });
    return new Npy(matrix.values, columns, width == 4, fortran);
  }
}
