package io.evenkeel.matrix.kernel;

import io.evenkeel.common.job.KernelInfo;
import java.io.IOException;
import java.nio.file.Path;

/** The kernel for where no native library loads. It computes in float64, whatever the type. */
final class JavaKernel implements Kernel {
  // A piece of B of this size stays in the processor's second cache.
  private static final int DEPTH = 128;
  private static final int WIDTH = 512;

  private final KernelInfo info;

  JavaKernel(String fallbackCause) {
    this.info = new KernelInfo("Java", fallbackCause);
  }

  @Override
  public KernelInfo info() {
    return info;
  }

  @Override
  public void multiplyAdd(Block a, Block b, Block c) {
    double[][] piece = new double[Math.min(DEPTH, b.rows())][Math.min(WIDTH, b.columns())];
    double[] sums = new double[piece[0].length];
    for (int left = 0; left < b.columns(); left += WIDTH) {
      int width = Math.min(WIDTH, b.columns() - left);
      for (int top = 0; top < b.rows(); top += DEPTH) {
        int depth = Math.min(DEPTH, b.rows() - top);
        for (int step = 0; step < depth; step++) {
          load(b, top + step, left, piece[step], width);
        }
        for (int row = 0; row < c.rows(); row++) {
          load(c, row, left, sums, width);
          addRow(a, row, top, depth, piece, sums, width);
          store(sums, width, c, row, left);
        }
      }
    }
  }

  @Override
  public OffHeapMemory allocate(int bytes, Path scratch) throws IOException {
    return MappedMemory.allocate(bytes, scratch);
  }

  private static void addRow(
      Block a, int row, int top, int depth, double[][] piece, double[] sums, int width) {
    int step = 0;
    for (; step + 4 <= depth; step += 4) {
      double a0 = a.get(row, top + step);
      double a1 = a.get(row, top + step + 1);
      double a2 = a.get(row, top + step + 2);
      double a3 = a.get(row, top + step + 3);
      double[] b0 = piece[step];
      double[] b1 = piece[step + 1];
      double[] b2 = piece[step + 2];
      double[] b3 = piece[step + 3];
      // The compiler vectorises this only while every array has the same plain index.
      for (int j = 0; j < width; j++) {
        sums[j] += a0 * b0[j] + a1 * b1[j] + a2 * b2[j] + a3 * b3[j];
      }
    }
    for (; step < depth; step++) {
      double a0 = a.get(row, top + step);
      double[] b0 = piece[step];
      for (int j = 0; j < width; j++) {
        sums[j] += a0 * b0[j];
      }
    }
  }

  private static void load(Block from, int row, int left, double[] into, int width) {
    for (int j = 0; j < width; j++) {
      into[j] = from.get(row, left + j);
    }
  }

  private static void store(double[] from, int width, Block into, int row, int left) {
    for (int j = 0; j < width; j++) {
      into.set(row, left + j, from[j]);
    }
  }
}
