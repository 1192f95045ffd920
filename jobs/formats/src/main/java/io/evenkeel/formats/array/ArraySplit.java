package io.evenkeel.formats.array;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.BadInputException;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.job.Range;
import io.evenkeel.formats.io.PinnedFile;
import io.evenkeel.formats.matrix.ArrayReader;
import io.evenkeel.formats.matrix.StoredArray;
import io.evenkeel.formats.matrix.StoredType;
import io.evenkeel.formats.spi.BatchSink;
import io.evenkeel.formats.spi.InputSplit;
import io.evenkeel.formats.spi.ReadResult;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.function.DoubleConsumer;

/** Rows of arrays. In one divisible part a unit is a row. Other parts are together one unit. */
public record ArraySplit(@JsonProperty("parts") List<ArrayFile> parts) implements InputSplit {
  private static final double BYTE_SECONDS = 6e-10;
  private static final double INFLATED_BYTE_SECONDS = 4e-9;
  private static final double FILE_SECONDS = 0.002;
  private static final int BATCH_VALUES = 1 << 14;
  private static final int REPORT_VALUES = 1 << 18;

  /** The most values that are reordered at once, on the heap. */
  private static final int BLOCK_VALUES = 1 << 22;

  public ArraySplit {
    parts = List.copyOf(parts);
  }

  @Override
  public long units() {
    return byRows() ? parts.get(0).rows() : 1;
  }

  @Override
  public List<PinnedFile> pinned() {
    return parts.stream().map(part -> part.segment().file()).toList();
  }

  @Override
  public double cpuSeconds() {
    return parts.stream().mapToDouble(ArraySplit::cpuSeconds).sum();
  }

  @Override
  public String describe(Range units) {
    String first = FileSystems.name(pinned().get(0).path());
    return byRows()
        ? "rows " + units.inWords() + " of " + first
        : first + (parts.size() == 1 ? "" : " and " + (parts.size() - 1) + " more");
  }

  @Override
  public ReadResult read(
      FileSystems fileSystems, Range units, BatchSink sink, DoubleConsumer progress)
      throws IOException {
    long records = 0;
    long bytes = 0;
    for (int i = 0; i < parts.size(); i++) {
      ArrayFile part = parts.get(i);
      if (part.rows() == 0) {
        continue;
      }
      Range rows = byRows() ? units : new Range(0, part.rows());
      int before = i;
      DoubleConsumer ofPart = fraction -> progress.accept((before + fraction) / parts.size());
      if (part.ids() != null) {
        part.ids().read(fileSystems, rows, sink);
      }
      if (part.layout().isByColumns()) {
        gatherRows(fileSystems, part, rows, sink, ofPart);
      } else {
        streamRows(fileSystems, part, rows, sink, ofPart);
      }
      records += rows.length();
      bytes += byRows() ? rows.length() * part.layout().rowBytes() : part.segment().storedBytes();
    }
    return new ReadResult(bytes, 0, records, 0, null);
  }

  private static void streamRows(
      FileSystems fileSystems, ArrayFile part, Range rows, BatchSink sink, DoubleConsumer progress)
      throws IOException {
    ArrayLayout layout = part.layout();
    long total = rows.length() * layout.shape().columns();
    long run = layout.lengthPrefixed() ? layout.shape().columns() : total;
    Batch batch = new Batch(layout.type(), sink);
    long reportAt = 0;
    try (ArrayCursor in = part.open(fileSystems, rows.from(), rows.to())) {
      for (long done = 0; done < total; ) {
        if (layout.lengthPrefixed() && done % run == 0) {
          checkLength(part, rows.from() + done / run, in.require(Integer.BYTES).getInt());
        }
        done += batch.pass(in.require(layout.type().bytes()), run - done % run);
        if (done >= reportAt) {
          reportAt = done + REPORT_VALUES;
          progress.accept((double) done / (double) total);
        }
      }
      in.verify();
    }
  }

  private static void gatherRows(
      FileSystems fileSystems, ArrayFile part, Range rows, BatchSink sink, DoubleConsumer progress)
      throws IOException {
    ArrayLayout layout = part.layout();
    long columns = layout.shape().columns();
    long height = Math.max(1, BLOCK_VALUES / columns);
    double[] block = new double[(int) Math.min(BLOCK_VALUES, rows.length() * columns)];
    FileSegmentReader bytes = new FileSegmentReader(fileSystems, part.segment());
    StoredArray array = layout.array(part.segment().file(), 0);
    try (ArrayReader in = new ArrayReader(bytes, layout.dataOffset() + layout.dataBytes(), array)) {
      for (long top = rows.from(); top < rows.to(); top += height) {
        Range down = new Range(top, Math.min(rows.to(), top + height));
        for (long left = 0; left < columns; left += BLOCK_VALUES) {
          Range across = new Range(left, Math.min(columns, left + BLOCK_VALUES));
          in.readBlock(down, across, block);
          sink.values(block, (int) (down.length() * across.length()));
        }
        progress.accept((double) (down.to() - rows.from()) / (double) rows.length());
      }
      bytes.verify();
    }
  }

  private static void checkLength(ArrayFile part, long row, int length) {
    long columns = part.layout().shape().columns();
    if (length != columns) {
      throw new BadInputException(
          "%s, row %s: its length is %s, but the first row's is %s. Save vectors of one length."
              .formatted(part.segment().name(), row + 1, length, columns));
    }
  }

  private boolean byRows() {
    return parts.get(0).isDivisible();
  }

  private static double cpuSeconds(ArrayFile part) {
    boolean plain = part.segment().encoding() == FileSegment.Encoding.PLAIN;
    return FILE_SECONDS
        + (double) part.layout().dataBytes() * (plain ? BYTE_SECONDS : INFLATED_BYTE_SECONDS);
  }

  /** Decodes values for a sink. */
  private static final class Batch {
    private final StoredType type;
    private final BatchSink sink;
    private final double[] doubles = new double[BATCH_VALUES];

    Batch(StoredType type, BatchSink sink) {
      this.type = type;
      this.sink = sink;
    }

    /** Passes on at most so many of the values that remain in a buffer, and returns how many. */
    int pass(ByteBuffer bytes, long max) throws IOException {
      int count = (int) Math.min(Math.min(max, BATCH_VALUES), bytes.remaining() / type.bytes());
      int start = bytes.position();
      if (type.suitsKernels() && bytes.order().equals(ByteOrder.LITTLE_ENDIAN)) {
        sink.values(
            bytes.slice(start, count * type.bytes()).order(ByteOrder.LITTLE_ENDIAN),
            type.computedAs());
      } else {
        for (int i = 0; i < count; i++) {
          doubles[i] = type.get(bytes, start + i * type.bytes());
        }
        sink.values(doubles, count);
      }
      bytes.position(start + count * type.bytes());
      return count;
    }
  }
}
