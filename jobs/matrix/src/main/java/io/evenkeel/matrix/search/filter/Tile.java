package io.evenkeel.matrix.search.filter;

import io.evenkeel.matrix.kernel.KernelThreads;
import io.evenkeel.matrix.kernel.LongSorter;
import io.evenkeel.matrix.search.match.Metric;
import io.evenkeel.matrix.search.match.SortableBits;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Rows of a dense panel that go through the rough product together. They are of much the same size
 * once centred, so that one scale suits them all.
 */
final class Tile {
  /** Added to every length, to cover squares that vanish. */
  static final double MIN_LENGTH = 0x1p-250;

  /** A tile ends before a row whose size differs from its first's by this factor. */
  private static final double MAX_SIZE_RATIO = 16;

  /** A sign, an exponent and four digits. */
  private static final int ROUGH_LENGTH_BITS = 16;

  private static final int ROW_MASK = Candidates.MAX_PANEL_ROWS - 1;
  private static final int ROWS_PER_ITEM = 1024;

  /** Within the panel. */
  final int[] rows;

  final double[] lengths;
  final double[] biases;
  final double maxLength;
  final double maxBias;

  /** Each row's {@link Int8Product#finestStep}, if the tile was cut for 8 bits. */
  final double[] finestSteps;

  /** How many rows the panel's earlier tiles have. */
  final int offset;

  private final DensePanel panel;
  private final Centre centre;
  private final Map<RoughProduct, RoughProduct.Encoded> encodings = new HashMap<>();

  private Tile(Measures measures, int[] rows, int offset) {
    this.panel = measures.panel;
    this.centre = measures.centre;
    this.rows = rows;
    this.offset = offset;
    this.lengths = gather(measures.lengths, rows);
    this.biases = gather(measures.biases, rows);
    this.maxLength = max(lengths);
    this.maxBias = max(biases);
    this.finestSteps = gather(measures.sizes, rows);
  }

  /**
   * Cuts a panel's regular rows into tiles, with those first that are likeliest to hold matches.
   *
   * @param minRows the size of the first tile, from which they double. Each then meets the cutoffs
   *     that as many rows before it have raised
   * @param int8 the product for which to find the rows' steps, which takes a pass
   */
  static List<Tile> cut(
      DensePanel panel,
      Centre centre,
      int minRows,
      int maxRows,
      IntPredicate ignored,
      @Nullable Int8Product int8,
      KernelThreads threads)
      throws IOException {
    Measures measures = new Measures(panel, centre, int8);
    threads.forEachItem(
        (panel.size() + ROWS_PER_ITEM - 1) / ROWS_PER_ITEM,
        (thread, item) ->
            measures.take(
                item * ROWS_PER_ITEM, Math.min(panel.size(), (item + 1) * ROWS_PER_ITEM)));
    boolean euclidean = panel.metric == Metric.EUCLIDEAN;
    double[] sizes = measures.sizes;
    int[] order = wantedRows(panel, ignored);
    // Short vectors are near to most others, and long ones have large products with them.
    sort(order, row -> euclidean ? measures.sizeKey(row) : ~measures.sizeKey(row));
    List<Tile> tiles = new ArrayList<>();
    for (int from = 0, to = 0; from < order.length; from = to) {
      int end = Math.min(order.length, from + Math.min(maxRows, Math.max(minRows, from)));
      while (to < end && areAlike(sizes[order[from]], sizes[order[to]])) {
        to++;
      }
      int[] rows = Arrays.copyOfRange(order, from, to);
      if (euclidean || !centre.isOrigin()) {
        // The scanner holds neighbouring rows to one limit.
        sort(rows, row -> ~SortableBits.of(measures.biases[row]));
      }
      tiles.add(new Tile(measures, rows, from));
    }
    return tiles;
  }

  int size() {
    return rows.length;
  }

  /** Encodes it at first use. A tile is always on the same side of the product. */
  synchronized RoughProduct.Encoded encoded(RoughProduct product, RoughProduct.Side side) {
    return encodings.computeIfAbsent(product, key -> product.encode(this, side));
  }

  /** Gives each centred vector by its index in the tile, in one array that is reused. */
  IntFunction<double[]> vectors() {
    DensePanel.Cursor cursor = panel.cursor();
    double[] centred = panel.newVector();
    return index -> {
      int row = rows[index];
      centre.subtractFrom(cursor.get(row), panel.weight(row), centred);
      return centred;
    };
  }

  static double max(double[] values) {
    double max = values[0];
    for (double value : values) {
      if (value > max) {
        max = value;
      }
    }
    return max;
  }

  private static double[] gather(double[] values, int[] rows) {
    double[] gathered = new double[rows.length];
    for (int i = 0; i < rows.length; i++) {
      gathered[i] = values[rows[i]];
    }
    return gathered;
  }

  private static boolean areAlike(double size, double otherSize) {
    return size * MAX_SIZE_RATIO >= otherSize && otherSize * MAX_SIZE_RATIO >= size;
  }

  private static int[] wantedRows(DensePanel panel, IntPredicate ignored) {
    return IntStream.range(0, panel.size())
        .filter(row -> panel.isRegular(row) && !ignored.test(row))
        .toArray();
  }

  /** The order need not be exact, so each row's number takes the place of its key's last bits. */
  private static void sort(int[] rows, IntToLongFunction key) {
    long[] keys = new long[rows.length];
    for (int i = 0; i < keys.length; i++) {
      keys[i] = (key.applyAsLong(rows[i]) & ~ROW_MASK) | rows[i];
    }
    new LongSorter().sort(keys, 0, keys.length);
    for (int i = 0; i < keys.length; i++) {
      rows[i] = (int) keys[i] & ROW_MASK;
    }
  }

  /** Of each centred row of a panel. */
  private static final class Measures {
    final DensePanel panel;
    final Centre centre;
    final @Nullable Int8Product int8;
    final double[] lengths;
    final double[] biases;

    /** The steps in 8 bits, or else the lengths. */
    final double[] sizes;

    Measures(DensePanel panel, Centre centre, @Nullable Int8Product int8) {
      this.panel = panel;
      this.centre = centre;
      this.int8 = int8;
      this.lengths = new double[panel.size()];
      this.biases = new double[panel.size()];
      this.sizes = int8 == null ? lengths : new double[panel.size()];
    }

    /** Orders roughly by length, by which whole tiles are ruled out, and then by step. */
    long sizeKey(int row) {
      return (SortableBits.of(lengths[row]) & ~(-1L >>> ROUGH_LENGTH_BITS))
          | SortableBits.of(sizes[row]) >>> ROUGH_LENGTH_BITS;
    }

    void take(int from, int to) {
      DensePanel.Cursor cursor = panel.cursor();
      double[] centred = panel.newVector();
      for (int row = from; row < to; row++) {
        double weight = panel.weight(row);
        double squares = panel.squares(row) * weight * weight;
        if (int8 != null || !centre.isOrigin()) {
          centre.subtractFrom(cursor.get(row), weight, centred);
          squares = centre.isOrigin() ? squares : VectorSums.dot(centred, centred);
        }
        lengths[row] = Math.sqrt(squares) + MIN_LENGTH;
        biases[row] = centre.bias(panel.metric, centred, squares);
        if (int8 != null) {
          sizes[row] = int8.finestStep(centred);
        }
      }
    }
  }
}
