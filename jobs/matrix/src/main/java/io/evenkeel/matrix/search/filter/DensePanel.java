package io.evenkeel.matrix.search.filter;

import io.evenkeel.common.job.Range;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.matrix.kernel.Block;
import io.evenkeel.matrix.kernel.KernelThreads;
import io.evenkeel.matrix.kernel.RowSums;
import io.evenkeel.matrix.search.match.Metric;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import org.jspecify.annotations.Nullable;

/** Dense vectors, as the table has them. */
final class DensePanel extends Panel {
  private static final int ENTRIES_PER_ITEM = 1 << 17;

  private final ElementType type;
  private final int dimension;
  private final ByteBuffer memory;
  private final FloatBuffer floats;
  private final DoubleBuffer doubles;
  private final @Nullable RowSums rowSums;

  /** Without {@code rowSums}, which only float32 can have, it sums in Java. */
  DensePanel(
      Metric metric,
      ElementType type,
      int dimension,
      int maxRows,
      ByteBuffer memory,
      @Nullable RowSums rowSums) {
    super(metric, maxRows);
    this.type = type;
    this.dimension = dimension;
    this.memory = memory;
    this.floats = memory.asFloatBuffer();
    this.doubles = memory.asDoubleBuffer();
    this.rowSums = rowSums;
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
        (thread, item) -> measure(item * each, Math.min(size(), (item + 1) * each)));
    return new Range(wanted.from(), wanted.from() + size());
  }

  /** Sums natively over one row and a batch of another panel's, or returns false if it cannot. */
  boolean sum(
      RowSums.Terms terms, int row, DensePanel others, int[] batch, int count, double[] sums) {
    if (rowSums == null) {
      return false;
    }
    rowSums.sum(terms, dimension, memory, row, others.memory, batch, count, sums);
    return true;
  }

  Cursor cursor() {
    return new Cursor();
  }

  /** An array for one vector, as {@link VectorSums} takes it. */
  double[] newVector() {
    return new double[VectorSums.paddedLength(dimension)];
  }

  private void measure(int from, int to) {
    Cursor cursor = new Cursor();
    int[] batch = new int[RowSums.MAX_BATCH];
    double[] squares = new double[batch.length];
    for (int first = from; first < to; first += batch.length) {
      int count = Math.min(batch.length, to - first);
      for (int i = 0; i < count; i++) {
        batch[i] = first + i;
      }
      boolean summed = sum(RowSums.Terms.SQUARES, first, this, batch, count, squares);
      for (int i = 0; i < count; i++) {
        measure(first + i, summed ? squares[i] : cursor.sumSquares(first + i), cursor);
      }
    }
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
