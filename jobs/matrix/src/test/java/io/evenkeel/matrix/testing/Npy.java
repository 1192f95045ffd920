package io.evenkeel.matrix.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.DoubleStream;

/** Writes and reads {@code .npy} files without the product's code. */
public final class Npy {
  public static final int HEADER_BYTES = 128;

  public interface Entries {
    double at(int row, int column);
  }

  private Npy() {}

  public static double[][] matrix(int rows, int columns, Entries entries) {
    double[][] matrix = new double[rows][columns];
    for (int i = 0; i < rows; i++) {
      for (int j = 0; j < columns; j++) {
        matrix[i][j] = entries.at(i, j);
      }
    }
    return matrix;
  }

  public static double[][] integers(int rows, int columns, Random random) {
    return matrix(rows, columns, (i, j) -> random.nextInt(-9, 10));
  }

  public static double[][] transposed(double[][] m) {
    return matrix(m[0].length, m.length, (i, j) -> m[j][i]);
  }

  public static double[][] product(double[][] a, double[][] b) {
    double[][] product = new double[a.length][b[0].length];
    for (int i = 0; i < a.length; i++) {
      for (int k = 0; k < b.length; k++) {
        for (int j = 0; j < b[0].length; j++) {
          product[i][j] += a[i][k] * b[k][j];
        }
      }
    }
    return product;
  }

  public static double[] flat(double[][] m) {
    return Arrays.stream(m).flatMapToDouble(Arrays::stream).toArray();
  }

  public static byte[] header(String descr, boolean fortranOrder, String shape) {
    String dictionary =
        "{'descr': '%s', 'fortran_order': %s, 'shape': %s, }"
            .formatted(descr, fortranOrder ? "True" : "False", shape);
    return "\u0093NUMPY\1\0v\0%-117s\n".formatted(dictionary).getBytes(ISO_8859_1);
  }

  public static Path write(Path file, double[][] m) throws IOException {
    return write(file, m, "<f8", false);
  }

  public static Path write(Path file, double[][] m, String descr, boolean fortranOrder)
      throws IOException {
    String shape = "(" + m.length + ", " + m[0].length + ")";
    return write(file, descr, fortranOrder, shape, flat(fortranOrder ? transposed(m) : m));
  }

  public static Path write(
      Path file, String descr, boolean fortranOrder, String shape, double... entries)
      throws IOException {
    boolean single = descr.endsWith("4");
    ByteBuffer bytes =
        ByteBuffer.allocate(HEADER_BYTES + entries.length * (single ? 4 : 8))
            .order(descr.startsWith(">") ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN)
            .put(header(descr, fortranOrder, shape));
    for (double entry : entries) {
      if (single) {
        bytes.putFloat((float) entry);
      } else {
        bytes.putDouble(entry);
      }
    }
    return Files.write(file, bytes.array());
  }

  /** The entries of a file, which must have exactly the header that NumPy would write. */
  public static double[] read(Path file, String descr, String shape) throws IOException {
    byte[] all = Files.readAllBytes(file);
    assertThat(Arrays.copyOf(all, HEADER_BYTES)).isEqualTo(header(descr, false, shape));
    ByteBuffer bytes = ByteBuffer.wrap(all).order(ByteOrder.LITTLE_ENDIAN).position(HEADER_BYTES);
    DoubleStream.Builder entries = DoubleStream.builder();
    while (bytes.hasRemaining()) {
      entries.add(descr.endsWith("4") ? bytes.getFloat() : bytes.getDouble());
    }
    return entries.build().toArray();
  }

  public static void assertHolds(Path file, String descr, double[][] expected) throws IOException {
    String shape = "(" + expected.length + ", " + expected[0].length + ")";
    assertThat(read(file, descr, shape)).isEqualTo(flat(expected));
  }
}
