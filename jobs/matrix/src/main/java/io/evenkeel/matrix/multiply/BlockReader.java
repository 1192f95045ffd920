package io.evenkeel.matrix.multiply;

import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.files.RangeReader;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.matrix.factor.Operand;
import io.evenkeel.matrix.kernel.Block;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.function.DoubleConsumer;

/** Reads blocks of an operand in their stored order, converting the entries if need be. */
final class BlockReader implements Closeable {
  /** Large enough to repay a request to a DataNode, and small enough to cancel between two. */
  private static final int REQUEST_BYTES = 8 << 20;

  private static final int STAGING_BYTES = 2 << 20;

  private final Operand operand;

  private final RangeReader reader;
  private final int cheapGapBytes;
  private final int entryBytes;
  private final long lineBytes;
  private ByteBuffer staging = ByteBuffer.allocate(0);
  private long bytesRead;

  BlockReader(FileSystems fileSystems, Operand operand) throws IOException {
    this.operand = operand;

    this.cheapGapBytes = RangeReader.cheapGapBytes(operand.file().path());
    this.entryBytes = operand.type().bytes();
    this.lineBytes = operand.lineLength() * entryBytes;
    this.reader = operand.file().open(fileSystems);
  }

  /**
   * Fills a packed block, which has the operand's order, from this corner of the operand.
   *
   * @param onProgress hears the share done after each request, and may throw to stop the reading
   */
  void read(long row, long column, Block into, DoubleConsumer onProgress) throws IOException {
    long start =
        operand.dataOffset()
            + (operand.rowMajor()
                ? row * lineBytes + column * entryBytes
                : column * lineBytes + row * entryBytes);
    int lines = into.lines();
    int length = into.lineLength();
    long gap = lineBytes - (long) length * entryBytes;
    if (gap == 0) {
      readRun(start, into, 0, lines * length, onProgress);
    } else if (gap <= cheapGapBytes && 2 * lineBytes <= STAGING_BYTES) {
      readThroughGaps(start, into, onProgress);
    } else {
      for (int line = 0; line < lines; line++) {
        readRun(start + line * lineBytes, into, line * length, length, onProgress);
      }
    }
  }

  long bytesRead() {
    return bytesRead;
  }

  @Override
  public void close() throws IOException {
    reader.close();
  }

  /** Reads entries that are consecutive both in the file and in the block. */
  private void readRun(long start, Block into, int first, int count, DoubleConsumer onProgress)
      throws IOException {
    boolean asStored = needsNoConversion(into);
    int most = (asStored ? REQUEST_BYTES : STAGING_BYTES) / entryBytes;
    for (int done = 0; done < count; done += most) {
      int entries = Math.min(most, count - done);
      long position = start + (long) done * entryBytes;
      if (asStored) {
        fetch(position, into.data().slice((first + done) * entryBytes, entries * entryBytes));
      } else {
        stage(position, entries * entryBytes);
        unstage(0, into, first + done, entries);
      }
      onProgress.accept((first + done + entries) / ((double) into.rows() * into.columns()));
    }
  }

  private void readThroughGaps(long start, Block into, DoubleConsumer onProgress)
      throws IOException {
    int length = into.lineLength();
    int stride = (int) lineBytes;
    int most = STAGING_BYTES / stride;
    for (int first = 0; first < into.lines(); first += most) {
      int lines = Math.min(most, into.lines() - first);
      stage(start + first * lineBytes, (lines - 1) * stride + length * entryBytes);
      for (int line = 0; line < lines; line++) {
        unstage(line * stride, into, (first + line) * length, length);
      }
      onProgress.accept((double) (first + lines) / into.lines());
    }
  }

  private void stage(long position, int bytes) throws IOException {
    if (staging.capacity() < bytes) {
      staging =
          ByteBuffer.allocate(bytes)
              .order(operand.bigEndian() ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
    }
    fetch(position, staging.clear().limit(bytes));
  }

  private void unstage(int offset, Block into, int first, int count) {
    if (needsNoConversion(into)) {
      into.data().put(first * entryBytes, staging, offset, count * entryBytes);
      return;
    }
    ElementType type = into.type();
    for (int i = 0; i < count; i++) {
      double value = operand.type().get(staging, offset + i * entryBytes);
      type.put(into.data(), (first + i) * type.bytes(), value);
    }
  }

  private boolean needsNoConversion(Block into) {
    return into.type() == operand.type() && !operand.bigEndian();
  }

  private void fetch(long position, ByteBuffer into) throws IOException {
    bytesRead += into.remaining();
    reader.read(position, into);
  }
}
