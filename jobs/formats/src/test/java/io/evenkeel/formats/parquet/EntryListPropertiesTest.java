package io.evenkeel.formats.parquet;

import static io.evenkeel.formats.parquet.Field.type;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.matrix.IdColumnSpec;
import io.evenkeel.formats.matrix.IdLookup;
import io.evenkeel.formats.matrix.IdType;
import io.evenkeel.formats.matrix.IdWriter;
import io.evenkeel.formats.matrix.RowIds;
import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.formats.parquet.page.Leaf;
import io.evenkeel.formats.spi.Encoder;
import io.evenkeel.formats.spi.PartOutput;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.UUIDType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Random lists of entries, read back by the library. Their rows rise, and so are stored as runs.
 * Their columns are at random, and so are packed in bits.
 */
class EntryListPropertiesTest {
  private static final Encoder ENCODER = new ParquetEncoder();

  private final Random random = new Random(1);
  @TempDir Path directory;
  private int files;

  @Test
  void idsOfEveryTypeReadBack() throws IOException {
    for (SchemaElement field : idTypes()) {
      for (int distinct : List.of(1, random.nextInt(2, 300))) {
        check(field, distinct, random.nextInt(1, 2000));
      }
    }
  }

  @Test
  void indicesOfEveryWidthReadBack() throws IOException {
    for (int bits = 1; bits <= 12; bits++) {
      for (int distinct = (1 << bits) - 1; distinct <= (1 << bits) + 1; distinct++) {
        check(type(Type.INT32), distinct, distinct + random.nextInt(8 * distinct));
      }
    }
  }

  @Test
  void laterPagesMayHaveWiderIndices() throws IOException {
    check(type(Type.INT64), (1 << 16) + 1, 4 * FlatColumnWriter.PAGE_ROWS + 1);
    check(type(Type.BOOLEAN), 9, FlatColumnWriter.PAGE_ROWS + 3);
  }

  @Test
  void eachRowGroupHasADictionaryOfItsOwn() throws IOException {
    // Long ids fill a group soon.
    SchemaElement wide = type(Type.FIXED_LEN_BYTE_ARRAY).setType_length(IdType.MAX_BYTES);

    assertThat(check(wide, 10_000, 20_000).footer.getRow_groups()).hasSizeGreaterThan(1);
  }

  private static List<SchemaElement> idTypes() {
    return List.of(
        type(Type.BOOLEAN),
        type(Type.INT32),
        type(Type.INT32).setConverted_type(ConvertedType.UINT_32),
        type(Type.INT32).setConverted_type(ConvertedType.DATE),
        type(Type.INT32).setConverted_type(ConvertedType.TIME_MILLIS),
        type(Type.INT64),
        type(Type.INT64).setConverted_type(ConvertedType.UINT_64),
        type(Type.INT64).setConverted_type(ConvertedType.TIMESTAMP_MICROS),
        type(Type.INT96),
        type(Type.FLOAT),
        type(Type.DOUBLE),
        Field.text(),
        type(Type.BYTE_ARRAY),
        type(Type.FIXED_LEN_BYTE_ARRAY).setType_length(3),
        type(Type.FIXED_LEN_BYTE_ARRAY)
            .setType_length(16)
            .setLogicalType(LogicalType.UUID(new UUIDType())),
        decimal(type(Type.INT32)),
        decimal(type(Type.INT64)),
        decimal(type(Type.FIXED_LEN_BYTE_ARRAY).setType_length(9)));
  }

  private static SchemaElement decimal(SchemaElement physical) {
    return physical.setConverted_type(ConvertedType.DECIMAL).setPrecision(9).setScale(2);
  }

  private LibraryReader check(SchemaElement field, int distinct, int entries) throws IOException {
    List<ByteBuffer> stored = Stream.generate(() -> value(field)).limit(distinct).toList();
    long[] rows = random.longs(entries, 0, distinct).sorted().toArray();
    // Every id is met, so that the dictionary has exactly the size that is asked for.
    int[] columns =
        IntStream.range(0, entries)
            .map(i -> i < entries - distinct ? random.nextInt(distinct) : i % distinct)
            .toArray();
    double[] scores = random.doubles(entries).toArray();
    int[] ranks = new int[entries];
    Arrays.setAll(ranks, i -> i > 0 && rows[i] == rows[i - 1] ? ranks[i - 1] + 1 : 1);

    LibraryReader read = new LibraryReader(write(ids(field, stored), rows, columns, scores));

    List<IntFunction<ByteBuffer>> expected =
        List.of(
            i -> stored.get((int) rows[i]),
            i -> stored.get(columns[i]),
            i -> buffer(Integer.BYTES).putInt(0, ranks[i]),
            i -> buffer(Double.BYTES).putDouble(0, scores[i]));
    for (int column = 0; column < expected.size(); column++) {
      List<ByteBuffer> found = read.column(column);
      IntFunction<ByteBuffer> wanted = expected.get(column);
      assertThat(found.size()).isEqualTo(entries);
      assertThat(
              IntStream.range(0, entries)
                  .filter(i -> !found.get(i).equals(wanted.apply(i)))
                  .findFirst())
          .as("the first wrong row in column %s, with %s ids of %s", column, distinct, field)
          .isEmpty();
    }
    return read;
  }

  /** As a page has it. */
  private ByteBuffer value(SchemaElement field) {
    return switch (field.getType()) {
      case BOOLEAN -> buffer(1).put(0, (byte) random.nextInt(2));
      case INT32 -> bytes(Integer.BYTES);
      case INT64 -> bytes(Long.BYTES);
      case INT96 ->
          buffer(12)
              .putLong(0, random.nextLong(1L << 46))
              .putInt(8, 2_440_000 + random.nextInt(1000));
      case FLOAT -> buffer(Float.BYTES).putFloat(0, (float) random.nextGaussian());
      case DOUBLE -> buffer(Double.BYTES).putDouble(0, random.nextGaussian());
      case FIXED_LEN_BYTE_ARRAY -> bytes(field.getType_length());
      case BYTE_ARRAY ->
          field.isSetConverted_type()
              ? ByteBuffer.wrap(("é" + random.nextInt()).getBytes(UTF_8))
              : bytes(random.nextInt(20));
    };
  }

  private ByteBuffer bytes(int length) {
    byte[] bytes = new byte[length];
    random.nextBytes(bytes);
    return ByteBuffer.wrap(bytes);
  }

  private static ByteBuffer buffer(int length) {
    return ByteBuffer.allocate(length).order(ByteOrder.LITTLE_ENDIAN);
  }

  private RowIds ids(SchemaElement field, List<ByteBuffer> stored) throws IOException {
    IdType type = IdCodec.typeOf(new Leaf(0, "id", field, 0, 0, 0)).orElseThrow();
    IdCodec codec = new IdCodec(field);
    try (IdWriter out = new IdWriter(ReadTable.FILES, directory.toUri(), "ids-" + files++)) {
      for (ByteBuffer value : stored) {
        out.add(codec.decode(value.duplicate().order(ByteOrder.LITTLE_ENDIAN)));
      }
      return RowIds.join(new IdColumnSpec("id", type), directory.toUri(), List.of(out.finish()));
    }
  }

  private byte[] write(RowIds ids, long[] rows, int[] columns, double[] scores) throws IOException {
    Encoder.Schema schema =
        new Encoder.Schema(
            Shape.of(ids.count(), ids.count()),
            ElementType.FLOAT64,
            (long) rows.length,
            new Encoder.Table(ids.type(), ids.type(), true, List.of("a", "b", "c", "d"), true));
    Path part = directory.resolve("part-" + files++);
    try (PartOutput out = new PartOutput(ReadTable.FILES, part.toUri());
        IdLookup lookup = IdLookup.load(ReadTable.FILES, ids, 0, ids.count(), directory)) {
      Encoder.Writer writer = ENCODER.open(new Encoder.PartSpec(schema, 0, lookup, lookup), out);
      for (int from = 0, to; from < rows.length; from = to) {
        to = Math.min(rows.length, from + random.nextInt(1, 1000));
        writer.entries(
            Arrays.copyOfRange(rows, from, to),
            Arrays.copyOfRange(columns, from, to),
            Arrays.copyOfRange(scores, from, to),
            to - from);
      }
      String metadata = writer.finish();
      Encoder.WrittenPart written = new Encoder.WrittenPart(out.finish(), metadata);
      ByteArrayOutputStream file = new ByteArrayOutputStream();
      file.writeBytes(ENCODER.header(schema));
      Files.copy(part, file);
      file.writeBytes(ENCODER.footer(schema, List.of(written)));
      return file.toByteArray();
    }
  }
}
