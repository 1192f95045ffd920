package io.evenkeel.client.command;

import io.evenkeel.common.JobFailedException;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.formats.npy.NpySource;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.SplittableRandom;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.Path;

/** Checks the demo's product from its files, sharing no arithmetic with the workers. */
final class ProductCheck {
  /** The demo's entries are all positive, so rounding stays far below this. */
  private static final double TOLERANCE = 1e-11;

  private final FileSystems fileSystems;

  ProductCheck(FileSystems fileSystems) {
    this.fileSystems = fileSystems;
  }

  /** Compares C·x with A·(B·x), and returns the largest relative difference. */
  double check(NpySource a, NpySource b, NpySource c) throws IOException {
    double[] x = new SplittableRandom().doubles(b.shape().length(1), 1, 2).toArray();
    double[] expected = times(a, times(b, x));
    double[] actual = times(c, x);
    double worst = 0;
    for (int row = 0; row < expected.length; row++) {
      double error = Math.abs(actual[row] / expected[row] - 1);
      if (!(error <= TOLERANCE)) {
        throw new JobFailedException(
            "Row " + row + " of the demo's product is wrong. Please report this.");
      }
      worst = Math.max(worst, error);
    }
    return worst;
  }

  private double[] times(NpySource matrix, double[] vector) throws IOException {
    double[] product = new double[Math.toIntExact(matrix.shape().length(0))];
    ByteBuffer row =
        ByteBuffer.allocate(vector.length * Double.BYTES).order(ByteOrder.LITTLE_ENDIAN);
    try (FSDataInputStream in =
        fileSystems.of(matrix.file().path()).open(new Path(matrix.file().path()))) {
      in.seek(matrix.header().dataOffset());
      for (int i = 0; i < product.length; i++) {
        in.readFully(row.array());
        for (int j = 0; j < vector.length; j++) {
          product[i] += row.getDouble(j * Double.BYTES) * vector[j];
        }
      }
    }
    return product;
  }
}
