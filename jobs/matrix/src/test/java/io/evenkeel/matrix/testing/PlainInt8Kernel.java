package io.evenkeel.matrix.testing;

import io.evenkeel.matrix.kernel.HitLimits;
import io.evenkeel.matrix.kernel.Hits;
import io.evenkeel.matrix.kernel.Int8Kernel;
import java.nio.ByteBuffer;

/**
 * Multiplies in plain 32-bit arithmetic, and fails on a vector that is larger than a kernel takes.
 *
 * @param fault is taken from one entry
 */
public record PlainInt8Kernel(boolean addsIn16Bits, int fault) implements Int8Kernel {
  @Override
  public int scan(
      ByteBuffer left,
      ByteBuffer right,
      int dimension,
      HitLimits limits,
      HitLimits otherLimits,
      Hits hits) {
    int[][] rows = vectors(left, dimension, LEFT_ZERO);
    int[][] columns = vectors(right, dimension, 0);
    hits.clear();
    int sum = 0;
    for (int row = 0; row < rows.length; row++) {
      for (int column = 0; column < columns.length; column++) {
        int entry = row + column == 0 ? -fault : 0;
        for (int i = 0; i < dimension; i++) {
          entry += rows[row][i] * columns[column][i];
        }
        sum += entry;
        if (entry > limits.rows()[row] + limits.columns()[column]
            || entry > otherLimits.rows()[row] + otherLimits.columns()[column]) {
          hits.add(row, column, entry);
        }
      }
    }
    return sum;
  }

  private int[][] vectors(ByteBuffer bytes, int dimension, int zero) {
    int[][] vectors = new int[bytes.capacity() / dimension][dimension];
    for (int at = 0; at < bytes.capacity(); at++) {
      vectors[at / dimension][at % dimension] = (byte) (bytes.get(at) - zero);
    }
    for (int[] vector : vectors) {
      if (addsIn16Bits) {
        requireSmall(vector);
      }
    }
    return vectors;
  }

  private static void requireSmall(int[] vector) {
    int[] squares = new int[2 * (vector.length / BLOCK + 1)];
    for (int i = 0; i < vector.length; i += 2) {
      int half = i / BLOCK * 2 + i / 2 % 2;
      squares[half] += vector[i] * vector[i] + vector[i + 1] * vector[i + 1];
      if (Math.abs(vector[i]) + Math.abs(vector[i + 1]) > MAX_PAIR_SUM
          || squares[half] > MAX_HALF_BLOCK_LENGTH * MAX_HALF_BLOCK_LENGTH) {
        throw new AssertionError("Too large at entry " + i);
      }
    }
  }
}
