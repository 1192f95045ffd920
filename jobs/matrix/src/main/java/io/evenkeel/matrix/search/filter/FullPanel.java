package io.evenkeel.matrix.search.filter;

import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.matrix.kernel.Block;
import io.evenkeel.matrix.search.match.Criteria;
import io.evenkeel.matrix.search.match.Metric;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * The rows of a dense table in a sparse search. They store every column, so an entry's number is
 * its column. They stay in the table's own order, by rows or by columns, which saves transposing.
 */
final class FullPanel extends SparsePanel {
  /** Few enough that whole rows stay in the cache, and enough that their cache misses overlap. */
  private static final int GROUP_ROWS_BY_ROWS = 8;

  /** Enough that a column's values are worth copying in bulk. */
  private static final int GROUP_ROWS_BY_COLUMNS = 64;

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

  int groups() {
    return (size() + groupRows() - 1) / groupRows();
  }

  Group group(int index) {
    int first = index * groupRows();
    return new Group(first, Math.min(groupRows(), size() - first));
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

  private int groupRows() {
    return rowMajor ? GROUP_ROWS_BY_ROWS : GROUP_ROWS_BY_COLUMNS;
  }

  private void measureRows() {
    for (int index = 0; index < groups(); index++) {
      Group group = group(index);
      double[] squares = group.squares();
      for (int i = 0; i < squares.length; i++) {
        measure(group.first + i, squares[i], this);
      }
    }
  }

  /** One thread's sums over consecutive rows. Each adds its terms in the scorer's order. */
  final class Group {
    final int first;
    final int count;
    private final float[] singles;
    private final double[] entries;
    private final double[] sums;

    private Group(int first, int count) {
      this.first = first;
      this.count = count;
      this.singles = new float[count];
      this.entries = new double[count];
      this.sums = new double[count];
    }

    /** The rows' products with a row of another panel, which last until the next call. */
    double[] dots(SparsePanel partners, int partner) {
      Arrays.fill(sums, 0);
      for (int entry = partners.start(partner), end = partners.end(partner); entry < end; entry++) {
        addMultiple(partners.column(entry), partners.value(partner, entry));
      }
      return sums;
    }

    private double[] squares() {
      for (int column = 0; column < dimension; column++) {
        addSquares(column);
      }
      return sums;
    }

    private void addMultiple(int column, double factor) {
      fetch(column);
      for (int i = 0; i < count; i++) {
        sums[i] += factor * entries[i];
      }
    }

    private void addSquares(int column) {
      fetch(column);
      for (int i = 0; i < count; i++) {
        sums[i] += entries[i] * entries[i];
      }
    }

    private void fetch(int column) {
      if (rowMajor) {
        for (int i = 0; i < count; i++) {
          entries[i] = value(first + i, column);
        }
      } else if (type == ElementType.FLOAT64) {
        doubles.get(index(first, column), entries);
      } else {
        floats.get(index(first, column), singles);
        for (int i = 0; i < count; i++) {
          entries[i] = singles[i];
        }
      }
    }
  }
}
