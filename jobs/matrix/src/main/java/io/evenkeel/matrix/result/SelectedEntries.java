package io.evenkeel.matrix.result;

import io.evenkeel.formats.matrix.SparseWriter;
import java.io.Closeable;
import java.io.IOException;

/** The entries of a stripe that are to be written. Threads may add to different rows at once. */
interface SelectedEntries extends Closeable {
  /** Takes an entry, unless the row has no use for it. */
  boolean add(int row, int column, double value) throws IOException;

  /** What an entry to the right of all the row's others must reach to be of use. */
  double threshold(int row);

  /** Writes a row's entries in their final order. */
  void drain(int row, SparseWriter writer) throws IOException;
}
