package io.evenkeel.matrix.search.filter;

import io.evenkeel.common.job.Range;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.matrix.kernel.Block;
import io.evenkeel.matrix.kernel.KernelThreads;
import io.evenkeel.matrix.search.match.Criteria;
import io.evenkeel.matrix.search.match.Metric;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Consecutive dense rows, of which one slice of the dimension is in memory at a time. */
final class SlicedPanel {
  /** How many entries of a row are copied at a time. Those of a panel's rows stay in the cache. */
  static final int PIECE_TERMS = 256;

  private final KernelThreads threads;
  private final VectorReader reader;
  private final ElementType type;
  private final boolean mayScale;
  private final int dimension;
  private final int depth;
  private final ByteBuffer memory;
  private final FloatBuffer floats;
  private final DoubleBuffer doubles;

  /** For cosines, the powers of two that bring the rows into range, as {@link Panel#measure}. */
  private final int[] exponents;

  private final double[] squareLanes;
  private long firstRow;
  private int size;
  private int heldSlice;
  private int measuredSlices;

  /** A slice has {@code depth} columns, which is a multiple of {@link VectorSums#LANES}. */
  SlicedPanel(
      KernelThreads threads,
      Criteria criteria,
      VectorReader reader,
      int maxRows,
      int dimension,
      int depth,
      ByteBuffer memory) {
    this.threads = threads;
    this.reader = reader;
    this.type = criteria.type();
    this.mayScale = criteria.metric() == Metric.COSINE && type == ElementType.FLOAT64;
    this.dimension = dimension;
    this.depth = depth;
    this.memory = memory;
    this.floats = memory.asFloatBuffer();
    this.doubles = memory.asDoubleBuffer();
    this.exponents = new int[maxRows];
    this.squareLanes = new double[maxRows * VectorSums.LANES];
  }

  Range load(Range wanted) throws IOException {
    firstRow = wanted.from();
    size = (int) Math.min(wanted.length(), exponents.length);
    Arrays.fill(exponents, 0);
    forgetSlices();
    if (mayScale) {
      bringIntoRange();
    }
    return new Range(firstRow, firstRow + size);
  }

  int size() {
    return size;
  }

  int dimension() {
    return dimension;
  }

  int slices() {
    return (dimension - 1) / depth + 1;
  }

  /** Reads a slice, unless it is the one in memory. */
  Block slice(int index) throws IOException {
    int left = index * depth;
    Block slice =
        Block.packed(memory, type, size, Math.min(depth, dimension - left), reader.rowMajor());
    if (index != heldSlice) {
      reader.read(firstRow, left, slice);
      scale(slice);
      heldSlice = index;
    }
    if (index == measuredSlices) {
      addSquares(slice);
      measuredSlices++;
    }
    return slice;
  }

  /** The sum of a row's squares, once all the slices have been read in order. */
  double squares(int row) {
    return LaneSums.total(squareLanes, row);
  }

  /** One thread's access to the slice that is in memory. */
  Pieces pieces(Block slice) {
    return new Pieces(slice);
  }

  private void forgetSlices() {
    heldSlice = -1;
    measuredSlices = 0;
    Arrays.fill(squareLanes, 0);
  }

  private void addSquares(Block slice) {
    threads.forRowRanges(
        slice,
        (from, to) -> {
          Pieces pieces = new Pieces(slice);
          double[] piece = new double[PIECE_TERMS];
          // The rows that are taken together are those that share cache lines.
          int together = slice.rowMajor() ? 1 : to - from;
          for (int top = from; top < to; top += together) {
            for (int left = 0; left < slice.columns(); left += PIECE_TERMS) {
              for (int row = top; row < top + together; row++) {
                pieces.copy(row, left, piece);
                LaneSums.addProducts(piece, piece, squareLanes, row);
              }
            }
          }
        });
  }

  private void bringIntoRange() throws IOException {
    for (int index = 0; index < slices(); index++) {
      slice(index);
    }
    int[] rows = IntStream.range(0, size).filter(row -> !Panel.isInRange(squares(row))).toArray();
    double[] largest = new double[size];
    for (int index = 0; rows.length > 0 && index < slices(); index++) {
      Block slice = slice(index);
      for (int row : rows) {
        for (int column = 0; column < slice.columns(); column++) {
          largest[row] = Math.max(largest[row], Math.abs(slice.get(row, column)));
        }
      }
    }
    for (int row : rows) {
      if (largest[row] > 0 && Double.isFinite(largest[row])) {
        exponents[row] = -Math.getExponent(largest[row]);
        forgetSlices();
      }
    }
  }

  private void scale(Block slice) {
    for (int row = 0; row < size; row++) {
      for (int column = 0; exponents[row] != 0 && column < slice.columns(); column++) {
        slice.set(row, column, Math.scalb(slice.get(row, column), exponents[row]));
      }
    }
  }

  /** Copies the rows of a slice as float64, {@link #PIECE_TERMS} entries at a time. */
  final class Pieces {
    private final Block slice;
    private final float[] singles = new float[PIECE_TERMS];

    private Pieces(Block slice) {
      this.slice = slice;
    }

    /** Past the slice's end, a piece has zeros. */
    void copy(int row, int firstColumn, double[] into) {
      int count = Math.min(PIECE_TERMS, slice.columns() - firstColumn);
      int start = slice.offset(row, firstColumn) / type.bytes();
      if (!slice.rowMajor()) {
        gather(start, count, into);
      } else if (type == ElementType.FLOAT64) {
        doubles.get(start, into, 0, count);
      } else {
        floats.get(start, singles, 0, count);
        for (int i = 0; i < count; i++) {
          into[i] = singles[i];
        }
      }
      Arrays.fill(into, count, PIECE_TERMS, 0);
    }

    private void gather(int start, int count, double[] into) {
      for (int i = 0, at = start; i < count; i++, at += slice.stride()) {
        into[i] = type == ElementType.FLOAT32 ? floats.get(at) : doubles.get(at);
      }
    }
  }
}
