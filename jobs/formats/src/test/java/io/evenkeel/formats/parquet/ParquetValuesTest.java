package io.evenkeel.formats.parquet;

import static io.evenkeel.formats.parquet.Field.type;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.formats.spi.TableOptions;
import io.evenkeel.formats.spi.TableOptions.Missing;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DecimalType;
import org.apache.parquet.format.Float16Type;
import org.apache.parquet.format.IntType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Whatever way a writer chooses to store numbers, they read back. */
class ParquetValuesTest {
  private static final int TRIALS = 150;

  /** A value as it is stored, and the number that it means. */
  private record Sample(Object stored, double number) {}

  private record Kind(SchemaElement type, Function<Random, Sample> draw) {}

  private static final List<Kind> KINDS =
      List.of(
          kind(type(Type.BOOLEAN), Random::nextBoolean, flag -> flag ? 1 : 0),
          kind(type(Type.INT32), Random::nextInt, Integer::doubleValue),
          kind(
              type(Type.INT32).setConverted_type(ConvertedType.UINT_32),
              Random::nextInt,
              bits -> (double) Integer.toUnsignedLong(bits)),
          kind(
              type(Type.INT64),
              random -> random.nextLong() >> random.nextInt(64),
              Long::doubleValue),
          kind(
              type(Type.INT64).setLogicalType(LogicalType.INTEGER(new IntType((byte) 64, false))),
              Random::nextLong,
              bits -> Double.parseDouble(Long.toUnsignedString(bits))),
          kind(type(Type.FLOAT), random -> (float) random.nextGaussian(), Float::doubleValue),
          kind(
              type(Type.DOUBLE),
              random -> Double.longBitsToDouble(random.nextLong()),
              Double::doubleValue),
          kind(
              type(Type.FIXED_LEN_BYTE_ARRAY)
                  .setType_length(2)
                  .setLogicalType(LogicalType.FLOAT16(new Float16Type())),
              random -> new byte[] {(byte) random.nextInt(256), 0x3c},
              half -> 1 + (half[0] & 0xff) / 1024.0),
          kind(
              decimal(Type.INT32, 2),
              Random::nextInt,
              unscaled -> Double.parseDouble(unscaled + "e-2")),
          kind(
              type(Type.INT64).setLogicalType(LogicalType.DECIMAL(new DecimalType(9, 18))),
              Random::nextLong,
              unscaled -> Double.parseDouble(unscaled + "e-9")),
          kind(
              decimal(Type.FIXED_LEN_BYTE_ARRAY, 30).setType_length(16),
              random -> bytes(random, 16),
              unscaled -> Double.parseDouble(new BigInteger(unscaled) + "e-30")),
          kind(
              decimal(Type.BYTE_ARRAY, 5),
              random -> bytes(random, random.nextInt(1, 9)),
              unscaled -> Double.parseDouble(new BigInteger(unscaled) + "e-5")));

  @TempDir Path directory;

  @Test
  void readsVectorsOfEveryTypeInEveryLayout() throws IOException {
    List<Field.Layout> layouts = List.of(Field.Layout.values());
    for (int seed = 0; seed < TRIALS; seed++) {
      Random random = new Random(seed);
      Kind kind = KINDS.get(seed % KINDS.size());
      int width = 1 + random.nextInt(1 << random.nextInt(1, 8));
      int rows = random.nextInt(1, 20);
      List<Sample> samples = draw(kind, rows * width, random);
      List<List<Object>> lists =
          IntStream.range(0, rows)
              .mapToObj(
                  row ->
                      samples.subList(row * width, (row + 1) * width).stream()
                          .map(Sample::stored)
                          .toList())
              .toList();
      String[] ids =
          IntStream.range(0, rows).mapToObj(row -> "déjà-" + row / 2).toArray(String[]::new);
      Field.Layout layout = layouts.get(random.nextInt(layouts.size()));

      ReadTable read =
          new ReadTable(
              new SampleFile(seed)
                  .write(
                      file(),
                      Field.lists("v", layout, kind.type(), lists),
                      Field.texts("id", ids)));

      assertThat(read.source.shape()).isEqualTo(Shape.of(rows, width));
      assertThat(read.values)
          .as("seed %s", seed)
          .isEqualTo(samples.stream().map(Sample::number).toList());
      assertThat(read.printedIds()).isEqualTo(List.of(ids));
    }
  }

  @Test
  void readsAColumnForEachNumberAndTreatsItsNullsAsAsked() throws IOException {
    for (int seed = 0; seed < TRIALS / 2; seed++) {
      checkColumns(seed, 1 + seed % 5, seed % 10 == 0 ? 2500 : 1 + seed);
    }
  }

  @Test
  void readsATableTooWideToKeepItsColumnsOpen() throws IOException {
    checkColumns(2, 1600, 4);
  }

  @Test
  void findsItsRowsAmongNullVectors() throws IOException {
    for (int seed = 0; seed < TRIALS / 2; seed++) {
      Random random = new Random(seed);
      List<String> rows = new ArrayList<>(List.of("null", "7 8 9"));
      for (int row = 0; row < seed; row++) {
        rows.add(
            List.of("null", "", "1 null 3", row + " 2 3", "4 5 " + row).get(random.nextInt(5)));
      }
      Path file =
          new SampleFile(seed).write(file(), Field.vectors("v", rows.toArray(String[]::new)));

      ReadTable filled = new ReadTable(file, TableOptions.NONE.with(Missing.ZERO));
      ReadTable dropped = new ReadTable(file, TableOptions.NONE.with(Missing.DROP));

      assertThat(filled.values)
          .isEqualTo(
              numbers(
                  rows.stream()
                      .map(row -> row.contains(" ") ? row.replace("null", "0") : "0 0 0")));
      assertThat(dropped.values)
          .isEqualTo(numbers(rows.stream().filter(row -> row.matches("[\\d ]+"))));
      assertThat(dropped.records + dropped.droppedRows).isEqualTo(rows.size());
      assertThat(dropped.source.rowsAreKnown()).isFalse();
    }
  }

  @Test
  void readsVectorsLongerThanARunInPagesLargerThanTheHeapHolds() throws IOException {
    List<Double> numbers = new Random(1).doubles(400_000).boxed().toList();
    Field vector = Field.lists("v", Field.Layout.STANDARD, type(Type.DOUBLE), List.of(numbers));

    assertThat(new ReadTable(new SampleFile(3).write(file(), vector)).values.equals(numbers))
        .isTrue();
  }

  @Test
  void computesInSinglePrecisionOnlyIfNoColumnNeedsMore() throws IOException {
    Path file =
        new SampleFile(1)
            .write(
                file(),
                Field.scalars("x", type(Type.FLOAT), List.of(1f)),
                Field.ints("n", 16_777_217));

    assertThat(new ReadTable(file).source.naturalType()).isEqualTo(ElementType.FLOAT64);
    assertThat(new ReadTable(file, ReadTable.options("", "x", "")).source.naturalType())
        .isEqualTo(ElementType.FLOAT32);
  }

  @Test
  void readsSparksVectorsAsDenseIfSomeAre() throws IOException {
    for (int seed = 0; seed < 10; seed++) {
      Path file =
          new SampleFile(seed)
              .write(file(), Field.sparkVectors("v", "null", "3:1:5", "1 0 3", "3::", "3:0 2:6 7"));

      assertThat(new ReadTable(file, TableOptions.NONE.with(Missing.NAN)).values)
          .isEqualTo(numbers(Stream.of("NaN NaN NaN", "0 5 0", "1 0 3", "0 0 0", "6 0 7")));
    }
  }

  @Test
  void readsSparksSparseVectorsAsEntries() throws IOException {
    new SampleFile(1)
        .write(
            directory.resolve("part-1"),
            Field.sparkVectors("v", "2000000000:5:1", "null", "2000000000::"));
    new SampleFile(2)
        .write(directory.resolve("part-2"), Field.sparkVectors("v", "2000000000:0 1999999999:2 3"));

    ReadTable filled = new ReadTable(directory, TableOptions.NONE.with(Missing.ZERO));

    assertThat(filled.source.shape()).isEqualTo(Shape.of(4, 2_000_000_000));
    assertThat(filled.entries).containsExactly("0,5=1.0", "3,0=2.0", "3,1999999999=3.0");
    assertThat(new ReadTable(directory, TableOptions.NONE.with(Missing.DROP)).entries)
        .containsExactly("0,5=1.0", "2,0=2.0", "2,1999999999=3.0");
  }

  @Test
  void readsALongTableAsEntries() throws IOException {
    Path file =
        new SampleFile(1)
            .write(
                file(),
                Field.ints("rating", 5, null, 3, 2),
                Field.texts("user", "ann", "bob", null, "cy"),
                Field.ints("item", 7, 8, 9, 7));

    assertThat(
            new ReadTable(file, ReadTable.entries("user,item,rating").with(Missing.DROP)).entries)
        .containsExactly("ann,7=5.0", "cy,7=2.0");
    assertThat(new ReadTable(file, ReadTable.entries("item,user").with(Missing.DROP)).entries)
        .containsExactly("7,ann=1.0", "8,bob=1.0", "7,cy=1.0");
  }

  private void checkColumns(int seed, int width, int rows) throws IOException {
    Random random = new Random(seed);
    Missing missing = List.of(Missing.NAN, Missing.ZERO, Missing.DROP).get(seed % 3);
    Double[][] expected = new Double[rows][width];
    Field[] fields = new Field[width];
    for (int column = 0; column < width; column++) {
      Kind kind = KINDS.get(random.nextInt(KINDS.size()));
      List<@Nullable Object> stored = new ArrayList<>();
      for (Sample sample : draw(kind, rows, random)) {
        boolean absent = random.nextInt(3 * width) == 0;
        expected[stored.size()][column] = absent ? null : sample.number();
        stored.add(absent ? null : sample.stored());
      }
      fields[column] = Field.scalars("x" + column, kind.type(), stored);
    }

    ReadTable read =
        new ReadTable(new SampleFile(seed).write(file(), fields), TableOptions.NONE.with(missing));

    double standIn = missing == Missing.ZERO ? 0 : Double.NaN;
    assertThat(read.values)
        .as("seed %s", seed)
        .isEqualTo(
            Stream.of(expected)
                .filter(row -> missing != Missing.DROP || !Arrays.asList(row).contains(null))
                .flatMap(Stream::of)
                .map(number -> number == null ? standIn : number)
                .toList());
  }

  private Path file() {
    return directory.resolve("table.parquet");
  }

  /** Often from a few values and in runs, or no writer would keep a dictionary. */
  private static List<Sample> draw(Kind kind, int count, Random random) {
    int distinct = 1 << random.nextInt(12);
    int run = random.nextBoolean() ? 1 : 11;
    long[] seeds = random.longs(distinct).toArray();
    int[] picks = random.ints(count, 0, distinct).toArray();
    return IntStream.range(0, count)
        .mapToObj(i -> kind.draw().apply(new Random(seeds[picks[i / run]])))
        .toList();
  }

  private static List<Double> numbers(Stream<String> rows) {
    return rows.flatMap(row -> Stream.of(row.split(" "))).map(Double::valueOf).toList();
  }

  private static <T> Kind kind(
      SchemaElement type, Function<Random, T> draw, ToDoubleFunction<T> number) {
    return new Kind(type, draw.andThen(value -> new Sample(value, number.applyAsDouble(value))));
  }

  private static SchemaElement decimal(Type physical, int scale) {
    return type(physical).setConverted_type(ConvertedType.DECIMAL).setScale(scale);
  }

  private static byte[] bytes(Random random, int count) {
    byte[] bytes = new byte[count];
    random.nextBytes(bytes);
    return bytes;
  }
}
