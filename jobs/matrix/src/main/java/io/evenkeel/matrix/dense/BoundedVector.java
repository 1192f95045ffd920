package io.evenkeel.matrix.dense;

import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.matrix.kernel.Block;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** A vector, and beside each entry the sum of the magnitudes of the terms that went into it. */
final class BoundedVector {
  final double[] values;
  final double[] magnitudes;

  BoundedVector(int length) {
    this.values = new double[length];
    this.magnitudes = new double[length];
  }

  BoundedVector copy() {
    BoundedVector copy = new BoundedVector(values.length);
    System.arraycopy(values, 0, copy.values, 0, values.length);
    System.arraycopy(magnitudes, 0, copy.magnitudes, 0, values.length);
    return copy;
  }

  void clear() {
    Arrays.fill(values, 0);
    Arrays.fill(magnitudes, 0);
  }

  /**
   * Adds m·x to the values and |m|·|x| to the magnitudes.
   *
   * @param at the entry that m's first row adds to
   * @param xAt the entry of x that m's first column multiplies
   */
  void addProduct(int at, Block m, BoundedVector x, int xAt) {
    // Four lines at a time, so that the processor has independent sums to work on.
    int line = 0;
    for (; line + 4 <= m.lines(); line += 4) {
      if (m.rowMajor()) {
        addFourRows(at, m, line, x, xAt);
      } else {
        addFourColumns(at, m, line, x, xAt);
      }
    }
    for (; line < m.lines(); line++) {
      if (m.rowMajor()) {
        addRow(at, m, line, x, xAt);
      } else {
        addColumn(at, m, line, x, xAt);
      }
    }
  }

  private void addFourRows(int at, Block m, int row, BoundedVector x, int xAt) {
    ByteBuffer data = m.data();
    ElementType type = m.type();
    int size = type.bytes();
    int stride = m.stride() * size;
    int offset = m.offset(row, 0);
    double value0 = 0;
    double value1 = 0;
    double value2 = 0;
    double value3 = 0;
    double magnitude0 = 0;
    double magnitude1 = 0;
    double magnitude2 = 0;
    double magnitude3 = 0;
    for (int j = xAt; j < xAt + m.columns(); j++, offset += size) {
      double value = x.values[j];
      double magnitude = x.magnitudes[j];
      double m0 = type.get(data, offset);
      double m1 = type.get(data, offset + stride);
      double m2 = type.get(data, offset + 2 * stride);
      double m3 = type.get(data, offset + 3 * stride);
      value0 += m0 * value;
      value1 += m1 * value;
      value2 += m2 * value;
      value3 += m3 * value;
      magnitude0 += Math.abs(m0) * magnitude;
      magnitude1 += Math.abs(m1) * magnitude;
      magnitude2 += Math.abs(m2) * magnitude;
      magnitude3 += Math.abs(m3) * magnitude;
    }
    add(at + row, value0, magnitude0);
    add(at + row + 1, value1, magnitude1);
    add(at + row + 2, value2, magnitude2);
    add(at + row + 3, value3, magnitude3);
  }

  private void addFourColumns(int at, Block m, int column, BoundedVector x, int xAt) {
    ByteBuffer data = m.data();
    ElementType type = m.type();
    int size = type.bytes();
    int stride = m.stride() * size;
    int offset = m.offset(0, column);
    int j = xAt + column;
    double value0 = x.values[j];
    double value1 = x.values[j + 1];
    double value2 = x.values[j + 2];
    double value3 = x.values[j + 3];
    double magnitude0 = x.magnitudes[j];
    double magnitude1 = x.magnitudes[j + 1];
    double magnitude2 = x.magnitudes[j + 2];
    double magnitude3 = x.magnitudes[j + 3];
    for (int i = at; i < at + m.rows(); i++, offset += size) {
      double m0 = type.get(data, offset);
      double m1 = type.get(data, offset + stride);
      double m2 = type.get(data, offset + 2 * stride);
      double m3 = type.get(data, offset + 3 * stride);
      add(
          i,
          m0 * value0 + m1 * value1 + m2 * value2 + m3 * value3,
          Math.abs(m0) * magnitude0
              + Math.abs(m1) * magnitude1
              + Math.abs(m2) * magnitude2
              + Math.abs(m3) * magnitude3);
    }
  }

  private void addRow(int at, Block m, int row, BoundedVector x, int xAt) {
    double value = 0;
    double magnitude = 0;
    for (int j = 0; j < m.columns(); j++) {
      double entry = m.get(row, j);
      value += entry * x.values[xAt + j];
      magnitude += Math.abs(entry) * x.magnitudes[xAt + j];
    }
    add(at + row, value, magnitude);
  }

  private void addColumn(int at, Block m, int column, BoundedVector x, int xAt) {
    double value = x.values[xAt + column];
    double magnitude = x.magnitudes[xAt + column];
    for (int i = 0; i < m.rows(); i++) {
      double entry = m.get(i, column);
      add(at + i, entry * value, Math.abs(entry) * magnitude);
    }
  }

  private void add(int index, double value, double magnitude) {
    values[index] += value;
    magnitudes[index] += magnitude;
  }
}
