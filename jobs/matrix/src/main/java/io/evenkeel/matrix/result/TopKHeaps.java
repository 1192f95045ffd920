package io.evenkeel.matrix.result;

import io.evenkeel.formats.matrix.SparseWriter;
import java.io.IOException;
import java.util.Arrays;

/**
 * Each row's largest entries, in a binary heap with the worst on top. Ties go to the lower column.
 */
final class TopKHeaps implements SelectedEntries {
  private final EntryBuffer slots;
  private final int[] counts;

  /** Apart from the slots, since they are asked for far more often than anything is added. */
  private final double[] thresholds;

  TopKHeaps(EntryBuffer slots, int rows) {
    this.slots = slots;
    this.counts = new int[rows];
    this.thresholds = new double[rows];
    Arrays.fill(thresholds, Double.NEGATIVE_INFINITY);
  }

  @Override
  public boolean add(int row, int column, double value) {
    if (counts[row] < slots.perRow()) {
      siftUp(row, counts[row]++, column, value);
    } else if (beats(column, value, row, 0)) {
      siftDown(row, counts[row], column, value);
    } else {
      return false;
    }
    if (counts[row] == slots.perRow()) {
      thresholds[row] = Math.nextUp(slots.value(row, 0));
    }
    return true;
  }

  @Override
  public double threshold(int row) {
    return thresholds[row];
  }

  @Override
  public void drain(int row, SparseWriter writer) throws IOException {
    for (int last = counts[row] - 1; last > 0; last--) {
      int column = slots.column(row, last);
      double value = slots.value(row, last);
      slots.move(row, 0, last);
      siftDown(row, last, column, value);
    }
    for (int slot = 0; slot < counts[row]; slot++) {
      writer.add(slots.column(row, slot), slots.value(row, slot));
    }
  }

  @Override
  public void close() {}

  private void siftUp(int row, int from, int column, double value) {
    int slot = from;
    while (slot > 0 && !beats(column, value, row, (slot - 1) / 2)) {
      slots.move(row, (slot - 1) / 2, slot);
      slot = (slot - 1) / 2;
    }
    slots.set(row, slot, column, value);
  }

  /** Replaces the top of a heap of this size. */
  private void siftDown(int row, int size, int column, double value) {
    int slot = 0;
    for (int child = 1; child < size; child = 2 * slot + 1) {
      if (child + 1 < size
          && beats(slots.column(row, child), slots.value(row, child), row, child + 1)) {
        child++;
      }
      if (!beats(column, value, row, child)) {
        break;
      }
      slots.move(row, child, slot);
      slot = child;
    }
    slots.set(row, slot, column, value);
  }

  private boolean beats(int column, double value, int row, int slot) {
    double other = slots.value(row, slot);
    return value > other || (value == other && column < slots.column(row, slot));
  }
}
