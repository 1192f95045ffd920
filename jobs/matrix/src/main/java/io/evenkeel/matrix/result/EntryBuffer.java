package io.evenkeel.matrix.result;

import java.nio.ByteBuffer;

/** A fixed number of slots for each row, each for a column and a value, off the heap. */
record EntryBuffer(ByteBuffer memory, int perRow) {
  int column(int row, int slot) {
    return memory.getInt(offset(row, slot));
  }

  double value(int row, int slot) {
    return memory.getDouble(offset(row, slot) + Integer.BYTES);
  }

  void set(int row, int slot, int column, double value) {
    int offset = offset(row, slot);
    memory.putInt(offset, column).putDouble(offset + Integer.BYTES, value);
  }

  void move(int row, int from, int to) {
    set(row, to, column(row, from), value(row, from));
  }

  /** All of a row's. */
  ByteBuffer bytes(int row) {
    return memory.slice(offset(row, 0), perRow * SelectedResult.SLOT_BYTES);
  }

  private int offset(int row, int slot) {
    return (row * perRow + slot) * SelectedResult.SLOT_BYTES;
  }
}
