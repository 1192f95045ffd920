package io.evenkeel.matrix.search.filter;

import io.evenkeel.matrix.kernel.KernelThreads;
import io.evenkeel.matrix.search.match.Metric;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;

/**
 * Rows of a dense panel that go through the rough product together. They are of much the same size
 * once centred, so that one scale suits them all.
 */
final class Tile {
  /** Added to every length, to cover squares that vanish. */
  static final double MIN_LENGTH = 0x1p-250;

  /** A tile ends before a row that is so many times smaller than its first. */
  private static final double MAX_SIZE_RATIO = 16;

  private static final int ROW_MASK = Candidates.MAX_PANEL_ROWS - 1;
  private static final int ROWS_PER_ITEM = 1024;

  /** Within the panel. */
  final int[] rows;

  final double[] lengths;
  final double[] biases;
  final double maxLength;
  final double maxBias;

  /** At least the magnitude of every entry. */
  final double maxEntry;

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
    this.maxEntry = max(gather(measures.largest, rows));
  }

  /**
   * Cuts a panel's regular rows into tiles, with those first that are likeliest to hold matches.
   *
   * @param forInt8 whether the tiles' largest entries matter, which takes a pass to find
   */
  static List<Tile> cut(
      DensePanel panel,
      Centre centre,
      int maxRows,
      IntPredicate ignored,
      boolean forInt8,
      KernelThreads threads)
      throws IOException {
    Measures measures = new Measures(panel, centre, forInt8);
    threads.forEachItem(
        (panel.size() + ROWS_PER_ITEM - 1) / ROWS_PER_ITEM,
        (thread, item) ->
            measures.take(
                item * ROWS_PER_ITEM, Math.min(panel.size(), (item + 1) * ROWS_PER_ITEM)));
    double[] sizes = panel.metric == Metric.EUCLIDEAN ? measures.lengths : measures.largest;
    int[] order = largestFirst(panel, sizes, ignored);
    List<Tile> tiles = new ArrayList<>();
    for (int from = 0, to = 0; from < order.length; from = to) {
      while (to < Math.min(order.length, from + maxRows)
          && sizes[order[to]] * MAX_SIZE_RATIO >= sizes[order[from]]) {
        to++;
      }
      tiles.add(new Tile(measures, Arrays.copyOfRange(order, from, to), from));
    }
    if (panel.metric == Metric.EUCLIDEAN) {
      Collections.reverse(tiles);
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

  /** The order need not be exact, so each row's number takes the place of its size's last bits. */
  private static int[] largestFirst(DensePanel panel, double[] sizes, IntPredicate ignored) {
    long[] keys = new long[panel.size()];
    int count = 0;
    for (int row = 0; row < keys.length; row++) {
      if (panel.isRegular(row) && !ignored.test(row)) {
        keys[count++] = (~Double.doubleToRawLongBits(sizes[row]) & ~ROW_MASK) | row;
      }
    }
    Arrays.sort(keys, 0, count);
    int[] order = new int[count];
    Arrays.setAll(order, i -> (int) keys[i] & ROW_MASK);
    return order;
  }

  /** Of each centred row of a panel. */
  private static final class Measures {
    final DensePanel panel;
    final Centre centre;
    final boolean findsLargest;
    final double[] lengths;
    final double[] biases;
    final double[] largest;

    Measures(DensePanel panel, Centre centre, boolean findsLargest) {
      this.panel = panel;
      this.centre = centre;
      this.findsLargest = findsLargest;
      this.lengths = new double[panel.size()];
      this.biases = new double[panel.size()];
      this.largest = findsLargest ? new double[panel.size()] : lengths;
    }

    void take(int from, int to) {
      DensePanel.Cursor cursor = panel.cursor();
      double[] centred = panel.newVector();
      for (int row = from; row < to; row++) {
        double weight = panel.weight(row);
        double squares = panel.squares(row) * weight * weight;
        if (findsLargest || !centre.isOrigin()) {
          centre.subtractFrom(cursor.get(row), weight, centred);
          squares = centre.isOrigin() ? squares : DensePanel.dot(centred, centred);
        }
        lengths[row] = Math.sqrt(squares) + MIN_LENGTH;
        biases[row] = centre.bias(panel.metric, centred, squares);
        if (findsLargest) {
          largest[row] = largestMagnitude(centred) + MIN_LENGTH;
        }
      }
    }

    private static double largestMagnitude(double[] vector) {
      // Magnitudes order as their bits do, and integers are compared without a branch.
      long largest = 0;
      for (double entry : vector) {
        largest = Math.max(largest, Double.doubleToRawLongBits(entry) & Long.MAX_VALUE);
      }
      return Double.longBitsToDouble(largest);
    }
  }
}
