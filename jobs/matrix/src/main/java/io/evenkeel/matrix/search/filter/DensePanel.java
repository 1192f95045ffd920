package io.evenkeel.matrix.search.filter;

import io.evenkeel.common.job.Range;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.matrix.kernel.Block;
import io.evenkeel.matrix.kernel.KernelThreads;
import io.evenkeel.matrix.search.match.Metric;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;

/** Dense vectors, as the table has them. */
final class DensePanel extends Panel {
  /** Sums run in this many lanes, so that one addition need not wait for the last. */
  private static final int LANES = 4;

  private static final int ENTRIES_PER_ITEM = 1 << 17;

  private final ElementType type;
  private final int dimension;
  private final ByteBuffer memory;
  private final FloatBuffer floats;
  private final DoubleBuffer doubles;

  DensePanel(Metric metric, ElementType type, int dimension, int maxRows, ByteBuffer memory) {
    super(metric, maxRows);
    this.type = type;
    this.dimension = dimension;
    this.memory = memory;
    this.floats = memory.asFloatBuffer();
    this.doubles = memory.asDoubleBuffer();
  }

  int dimension() {
    return dimension;
  }

  Range load(VectorReader reader, Range wanted, KernelThreads threads) throws IOException {
    resize((int) Math.min(maxRows(), wanted.length()));
    reader.read(wanted.from(), Block.packed(memory, type, size(), dimension, true));
    int each = Math.max(1, ENTRIES_PER_ITEM / dimension);
    threads.forEachItem(
        (size() + each - 1) / each,
        (thread, item) -> {
          Cursor cursor = new Cursor();
          for (int row = item * each; row < Math.min(size(), (item + 1) * each); row++) {
            measure(row, cursor);
          }
        });
    return new Range(wanted.from(), wanted.from() + size());
  }

  Cursor cursor() {
    return new Cursor();
  }

  Scorer scorer(DensePanel partners) {
    Cursor own = cursor();
    Cursor others = partners.cursor();
    return (row, partner) -> {
      double squares = squares(row);
      double otherSquares = partners.squares(partner);
      // A zero or a NaN ties with everything, so these pairs can be many.
      if (Double.isNaN(squares + otherSquares)) {
        return Double.NaN;
      }
      if (metric != Metric.EUCLIDEAN
          && squares * otherSquares == 0
          && isRegular(row)
          && partners.isRegular(partner)) {
        return 0;
      }
      double[] a = own.get(row);
      double[] b = others.get(partner);
      return switch (metric) {
        case DOT -> dot(a, b);
        case COSINE -> Scorer.cosine(dot(a, b), squares, otherSquares);
        case EUCLIDEAN -> -Scorer.distance(scale -> squaredDifferences(a, b, scale));
      };
    };
  }

  /** An array for one vector, with zeros after it to fill the lanes. */
  double[] newVector() {
    return new double[(dimension + LANES - 1) / LANES * LANES];
  }

  /** Of arrays from {@link #newVector}. */
  static double dot(double[] a, double[] b) {
    double sum0 = 0;
    double sum1 = 0;
    double sum2 = 0;
    double sum3 = 0;
    for (int i = 0; i < a.length - 3; i += LANES) {
      sum0 += a[i] * b[i];
      sum1 += a[i + 1] * b[i + 1];
      sum2 += a[i + 2] * b[i + 2];
      sum3 += a[i + 3] * b[i + 3];
    }
    return (sum0 + sum1) + (sum2 + sum3);
  }

  private static double squaredDifferences(double[] a, double[] b, double scale) {
    double sum0 = 0;
    double sum1 = 0;
    double sum2 = 0;
    double sum3 = 0;
    for (int i = 0; i < a.length - 3; i += LANES) {
      sum0 += square((a[i] - b[i]) * scale);
      sum1 += square((a[i + 1] - b[i + 1]) * scale);
      sum2 += square((a[i + 2] - b[i + 2]) * scale);
      sum3 += square((a[i + 3] - b[i + 3]) * scale);
    }
    return (sum0 + sum1) + (sum2 + sum3);
  }

  private static double square(double value) {
    return value * value;
  }

  /** One thread's copy of a row at a time, in float64. */
  final class Cursor implements Entries {
    private final float[] narrow = new float[type == ElementType.FLOAT32 ? dimension : 0];
    private final double[] vector = newVector();
    private int held = -1;

    /** The array is reused. */
    double[] get(int row) {
      if (row != held) {
        held = row;
        if (type == ElementType.FLOAT64) {
          doubles.get(row * dimension, vector, 0, dimension);
        } else {
          floats.get(row * dimension, narrow);
          for (int i = 0; i < narrow.length; i++) {
            vector[i] = narrow[i];
          }
        }
      }
      return vector;
    }

    @Override
    public double sumSquares(int row) {
      return dot(get(row), vector);
    }

    @Override
    public double largest(int row) {
      double largest = 0;
      for (double entry : get(row)) {
        largest = Math.max(largest, Math.abs(entry));
      }
      return largest;
    }

    /** Only float64 is ever out of range. */
    @Override
    public void scale(int row, int exponent) {
      double[] entries = get(row);
      for (int i = 0; i < dimension; i++) {
        entries[i] = Math.scalb(entries[i], exponent);
      }
      doubles.put(row * dimension, entries, 0, dimension);
    }
  }
}
