package io.evenkeel.formats.matrix;

import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.files.RangeReader;
import io.evenkeel.common.job.Range;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Reads any block of a stored array as float64, row by row. */
public final class ArrayReader implements Closeable {
  private static final int WINDOW_BYTES = 1 << 20;

  private final StoredArray array;
  private final StoredType type;
  private final RangeReader file;
  private final long storedEntries;
  private final long cheapGapEntries;
  private final ByteBuffer window;
  private long windowStart;
  private long windowEnd;
  private long bytesRead;

  public ArrayReader(FileSystems fileSystems, StoredArray array) throws IOException {
    this(array.file().open(fileSystems), array.file().length(), array);
  }

  /** Reads through {@code file}, which has so many bytes and is closed with this. */
  public ArrayReader(RangeReader file, long length, StoredArray array) {
    this.array = array;
    this.type = array.type();
    this.storedEntries = (length - array.dataOffset()) / type.bytes();
    this.cheapGapEntries = RangeReader.cheapGapBytes(array.file().path()) / type.bytes();
    this.window =
        ByteBuffer.allocate((int) Math.min(WINDOW_BYTES, length))
            .order(array.bigEndian() ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
    this.file = file;
  }

  /** Reads consecutive entries of an array that is stored by rows. */
  public void readRun(long first, int count, double[] into) throws IOException {
    copy(first, count, count, into, 0, 1);
  }

  /** Reads a block of an array that is stored in any other order. */
  public void readBlock(Range rows, Range columns, double[] into) throws IOException {
    switch (array.order()) {
      case COLUMNS, SLABS -> readSlabs(rows, columns, into);
      case SYMMETRIC -> readTriangle(rows, columns, into, 0);
      case SKEW -> readTriangle(rows, columns, into, 1);
      case ROWS -> throw new IllegalStateException("Rows are read in runs");
    }
  }

  public long bytesRead() {
    return bytesRead;
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  /** A column is a slab of width 1. */
  private void readSlabs(Range rows, Range columns, double[] into) throws IOException {
    int height = (int) rows.length();
    int width = (int) columns.length();
    int full = array.slabColumns();
    for (long left = columns.from() / full * full; left < columns.to(); left += full) {
      int slab = (int) Math.min(full, array.columns() - left);
      long from = Math.max(left, columns.from());
      int count = (int) (Math.min(left + slab, columns.to()) - from);
      long first = left * array.rows() + rows.from() * slab + (from - left);
      long wanted = (long) height * slab;
      long ahead = (array.rows() - height) * slab <= cheapGapEntries ? storedEntries : wanted;
      int place = (int) (from - columns.from());
      if (slab == 1) {
        copy(first, height, ahead, into, place, width);
        continue;
      }
      for (int row = 0; row < height; row++) {
        long passed = (long) row * slab;
        copy(first + passed, count, ahead - passed, into, place + row * width, 1);
      }
    }
  }

  /** {@code gap} is 1 if the diagonal is not stored, and the upper triangle is negated. */
  private void readTriangle(Range rows, Range columns, double[] into, int gap) throws IOException {
    int width = (int) columns.length();
    for (long column = columns.from(); column < columns.to(); column++) {
      long top = Math.max(rows.from(), column + gap);
      if (top < rows.to()) {
        int count = (int) (rows.to() - top);
        int place = (int) ((top - rows.from()) * width + column - columns.from());
        long ahead = array.rows() - column - count <= cheapGapEntries ? storedEntries : count;
        copy(packed(top, column, gap), count, ahead, into, place, width);
      }
    }
    for (long row = rows.from(); row < rows.to(); row++) {
      int start = (int) ((row - rows.from()) * width);
      if (gap == 1 && columns.from() <= row && row < columns.to()) {
        into[start + (int) (row - columns.from())] = 0;
      }
      long left = Math.max(columns.from(), row + 1);
      if (left < columns.to()) {
        int count = (int) (columns.to() - left);
        int place = start + (int) (left - columns.from());
        long ahead = packed(rows.to(), rows.to(), gap) + 1 - packed(left, row, gap);
        copy(packed(left, row, gap), count, ahead, into, place, 1);
        for (int i = 0; gap == 1 && i < count; i++) {
          into[place + i] = 0 - into[place + i];
        }
      }
    }
  }

  /** Where an entry of the lower triangle is stored. */
  private long packed(long down, long across, int gap) {
    return across * (array.rows() - gap) - across * (across - 1) / 2 + down - across - gap;
  }

  /** {@code ahead} is how many entries from the first are worth reading while the file is there. */
  private void copy(long first, int count, long ahead, double[] into, int place, int step)
      throws IOException {
    int size = type.bytes();
    for (int done = 0; done < count; ) {
      long next = first + done;
      if (next < windowStart || next >= windowEnd) {
        load(next, Math.max(ahead, count) - done);
      }
      int run = (int) Math.min(count - done, windowEnd - next);
      int offset = (int) (next - windowStart) * size;
      int to = place + done * step;
      for (int i = 0; i < run; i++) {
        into[to + i * step] = type.get(window, offset + i * size);
      }
      done += run;
    }
  }

  private void load(long first, long wanted) throws IOException {
    int size = type.bytes();
    int count = (int) Math.min(Math.min(wanted, storedEntries - first), window.capacity() / size);
    if (count <= 0) {
      throw new EOFException(array.file().path() + " ends before entry " + first);
    }
    file.read(array.dataOffset() + first * size, window.clear().limit(count * size));
    windowStart = first;
    windowEnd = first + count;
    bytesRead += window.limit();
  }
}
