package io.evenkeel.formats.parquet;

import static io.evenkeel.formats.parquet.Field.type;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.evenkeel.common.BadInputException;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.matrix.IdColumnSpec;
import io.evenkeel.formats.matrix.IdLookup;
import io.evenkeel.formats.matrix.IdType;
import io.evenkeel.formats.matrix.IdWriter;
import io.evenkeel.formats.matrix.RowIds;
import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.formats.spi.BatchSink;
import io.evenkeel.formats.spi.Encoder;
import io.evenkeel.formats.spi.PartOutput;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.MicroSeconds;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.TimestampType;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.UUIDType;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ParquetEncoderTest {
  private static final Encoder ENCODER = new ParquetEncoder();

  private interface Filling {
    void fill(BatchSink sink, int from, int to) throws IOException;
  }

  @TempDir Path directory;
  private int files;

  @Test
  void joinsPartsOfDenseRowsIntoOneFile() throws IOException {
    for (int seed = 0; seed < 40; seed++) {
      Random random = new Random(seed);
      int width = 1 + random.nextInt(1 << random.nextInt(1, 11));
      int rows = seed == 0 ? 300_000 / width : random.nextInt(1, 30);
      ElementType type = seed % 2 == 0 ? ElementType.FLOAT64 : ElementType.FLOAT32;
      double[] numbers = random.doubles((long) rows * width).toArray();

      ReadTable read =
          new ReadTable(
              dense(Shape.of(rows, width), type, null, numbers, 0, random.nextInt(rows), rows));

      assertThat(read.source.naturalType()).isEqualTo(type);
      assertThat(
              read.values.equals(
                  DoubleStream.of(numbers)
                      .mapToObj(number -> type == ElementType.FLOAT32 ? (float) number : number)
                      .toList()))
          .as("seed %s", seed)
          .isTrue();
      assertThat(read.printedIds())
          .isEqualTo(IntStream.range(0, rows).mapToObj(Integer::toString).toList());
    }
  }

  @Test
  void givesIdsTheTypeThatTheyCameWith() throws IOException {
    HexFormat hex = HexFormat.of();
    checkId(type(Type.BOOLEAN), true, "true");
    checkId(type(Type.INT32).setConverted_type(ConvertedType.INT_8), -7, "-7");
    checkId(type(Type.INT32).setConverted_type(ConvertedType.UINT_32), -1, "4294967295");
    checkId(type(Type.INT64), Long.MIN_VALUE, "-9223372036854775808");
    checkId(type(Type.INT64).setConverted_type(ConvertedType.UINT_64), -1L, "18446744073709551615");
    checkId(type(Type.FLOAT), 1.5f, "1.5");
    checkId(type(Type.DOUBLE), 0.1, "0.1");
    checkId(Field.text(), "007 é", "007 é");
    checkId(type(Type.BYTE_ARRAY), hex.parseHex("00ff"), "00ff");
    checkId(type(Type.INT32).setConverted_type(ConvertedType.DATE), 365, "1971-01-01");
    checkId(type(Type.INT32).setConverted_type(ConvertedType.TIME_MILLIS), 1500, "00:00:01.5");
    checkId(
        type(Type.INT64)
            .setLogicalType(
                LogicalType.TIMESTAMP(
                    new TimestampType(false, TimeUnit.MICROS(new MicroSeconds())))),
        -1L,
        "1969-12-31T23:59:59.999999");
    checkId(
        type(Type.INT96),
        hex.parseHex("01000000000000008b3d2500"),
        "1969-12-31T00:00:00.000000001");
    checkId(
        type(Type.INT64).setConverted_type(ConvertedType.DECIMAL).setPrecision(12).setScale(2),
        -150L,
        "-1.50");
    checkId(
        type(Type.FIXED_LEN_BYTE_ARRAY)
            .setType_length(3)
            .setConverted_type(ConvertedType.DECIMAL)
            .setPrecision(6)
            .setScale(0),
        hex.parseHex("fffffe"),
        "-2");
    checkId(
        type(Type.FIXED_LEN_BYTE_ARRAY)
            .setType_length(16)
            .setLogicalType(LogicalType.UUID(new UUIDType())),
        hex.parseHex("0123456789abcdef".repeat(2)),
        "01234567-89ab-cdef-0123-456789abcdef");
  }

  @Test
  void writesARankedListWithTheBoundsOfItsIds() throws IOException {
    Encoder.Table table =
        new Encoder.Table(
            IdType.STRING, null, true, List.of("query", "match", "rank", "score"), true);
    Encoder.Schema schema = new Encoder.Schema(Shape.of(3, 9), ElementType.FLOAT32, 4L, table);
    RowIds ids = RowIds.of(List.of("z", "é", "a"));

    Path file =
        write(
            schema,
            ids,
            (sink, from, to) ->
                sink.entries(
                    new long[] {0, 0, 1, 2}, new int[] {8, 3, 3, 5}, new double[] {4, 3, 2, 1}, 4),
            0,
            3);

    assertThat(new ReadTable(file, ReadTable.entries("query,match,score")).entries)
        .containsExactly("z,8=4.0", "z,3=3.0", "é,3=2.0", "a,5=1.0");
    assertThat(new ReadTable(file, ReadTable.options("", "rank", "")).values)
        .containsExactly(1.0, 2.0, 1.0, 1.0);
    List<Statistics> bounds =
        footer(file).getRow_groups().get(0).getColumns().stream()
            .map(chunk -> chunk.getMeta_data().getStatistics())
            .toList();
    assertThat(
            new String(bounds.get(0).getMin_value(), UTF_8)
                + new String(bounds.get(0).getMax_value(), UTF_8))
        .isEqualTo("aé");
    assertThat(BytesUtils.bytesToLong(bounds.get(1).getMin_value())).isEqualTo(3);
    assertThat(BytesUtils.bytesToLong(bounds.get(1).getMax_value())).isEqualTo(8);
  }

  @Test
  void endsARowGroupBeforeItOutgrowsAWorker() throws IOException {
    double[] numbers = new Random(1).doubles(2_500_000).toArray();

    FileMetaData footer =
        footer(dense(Shape.of(2_500, 1_000), ElementType.FLOAT64, null, numbers, 0, 2_500));

    assertThat(footer.getRow_groups())
        .hasSize(2)
        .allMatch(group -> group.getTotal_compressed_size() < 18 << 20);
    assertThat(footer.getNum_rows()).isEqualTo(2_500);
  }

  @Test
  void writesAnEmptyListWithItsColumns() throws IOException {
    Encoder.Table table =
        new Encoder.Table(null, null, false, List.of("row", "column", "value"), true);

    Path file =
        write(
            new Encoder.Schema(Shape.of(3, 3), ElementType.FLOAT64, 0L, table),
            null,
            (sink, from, to) -> {},
            0,
            3);

    assertThat(new ReadTable(file).source.shape()).isEqualTo(Shape.of(0, 3));
  }

  @Test
  void refusesWhatItsReadersCouldNotRead() throws IOException {
    RowIds latin = store(IdType.STRING, new byte[] {'c', (byte) 0xe9});

    assertThatThrownBy(() -> dense(Shape.of(1, 1), ElementType.FLOAT64, latin, new double[1], 0, 1))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("not in UTF-8");
    assertThatThrownBy(() -> dense(Shape.of(2, 0), ElementType.FLOAT64, null, new double[0]))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("0 numbers");
  }

  /** The same id must also survive in the plain type of its kind, which parts that differ get. */
  private void checkId(SchemaElement type, Object stored, String printed) throws IOException {
    ReadTable input =
        new ReadTable(
            new SampleFile(1)
                .write(newFile(), Field.scalars("id", type, List.of(stored)), Field.ints("x", 1)));
    IdType own = input.idType();

    Path output =
        dense(
            Shape.of(1, 1), ElementType.FLOAT64, store(own, input.ids.get(0)), new double[1], 0, 1);
    Path plain =
        dense(
            Shape.of(1, 1),
            ElementType.FLOAT64,
            store(new IdType(own.kind(), own.scale(), ""), input.ids.get(0)),
            new double[1],
            0,
            1);

    assertThat(input.printedIds()).containsExactly(printed);
    assertThat(new ReadTable(output).printedIds()).containsExactly(printed);
    assertThat(new ReadTable(plain).printedIds()).containsExactly(printed);
    SchemaElement written = footer(output).getSchema().get(1).setName("");
    written.unsetRepetition_type();
    assertThat(written).isEqualTo(type);
  }

  private RowIds store(IdType type, byte[] id) throws IOException {
    try (IdWriter out = new IdWriter(ReadTable.FILES, directory.toUri(), "ids-" + files++)) {
      out.add(id);
      return RowIds.join(new IdColumnSpec("id", type), directory.toUri(), List.of(out.finish()));
    }
  }

  private Path dense(
      Shape shape, ElementType type, @Nullable RowIds ids, double[] numbers, int... cuts)
      throws IOException {
    int width = (int) shape.columns();
    Encoder.Table table =
        new Encoder.Table(
            ids == null ? null : ids.type(), null, false, List.of("id", "features"), true);
    Filling inOddBatches =
        (sink, from, to) -> {
          for (int at = from * width; at < to * width; at += 777) {
            sink.values(Arrays.copyOfRange(numbers, at, at + 777), Math.min(777, to * width - at));
          }
        };
    return write(new Encoder.Schema(shape, type, null, table), ids, inOddBatches, cuts);
  }

  /** Writes a part between each two of these rows. */
  private Path write(Encoder.Schema schema, @Nullable RowIds ids, Filling filling, int... cuts)
      throws IOException {
    Path file = Files.write(newFile(), ENCODER.header(schema));
    List<Encoder.WrittenPart> parts = new ArrayList<>();
    for (int i = 1; i < cuts.length; i++) {
      Path part = newFile();
      try (PartOutput out = new PartOutput(ReadTable.FILES, part.toUri(), schema.type(), false);
          IdLookup lookup =
              ids == null ? null : IdLookup.load(ReadTable.FILES, ids, 0, ids.count(), directory)) {
        Encoder.Writer writer =
            ENCODER.open(
                new Encoder.PartSpec(schema, cuts[i - 1] * schema.shape().columns(), lookup, null),
                out);
        filling.fill(writer, cuts[i - 1], cuts[i]);
        String metadata = writer.finish();
        parts.add(new Encoder.WrittenPart(out.finish(), metadata));
      }
      Files.write(file, Files.readAllBytes(part), StandardOpenOption.APPEND);
    }
    return Files.write(file, ENCODER.footer(schema, parts), StandardOpenOption.APPEND);
  }

  private Path newFile() {
    return directory.resolve(files++ + ".parquet");
  }

  private static FileMetaData footer(Path file) throws IOException {
    return new LibraryReader(Files.readAllBytes(file)).footer;
  }
}
