package io.evenkeel.matrix.search.filter;

import io.evenkeel.common.job.Range;
import io.evenkeel.matrix.search.match.Criteria;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;

/** The rows of a sparse table, one after another, with a column number for each entry. */
final class CompressedPanel extends SparsePanel implements VectorReader.EntrySink {
  private final VectorReader.OfSparse reader;
  private final int[] starts;
  private final IntBuffer columns;
  private int nextEntry;

  CompressedPanel(
      Criteria criteria,
      VectorReader.OfSparse reader,
      PanelSize size,
      ByteBuffer columns,
      ByteBuffer values) {
    super(criteria, size, values);
    this.reader = reader;
    this.starts = new int[size.rows() + 1];
    this.columns = columns.asIntBuffer();
  }

  @Override
  void read(long firstRow, int rows) throws IOException {
    resize(0);
    nextEntry = 0;
    reader.read(new Range(firstRow, firstRow + rows), this);
  }

  @Override
  public boolean add(int column, double value) {
    if (nextEntry == maxEntries) {
      return false;
    }
    columns.put(nextEntry, column);
    setValueAt(nextEntry++, value);
    return true;
  }

  @Override
  public void endRow() {
    int row = size();
    resize(row + 1);
    starts[row + 1] = nextEntry;
    measure(row, sumSquares(row), this);
  }

  @Override
  int entries() {
    return starts[size()];
  }

  @Override
  int start(int row) {
    return starts[row];
  }

  @Override
  int end(int row) {
    return starts[row + 1];
  }

  @Override
  int column(int entry) {
    return columns.get(entry);
  }

  @Override
  int index(int row, int entry) {
    return entry;
  }
}
