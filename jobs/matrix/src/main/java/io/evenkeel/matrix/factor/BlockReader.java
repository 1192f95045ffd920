package io.evenkeel.matrix.factor;

import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.files.RangeReader;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.matrix.kernel.Block;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.function.DoubleConsumer;

/** Reads blocks of a dense factor in their stored order, converting the entries if need be. */
public final class BlockReader implements Closeable {
  /** Large enough to be worth a request to a DataNode, and small enough to cancel between two. */
  private static final int REQUEST_BYTES = 8 << 20;

  private static final int STAGING_BYTES = 2 << 20;

  private final DenseFactor factor;

  private final RangeReader reader;
  private final int cheapGapBytes;
  private final int entryBytes;
  private final long lineBytes;
  private ByteBuffer staging = ByteBuffer.allocate(0);
  private long bytesRead;

  public BlockReader(FileSystems fileSystems, DenseFactor factor) throws IOException {
    this.factor = factor;

    this.cheapGapBytes = RangeReader.cheapGapBytes(factor.file().path());
    this.entryBytes = factor.type().bytes();
    this.lineBytes = factor.lineLength() * entryBytes;
    this.reader = factor.file().open(fileSystems);
  }

  /**
   * Fills a packed block, which has the factor's order, from this corner of the factor.
   *
   * @param onProgress is told the share done after each request, and may throw to stop the reading
   */
  public void read(long row, long column, Block into, DoubleConsumer onProgress)
      throws IOException {
    long start =
        factor.dataOffset()
            + (factor.rowMajor()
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

  public long bytesRead() {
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
    int max = (asStored ? REQUEST_BYTES : STAGING_BYTES) / entryBytes;
    for (int done = 0; done < count; done += max) {
      int entries = Math.min(max, count - done);
      long position = start + (long) done * entryBytes;
      if (asStored) {
        fetch(position, into.data().slice((first + done) * entryBytes, entries * entryBytes));
      } else {
        stage(position, entries * entryBytes);
        copyFromStaging(0, into, first + done, entries);
      }
      onProgress.accept((first + done + entries) / ((double) into.rows() * into.columns()));
    }
  }

  private void readThroughGaps(long start, Block into, DoubleConsumer onProgress)
      throws IOException {
    int length = into.lineLength();
    int stride = (int) lineBytes;
    int max = STAGING_BYTES / stride;
    for (int first = 0; first < into.lines(); first += max) {
      int lines = Math.min(max, into.lines() - first);
      stage(start + first * lineBytes, (lines - 1) * stride + length * entryBytes);
      for (int line = 0; line < lines; line++) {
        copyFromStaging(line * stride, into, (first + line) * length, length);
      }
      onProgress.accept((double) (first + lines) / into.lines());
    }
  }

  private void stage(long position, int bytes) throws IOException {
    if (staging.capacity() < bytes) {
      staging =
          ByteBuffer.allocate(bytes)
              .order(factor.bigEndian() ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
    }
    fetch(position, staging.clear().limit(bytes));
  }

  private void copyFromStaging(int offset, Block into, int first, int count) {
    if (needsNoConversion(into)) {
      into.data().put(first * entryBytes, staging, offset, count * entryBytes);
      return;
    }
    ElementType type = into.type();
    for (int i = 0; i < count; i++) {
      double value = factor.type().get(staging, offset + i * entryBytes);
      type.put(into.data(), (first + i) * type.bytes(), value);
    }
  }

  private boolean needsNoConversion(Block into) {
    return into.type() == factor.type() && !factor.bigEndian();
  }

  private void fetch(long position, ByteBuffer into) throws IOException {
    bytesRead += into.remaining();
    reader.read(position, into);
  }
}
