package io.evenkeel.matrix.search.filter;

import io.evenkeel.matrix.kernel.Block;
import io.evenkeel.matrix.search.match.Criteria;
import io.evenkeel.matrix.search.match.Metric;
import java.io.IOException;
import java.nio.ByteBuffer;

/**
 * The rows of a dense table in a sparse search. They store every column, so an entry's number is
 * its column. They stay in the table's own order, by rows or by columns, which saves transposing.
 */
final class FullPanel extends SparsePanel {
  /** How many rows {@link #dots} takes. If they are stored by columns, they share cache lines. */
  static final int GROUP_ROWS = 8;

  /** So few that their cache lines last from one row to the next. */
  private static final int MEASURED_COLUMNS = 128;

  private final VectorReader reader;
  private final int dimension;
  private final boolean rowMajor;
  private final ByteBuffer values;
  private int rowStep;
  private int columnStep;

  FullPanel(
      Criteria criteria, VectorReader reader, int dimension, PanelSize size, ByteBuffer values) {
    super(criteria, size, values);
    this.reader = reader;
    this.dimension = dimension;
    // Rescoring a distance goes along a whole row.
    this.rowMajor = reader.rowMajor() || metric == Metric.EUCLIDEAN;
    this.values = values;
  }

  @Override
  void read(long firstRow, int rows) throws IOException {
    resize(dimension == 0 ? rows : Math.min(rows, maxEntries / dimension));
    rowStep = rowMajor ? dimension : 1;
    columnStep = rowMajor ? 1 : size();
    if (entries() > 0) {
      reader.read(firstRow, 0, Block.packed(values, type, size(), dimension, rowMajor));
    }
    measureRows();
  }

  /**
   * The products of another panel's row with a group of these rows, as the scorer sums them. They
   * are independent, so neither their additions nor their cache misses wait for each other.
   */
  void dots(int[] group, SparsePanel partners, int partner, double[] dots) {
    double sum0 = 0;
    double sum1 = 0;
    double sum2 = 0;
    double sum3 = 0;
    double sum4 = 0;
    double sum5 = 0;
    double sum6 = 0;
    double sum7 = 0;
    for (int entry = partners.start(partner), end = partners.end(partner); entry < end; entry++) {
      int column = partners.column(entry);
      double factor = partners.value(partner, entry);
      sum0 += factor * value(group[0], column);
      sum1 += factor * value(group[1], column);
      sum2 += factor * value(group[2], column);
      sum3 += factor * value(group[3], column);
      sum4 += factor * value(group[4], column);
      sum5 += factor * value(group[5], column);
      sum6 += factor * value(group[6], column);
      sum7 += factor * value(group[7], column);
    }
    dots[0] = sum0;
    dots[1] = sum1;
    dots[2] = sum2;
    dots[3] = sum3;
    dots[4] = sum4;
    dots[5] = sum5;
    dots[6] = sum6;
    dots[7] = sum7;
  }

  @Override
  int entries() {
    return size() * dimension;
  }

  @Override
  int start(int row) {
    return 0;
  }

  @Override
  int end(int row) {
    return dimension;
  }

  @Override
  int column(int entry) {
    return entry;
  }

  @Override
  int index(int row, int entry) {
    return row * rowStep + entry * columnStep;
  }

  private void measureRows() {
    double[] sums = new double[size()];
    int columns = rowMajor ? dimension : MEASURED_COLUMNS;
    for (int left = 0; left < dimension; left += columns) {
      for (int row = 0; row < size(); row++) {
        sums[row] = addSquares(sums[row], row, left, Math.min(dimension, left + columns));
      }
    }
    for (int row = 0; row < size(); row++) {
      measure(row, sums[row], this);
    }
  }
}
