package io.evenkeel.matrix.search.filter;

import io.evenkeel.common.BadInputException;
import io.evenkeel.common.Quantities;
import io.evenkeel.common.job.Range;
import io.evenkeel.matrix.search.match.Metric;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.IntBuffer;

/** Sparse vectors, compressed by rows. An entry that is not stored takes no part in a product. */
final class SparsePanel extends Panel implements Panel.Entries {
  private final int[] starts;
  private final IntBuffer columns;
  private final DoubleBuffer values;
  private final int maxEntries;
  private int entries;

  SparsePanel(Metric metric, PanelSize size, ByteBuffer columns, ByteBuffer values) {
    super(metric, size.rows());
    this.starts = new int[size.rows() + 1];
    this.columns = columns.asIntBuffer();
    this.values = values.asDoubleBuffer();
    this.maxEntries = size.entries();
  }

  Range load(VectorReader reader, Range wanted) throws IOException {
    resize(0);
    entries = 0;
    reader.read(
        new Range(wanted.from(), Math.min(wanted.to(), wanted.from() + maxRows())), new Loader());
    if (size() == 0) {
      throw new BadInputException(
          "Vector %s, counting from 0, has more than the %s that fit in a worker. Raise --worker-memory."
              .formatted(
                  Quantities.number(wanted.from()), Quantities.count(maxEntries, "nonzero")));
    }
    return new Range(wanted.from(), wanted.from() + size());
  }

  int entries() {
    return start(size());
  }

  int entries(int row) {
    return start(row + 1) - start(row);
  }

  /** The number of a row's first entry, and so the end of the row before. */
  int start(int row) {
    return starts[row];
  }

  int column(int entry) {
    return columns.get(entry);
  }

  double value(int entry) {
    return values.get(entry);
  }

  Scorer scorer(SparsePanel partners) {
    return (row, partner) ->
        switch (metric) {
          case DOT -> dot(row, partners, partner);
          case COSINE ->
              Scorer.cosine(dot(row, partners, partner), squares(row), partners.squares(partner));
          case EUCLIDEAN ->
              -Scorer.distance(scale -> squaredDifferences(row, partners, partner, scale));
        };
  }

  /** Whether two rows both store some column. */
  boolean overlaps(int row, SparsePanel partners, int partner) {
    for (int i = start(row), j = partners.start(partner);
        i < start(row + 1) && j < partners.start(partner + 1); ) {
      if (column(i) == partners.column(j)) {
        return true;
      } else if (column(i) < partners.column(j)) {
        i++;
      } else {
        j++;
      }
    }
    return false;
  }

  @Override
  public double sumSquares(int row) {
    return dot(row, this, row);
  }

  @Override
  public double largest(int row) {
    double largest = 0;
    for (int entry = start(row); entry < start(row + 1); entry++) {
      largest = Math.max(largest, Math.abs(value(entry)));
    }
    return largest;
  }

  @Override
  public void scale(int row, int exponent) {
    for (int entry = start(row); entry < start(row + 1); entry++) {
      values.put(entry, Math.scalb(value(entry), exponent));
    }
  }

  /** As {@link #dot}, with a partner that stores every column. */
  double dotWithFull(int row, SparsePanel partners, int partner) {
    int first = partners.start(partner);
    double sum = 0;
    for (int entry = start(row); entry < start(row + 1); entry++) {
      sum += value(entry) * partners.value(first + column(entry));
    }
    return sum;
  }

  private double dot(int row, SparsePanel partners, int partner) {
    double sum = 0;
    for (int i = start(row), j = partners.start(partner);
        i < start(row + 1) && j < partners.start(partner + 1); ) {
      int own = column(i);
      int other = partners.column(j);
      if (own == other) {
        sum += value(i) * partners.value(j);
      }
      i += own <= other ? 1 : 0;
      j += other <= own ? 1 : 0;
    }
    return sum;
  }

  private double squaredDifferences(int row, SparsePanel partners, int partner, double scale) {
    int end = start(row + 1);
    int otherEnd = partners.start(partner + 1);
    double sum = 0;
    for (int i = start(row), j = partners.start(partner); i < end || j < otherEnd; ) {
      int own = i < end ? column(i) : Integer.MAX_VALUE;
      int other = j < otherEnd ? partners.column(j) : Integer.MAX_VALUE;
      double difference =
          ((own <= other ? value(i++) : 0) - (other <= own ? partners.value(j++) : 0)) * scale;
      sum += difference * difference;
    }
    return sum;
  }

  private final class Loader implements VectorReader.EntrySink {
    @Override
    public boolean add(int column, double value) {
      if (entries == maxEntries) {
        return false;
      }
      columns.put(entries, column);
      values.put(entries++, value);
      return true;
    }

    @Override
    public void endRow() {
      int row = size();
      resize(row + 1);
      starts[row + 1] = entries;
      measure(row, sumSquares(row), SparsePanel.this);
    }
  }
}
