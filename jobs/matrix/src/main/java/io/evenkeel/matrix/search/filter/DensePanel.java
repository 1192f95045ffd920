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

  ElementType type() {
    return type;
  }

  Block block() {
    return Block.packed(memory, type, size(), dimension, true);
  }

  Range load(VectorReader reader, Range wanted, KernelThreads threads) throws IOException {
    resize((int) Math.min(maxRows(), wanted.length()));
    reader.read(wanted.from(), 0, block());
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

  /** An array for one vector, as {@link VectorSums} takes it. */
  double[] newVector() {
    return new double[VectorSums.paddedLength(dimension)];
  }

  /** One thread's copy of a row at a time. */
  final class Cursor implements Entries {
    private final boolean single = type == ElementType.FLOAT32;
    private final float[] narrow = new float[single ? VectorSums.paddedLength(dimension) : 0];
    private final double[] vector = newVector();
    private int fetched = -1;
    private int widened = -1;

    void fetch(int row) {
      if (row != fetched) {
        fetched = row;
        if (single) {
          floats.get(row * dimension, narrow, 0, dimension);
        } else {
          doubles.get(row * dimension, vector, 0, dimension);
        }
      }
    }

    /** A row in float64. The array is reused. */
    double[] get(int row) {
      fetch(row);
      if (row != widened) {
        widened = row;
        for (int i = 0; i < narrow.length; i++) {
          vector[i] = narrow[i];
        }
      }
      return vector;
    }

    double dot(int row, double[] other) {
      fetch(row);
      return single ? VectorSums.dot(other, narrow) : VectorSums.dot(other, vector);
    }

    double distance(int row, double[] other) {
      fetch(row);
      return single
          ? Math.sqrt(VectorSums.squaredDifferences(other, narrow))
          : Scorer.distance(scale -> VectorSums.squaredDifferences(other, vector, scale));
    }

    @Override
    public double sumSquares(int row) {
      fetch(row);
      return single ? VectorSums.squares(narrow) : VectorSums.dot(vector, vector);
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
