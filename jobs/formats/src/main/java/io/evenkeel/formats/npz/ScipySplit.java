package io.evenkeel.formats.npz;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.job.Range;
import io.evenkeel.formats.array.ArrayCursor;
import io.evenkeel.formats.array.ArrayFile;
import io.evenkeel.formats.array.FileSegment;
import io.evenkeel.formats.io.PinnedFile;
import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.formats.spi.BatchBuilder;
import io.evenkeel.formats.spi.BatchSink;
import io.evenkeel.formats.spi.InputSplit;
import io.evenkeel.formats.spi.ReadResult;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleConsumer;
import java.util.stream.Stream;

/**
 * One file of {@code scipy.sparse.save_npz}. Unless it is deflated, a unit is a line of its layout.
 *
 * @param block the values in {@code data} for each inner index
 * @param firstRow its place among the input's parts
 * @param data flattened
 */
public record ScipySplit(
    @JsonProperty("layout") Layout layout,
    @JsonProperty("shape") Shape shape,
    @JsonProperty("block") Shape block,
    @JsonProperty("firstRow") long firstRow,
    @JsonProperty("outer") ArrayFile outer,
    @JsonProperty("inner") ArrayFile inner,
    @JsonProperty("data") ArrayFile data)
    implements InputSplit {
  private static final double ENTRY_SECONDS = 6e-8;
  private static final int REPORT_MASK = (1 << 16) - 1;

  /** SciPy's layouts, with their arrays of indices and what a line is. */
  public enum Layout {
    @JsonProperty("CSR")
    CSR("indptr", "indices", 1, "rows"),
    @JsonProperty("CSC")
    CSC("indptr", "indices", 1, "columns"),
    @JsonProperty("BSR")
    BSR("indptr", "indices", 3, "rows of blocks"),
    @JsonProperty("COO")
    COO("row", "col", 1, "entries"),
    @JsonProperty("DIA")
    DIA("offsets", "offsets", 2, "diagonals");

    private final String outer;
    private final String inner;
    private final int dataAxes;
    private final String lines;

    Layout(String outer, String inner, int dataAxes, String lines) {
      this.outer = outer;
      this.inner = inner;
      this.dataAxes = dataAxes;
      this.lines = lines;
    }

    String outer() {
      return outer;
    }

    String inner() {
      return inner;
    }

    int dataAxes() {
      return dataAxes;
    }

    /** Whether the outer array says where each line's inner indices begin. Otherwise it has one. */
    boolean isCompressed() {
      return this != COO && this != DIA;
    }
  }

  public ScipySplit {
    if (Math.min(shape.rows(), shape.columns()) < 0
        || Math.max(block.rows(), block.columns()) > Integer.MAX_VALUE
        || (layout == Layout.BSR
            && (block.entries() == 0
                || shape.rows() % block.rows() != 0
                || shape.columns() % block.columns() != 0))) {
      throw data.segment().damaged("it does not fit the shape " + shape);
    }
    long outerLength =
        switch (layout) {
          case CSR, BSR -> shape.rows() / block.rows() + 1;
          case CSC -> shape.columns() + 1;
          case COO, DIA -> inner.rows();
        };
    if (!outer.layout().shape().equals(Shape.of(outerLength))
        || inner.layout().shape().axes() != 1
        || (double) inner.rows() * (double) block.entries() != (double) data.rows()) {
      throw outer.segment().damaged("its length does not fit the other arrays");
    }
  }

  @Override
  public long units() {
    return isDivisible() ? lines() : 1;
  }

  @Override
  public List<PinnedFile> pinned() {
    return List.of(data.segment().file());
  }

  @Override
  public double cpuSeconds() {
    return (double) (data.rows() + outer.rows()) * ENTRY_SECONDS;
  }

  @Override
  public String describe(Range units) {
    String name = FileSystems.name(data.segment().file().path());
    return isDivisible() ? layout.lines + " " + units.inWords() + " of " + name : name;
  }

  @Override
  public ReadResult read(
      FileSystems fileSystems, Range units, BatchSink sink, DoubleConsumer progress)
      throws IOException {
    long from = isDivisible() ? units.from() : 0;
    long to = isDivisible() ? units.to() : lines();
    boolean compressed = layout.isCompressed();
    BatchBuilder batch = new BatchBuilder(sink);
    try (ArrayCursor outers = outer.open(fileSystems, from, to + (compressed ? 1 : 0))) {
      long first = compressed ? index(outers, outer, 0, from == 0 ? 0 : inner.rows()) : from;
      long next = first;
      try (ArrayCursor inners = inner.open(fileSystems, first, inner.rows());
          ArrayCursor values = data.open(fileSystems, first * block.entries(), data.rows())) {
        Decoder decoder = new Decoder(outers, inners, values, batch);
        for (long line = from; line < to; line++) {
          long end = compressed ? index(outers, outer, next, inner.rows()) : next + 1;
          for (; next < end; next++) {
            decoder.decode(line);
            if ((next & REPORT_MASK) == 0) {
              progress.accept((double) (line - from) / (double) (to - from));
            }
          }
        }
        outers.verify();
        inners.verify();
        values.verify();
      }
      batch.flush();
      long entries = (next - first) * block.entries();
      return new ReadResult(
          entries * data.layout().rowBytes() + (next - first) * inner.layout().rowBytes(),
          0,
          entries,
          0,
          null);
    }
  }

  ScipySplit copiedTo(Map<PinnedFile, PinnedFile> copies) {
    return new ScipySplit(
        layout,
        shape,
        block,
        firstRow,
        outer.copiedTo(copies),
        inner.copiedTo(copies),
        data.copiedTo(copies));
  }

  private static long index(ArrayCursor in, ArrayFile array, long min, long max)
      throws IOException {
    double index = in.next(array.layout().type());
    if (!(index >= (double) min && index <= (double) max && index == Math.rint(index))) {
      throw array
          .segment()
          .damaged("it has %s where only %s to %s can stand".formatted((long) index, min, max));
    }
    return (long) index;
  }

  /** A small array of indices is read whole by each attempt, which costs little. */
  private boolean isDivisible() {
    return data.segment().allowsRanges()
        && Stream.of(outer, inner)
            .allMatch(array -> array.segment().encoding() == FileSegment.Encoding.PLAIN);
  }

  private long lines() {
    return outer.rows() - (layout.isCompressed() ? 1 : 0);
  }

  /** Turns each inner index, and its block of values, into entries. */
  private final class Decoder {
    private final ArrayCursor outers;
    private final ArrayCursor inners;
    private final ArrayCursor values;
    private final BatchBuilder batch;
    private final long rows = shape.rows();
    private final long columns = shape.columns();
    private final long height = block.rows();
    private final long width = block.columns();

    Decoder(ArrayCursor outers, ArrayCursor inners, ArrayCursor values, BatchBuilder batch) {
      this.outers = outers;
      this.inners = inners;
      this.values = values;
      this.batch = batch;
    }

    void decode(long line) throws IOException {
      switch (layout) {
        case CSR -> add(line, below(columns), value());
        case CSC -> add(below(rows), line, value());
        case COO -> add(index(outers, outer, 0, rows - 1), below(columns), value());
        case BSR -> addBlock(line * height, below(columns / width) * width);
        case DIA -> addDiagonal(index(inners, inner, Integer.MIN_VALUE, Integer.MAX_VALUE));
      }
    }

    private void addBlock(long top, long left) throws IOException {
      for (long i = 0; i < height * width; i++) {
        add(top + i / width, left + i % width, value());
      }
    }

    /** A diagonal has a value for each column, and as in SciPy its zeros are padding. */
    private void addDiagonal(long offset) throws IOException {
      for (long column = 0; column < width; column++) {
        double value = value();
        if (value != 0 && column < columns && column >= offset && column - offset < rows) {
          add(column - offset, column, value);
        }
      }
    }

    private long below(long limit) throws IOException {
      return index(inners, inner, 0, limit - 1);
    }

    private double value() throws IOException {
      return values.next(data.layout().type());
    }

    private void add(long row, long column, double value) throws IOException {
      batch.entry(firstRow + row, (int) column, value);
    }
  }
}
