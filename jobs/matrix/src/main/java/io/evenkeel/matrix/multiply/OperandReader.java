package io.evenkeel.matrix.multiply;

import io.evenkeel.common.files.FileSystems;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.matrix.factor.Operand;
import io.evenkeel.matrix.kernel.Block;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.function.DoubleConsumer;

/** Reads blocks of an operand as a product wants them: in either order, and scaled for cosines. */
final class OperandReader implements Closeable {
  private static final int STAGING_ENTRIES = 1 << 19;

  /** So that turning them fills whole cache lines. */
  private static final int LEAST_STAGED_LINES = 16;

  private final Operand operand;
  private final BlockReader blocks;
  private final LengthReader lengths;
  private final boolean scalesRows;

  OperandReader(FileSystems fileSystems, Operand operand, LengthReader lengths, boolean scalesRows)
      throws IOException {
    this.operand = operand;
    this.blocks = new BlockReader(fileSystems, operand);
    this.lengths = lengths;
    this.scalesRows = scalesRows;
  }

  /**
   * Fills a packed block from this corner of the operand.
   *
   * @param onProgress hears the share done after each request, and may throw to stop the reading
   */
  void read(long row, long column, Block into, DoubleConsumer onProgress) throws IOException {
    if (into.rowMajor() == operand.rowMajor()) {
      blocks.read(row, column, into, onProgress);
    } else {
      readTurned(row, column, into, onProgress);
    }
    Block vectors = scalesRows ? into : into.transposed();
    double[] divisors = lengths.read(scalesRows ? row : column, vectors.rows());
    if (divisors != null) {
      divideRows(vectors, divisors);
    }
  }

  long bytesRead() {
    return blocks.bytesRead();
  }

  @Override
  public void close() throws IOException {
    blocks.close();
  }

  private void readTurned(long row, long column, Block into, DoubleConsumer onProgress)
      throws IOException {
    int lines = into.lineLength();
    int length = Math.min(into.lines(), STAGING_ENTRIES / Math.min(lines, LEAST_STAGED_LINES));
    lines = Math.min(lines, STAGING_ENTRIES / length);
    int height = operand.rowMajor() ? lines : length;
    int width = operand.rowMajor() ? length : lines;
    ByteBuffer staging =
        ByteBuffer.allocate(height * width * into.type().bytes()).order(ByteOrder.LITTLE_ENDIAN);
    for (int top = 0; top < into.rows(); top += height) {
      Block band = into.rows(top, Math.min(into.rows(), top + height));
      for (int left = 0; left < into.columns(); left += width) {
        Block piece = band.columns(left, Math.min(into.columns(), left + width));
        Block stored =
            Block.packed(staging, into.type(), piece.rows(), piece.columns(), operand.rowMajor());
        double done = (top + (double) band.rows() * left / into.columns()) / into.rows();
        blocks.read(row + top, column + left, stored, share -> onProgress.accept(done));
        piece.copyFrom(stored);
      }
    }
  }

  private static void divideRows(Block block, double[] divisors) {
    ByteBuffer data = block.data();
    boolean single = block.type() == ElementType.FLOAT32;
    for (int line = 0; line < block.lines(); line++) {
      int start = line * block.stride();
      for (int i = 0; i < block.lineLength(); i++) {
        double divisor = divisors[block.rowMajor() ? line : i];
        if (single) {
          int offset = (start + i) * Float.BYTES;
          data.putFloat(offset, (float) (data.getFloat(offset) / divisor));
        } else {
          int offset = (start + i) * Double.BYTES;
          data.putDouble(offset, data.getDouble(offset) / divisor);
        }
      }
    }
  }
}
