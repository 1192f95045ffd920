package io.evenkeel.matrix.search.filter;

import io.evenkeel.common.BadInputException;
import io.evenkeel.common.Quantities;
import io.evenkeel.common.job.Range;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.matrix.search.match.Criteria;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;

/**
 * The vectors of a sparse search, each a range of entries in rising columns. An entry that is not
 * stored takes no part in a product.
 */
abstract sealed class SparsePanel extends Panel implements Panel.Entries
    permits CompressedPanel, FullPanel {
  final ElementType type;
  final int maxEntries;
  final FloatBuffer floats;
  final DoubleBuffer doubles;

  SparsePanel(Criteria criteria, PanelSize size, ByteBuffer values) {
    super(criteria.metric(), size.rows());
    this.type = criteria.type();
    this.maxEntries = size.entries();
    this.floats = values.asFloatBuffer();
    this.doubles = values.asDoubleBuffer();
  }

  static SparsePanel create(
      Criteria criteria,
      VectorReader reader,
      int dimension,
      PanelSize size,
      ByteBuffer columns,
      ByteBuffer values) {
    return reader instanceof VectorReader.OfSparse sparse
        ? new CompressedPanel(criteria, sparse, size, columns, values)
        : new FullPanel(criteria, reader, dimension, size, values);
  }

  /** Reads as many of these rows as fit, and returns which. */
  final Range load(Range wanted) throws IOException {
    read(wanted.from(), (int) Math.min(wanted.length(), maxRows()));
    if (size() == 0) {
      throw new BadInputException(
          "Vector %s, counting from 0, has more than the %s that fit in a worker. Raise --worker-memory."
              .formatted(
                  Quantities.number(wanted.from()),
                  Quantities.count(maxEntries, this instanceof FullPanel ? "value" : "nonzero")));
    }
    return new Range(wanted.from(), wanted.from() + size());
  }

  /** Replaces the panel's rows by at most so many, and measures them. */
  abstract void read(long firstRow, int rows) throws IOException;

  /** Of all the rows. */
  abstract int entries();

  /** The number of a row's first entry. */
  abstract int start(int row);

  abstract int end(int row);

  abstract int column(int entry);

  /** Where the value of a row's entry is stored. */
  abstract int index(int row, int entry);

  final int entries(int row) {
    return end(row) - start(row);
  }

  final double value(int row, int entry) {
    int index = index(row, entry);
    return type == ElementType.FLOAT32 ? floats.get(index) : doubles.get(index);
  }

  /** It is rounded to the search's type. */
  final void setValueAt(int index, double value) {
    if (type == ElementType.FLOAT32) {
      floats.put(index, (float) value);
    } else {
      doubles.put(index, value);
    }
  }

  final Scorer scorer(SparsePanel partners) {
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
  final boolean overlaps(int row, SparsePanel partners, int partner) {
    if (this instanceof FullPanel || partners instanceof FullPanel) {
      return entries(row) > 0 && partners.entries(partner) > 0;
    }
    for (int i = start(row), j = partners.start(partner);
        i < end(row) && j < partners.end(partner); ) {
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
  public final double sumSquares(int row) {
    double sum = 0;
    for (int entry = start(row), end = end(row); entry < end; entry++) {
      sum += VectorSums.square(value(row, entry));
    }
    return sum;
  }

  @Override
  public final double largest(int row) {
    double largest = 0;
    for (int entry = start(row); entry < end(row); entry++) {
      largest = Math.max(largest, Math.abs(value(row, entry)));
    }
    return largest;
  }

  @Override
  public final void scale(int row, int exponent) {
    for (int entry = start(row); entry < end(row); entry++) {
      setValueAt(index(row, entry), Math.scalb(value(row, entry), exponent));
    }
  }

  private double dot(int row, SparsePanel partners, int partner) {
    double sum = 0;
    for (int i = start(row), j = partners.start(partner);
        i < end(row) && j < partners.end(partner); ) {
      int own = column(i);
      int other = partners.column(j);
      if (own == other) {
        sum += value(row, i) * partners.value(partner, j);
      }
      i += own <= other ? 1 : 0;
      j += other <= own ? 1 : 0;
    }
    return sum;
  }

  private double squaredDifferences(int row, SparsePanel partners, int partner, double scale) {
    int end = end(row);
    int otherEnd = partners.end(partner);
    double sum = 0;
    for (int i = start(row), j = partners.start(partner); i < end || j < otherEnd; ) {
      int own = i < end ? column(i) : Integer.MAX_VALUE;
      int other = j < otherEnd ? partners.column(j) : Integer.MAX_VALUE;
      double ownValue = own <= other ? value(row, i++) : 0;
      double otherValue = other <= own ? partners.value(partner, j++) : 0;
      sum += VectorSums.square((ownValue - otherValue) * scale);
    }
    return sum;
  }
}
