package io.evenkeel.matrix.toy;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.job.Range;
import io.evenkeel.formats.io.ByteStream;
import io.evenkeel.formats.io.PinnedFile;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.formats.spi.BatchBuilder;
import io.evenkeel.formats.spi.BatchSink;
import io.evenkeel.formats.spi.Encoder;
import io.evenkeel.formats.spi.FileFormat;
import io.evenkeel.formats.spi.Input;
import io.evenkeel.formats.spi.InputSplit;
import io.evenkeel.formats.spi.PartOutput;
import io.evenkeel.formats.spi.ReadResult;
import io.evenkeel.formats.spi.Source;
import io.evenkeel.formats.text.LineException;
import io.evenkeel.formats.text.LineParser;
import io.evenkeel.formats.text.LineSyntax;
import io.evenkeel.formats.text.Preview;
import io.evenkeel.formats.text.TextSource;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.DoubleConsumer;

/**
 * A format that the product knows nothing of, with two kinds of file. The dense kind is built like
 * Parquet: it is written in whole rows, has its shape in a footer made from the parts' metadata,
 * and is split by rows. The sparse kind is like LIBSVM: a row a line, and no count of them.
 */
public final class ToyFormat implements FileFormat, Encoder {
  private static final String DENSE_MAGIC = "TOY1";
  private static final String SPARSE_BANNER = "toy columns=";
  private static final int FOOTER_BYTES = 2 * Long.BYTES;

  @Override
  public List<String> extensions() {
    return List.of(".toy");
  }

  @Override
  public Map<String, Class<?>> descriptors() {
    return Map.of(
        "toy", DenseSource.class, "toyRows", RowSplit.class, "toyLines", SparseSyntax.class);
  }

  @Override
  public Optional<Source> probe(Input input) throws IOException {
    PinnedFile file = input.firstPart();
    if (input.startsWith(DENSE_MAGIC)) {
      try (DataInputStream in =
          new DataInputStream(
              new ByteStream(input.fileSystems(), file, file.length() - FOOTER_BYTES))) {
        return Optional.of(
            new DenseSource(input.name(), file, Shape.of(in.readLong(), in.readLong())));
      }
    }
    if (!input.startsWith(SPARSE_BANNER)) {
      return Optional.empty();
    }
    try (Preview preview = new Preview(input)) {
      int columns = Integer.parseInt(preview.first().text().substring(SPARSE_BANNER.length()));
      return Optional.of(
          new TextSource(
              input.name(),
              preview.withDataAt(0, 1),
              new SparseSyntax(),
              Shape.of(1, columns),
              false));
    }
  }

  @Override
  public Optional<Encoder> encoder(String extension) {
    return Optional.of(this);
  }

  @Override
  public Set<Trait> traits() {
    return Set.of(Trait.WHOLE_ROWS);
  }

  @Override
  public Cost cost(ElementType type) {
    return Cost.TEXT;
  }

  @Override
  public byte[] header(Schema schema) {
    return DENSE_MAGIC.getBytes(US_ASCII);
  }

  @Override
  public Writer open(PartSpec part, PartOutput out) {
    return new Writer() {
      private long written;

      @Override
      public void values(double[] values, int count) throws IOException {
        for (int i = 0; i < count; i++) {
          out.int64(Long.reverseBytes(Double.doubleToLongBits(values[i])));
        }
        written += count;
      }

      @Override
      public String finish() {
        return Long.toString(written / part.columns());
      }
    };
  }

  @Override
  public byte[] footer(Schema schema, List<WrittenPart> parts) {
    long rows = parts.stream().mapToLong(part -> Long.parseLong(part.metadata())).sum();
    return ByteBuffer.allocate(FOOTER_BYTES)
        .putLong(rows)
        .putLong(schema.shape().columns())
        .array();
  }

  record DenseSource(String name, PinnedFile file, Shape shape) implements Source {
    @Override
    public boolean rowsAreKnown() {
      return true;
    }

    @Override
    public ElementType naturalType() {
      return ElementType.FLOAT64;
    }

    @Override
    public List<PinnedFile> pinned() {
      return List.of(file);
    }

    @Override
    public Source copiedTo(Map<PinnedFile, PinnedFile> copies) {
      return new DenseSource(name, copies.getOrDefault(file, file), shape);
    }

    @Override
    public List<InputSplit> splits(int workers) {
      return List.of(new RowSplit(pinned(), shape.rows(), (int) shape.columns()));
    }
  }

  record RowSplit(List<PinnedFile> pinned, long units, int columns) implements InputSplit {
    @Override
    public double cpuSeconds() {
      return 1;
    }

    @Override
    public String describe(Range rows) {
      return "rows " + rows.inWords();
    }

    @Override
    public ReadResult read(
        FileSystems fileSystems, Range rows, BatchSink sink, DoubleConsumer progress)
        throws IOException {
      int rowBytes = columns * Double.BYTES;
      double[] row = new double[columns];
      try (InputStream in =
          new ByteStream(
              fileSystems, pinned.get(0), DENSE_MAGIC.length() + rows.from() * rowBytes)) {
        for (long i = 0; i < rows.length(); i++) {
          ByteBuffer.wrap(in.readNBytes(rowBytes)).asDoubleBuffer().get(row);
          sink.values(row, columns);
        }
      }
      return new ReadResult(rows.length() * rowBytes, 0, rows.length(), 0, null);
    }
  }

  /** Each line is {@code column:value}. */
  record SparseSyntax() implements LineSyntax {
    @Override
    public Source.Contents contents() {
      return Source.Contents.sparse(null, 1);
    }

    @Override
    public LineParser parser(BatchBuilder batch) {
      return new LineParser() {
        private long rows;

        @Override
        public void parse(byte[] bytes, int from, int to, long offset)
            throws IOException, LineException {
          String[] fields = new String(bytes, from, to - from, US_ASCII).split(":", -1);
          if (fields.length != 2) {
            throw new LineException(2, "the entry has no value.");
          }
          batch.entry(rows++, Integer.parseInt(fields[0]), Double.parseDouble(fields[1]));
        }

        @Override
        public long records() {
          return rows;
        }
      };
    }
  }
}
