package io.evenkeel.formats.parquet;

import static io.evenkeel.formats.parquet.Field.ints;
import static io.evenkeel.formats.parquet.Field.texts;
import static io.evenkeel.formats.parquet.Field.vectors;
import static io.evenkeel.formats.parquet.ReadTable.options;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.evenkeel.common.BadInputException;
import io.evenkeel.formats.io.PinnedFile;
import io.evenkeel.formats.matrix.IdType;
import io.evenkeel.formats.spi.InputSplit;
import io.evenkeel.formats.spi.SplitReading;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.Type;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which columns are the ids and the data, in one file and across parts. */
class ParquetColumnsTest {
  @TempDir Path directory;

  @Test
  void takesTheOnlyVectorsAndTheColumnNamedId() throws IOException {
    ReadTable read =
        new ReadTable(write("t", ints("year", 1999), vectors("v", "1 2"), ints("ID", 7)));

    assertThat(read.values).containsExactly(1.0, 2.0);
    assertThat(read.printedIds()).containsExactly("7");
    assertThat(read.warnings).isEmpty();
  }

  @Test
  void warnsOfAColumnThatMayNameTheRows() throws IOException {
    Path file = write("t", texts("doc", "a"), vectors("v", "1 2"));

    assertThat(new ReadTable(file).warnings)
        .singleElement()
        .asString()
        .contains("'doc'", "--id-column");
    assertThat(new ReadTable(file, options("doc", "", "")).printedIds()).containsExactly("a");
  }

  @Test
  void warnsOfIdsAndEntriesThatAreReadAsData() throws IOException {
    assertThat(new ReadTable(write("t", ints("user_id", 7), ints("x", 1))).warnings)
        .singleElement()
        .asString()
        .contains("--id-column user_id");
    assertThat(new ReadTable(write("u", ints("user", 7), ints("item", 1), ints("n", 2))).warnings)
        .singleElement()
        .asString()
        .contains("--entries user,item,n");
  }

  @Test
  void readsOnlyTheBytesOfTheChosenColumns() throws IOException {
    List<Double> noise = new Random(1).doubles(50_000).boxed().toList();
    Path file =
        write(
            "t",
            ints("a", 1),
            Field.lists("v", Field.Layout.BARE, Field.type(Type.DOUBLE), List.of(noise)),
            ints("b", 2));

    ReadTable read = new ReadTable(file, options("", "b,a", ""));

    assertThat(read.values).containsExactly(2.0, 1.0);
    assertThat(read.source.contents().columnNames()).containsExactly("b", "a");
    assertThat(read.bytesRead).isLessThan(Files.size(file) / 100);
  }

  @Test
  void leavesTheChoiceToTheUserWhereThereIsOne() throws IOException {
    assertRefused(
        write("two", vectors("title", "1"), vectors("body", "2")),
        "'title', 'body'",
        "--columns title");
    assertRefused(
        write("text", texts("name", "a"), ints("x", 1)),
        "'name'",
        "holds text",
        "--id-column name",
        "--drop-columns name");
    assertThat(new ReadTable(directory.resolve("text"), options("", "", "name")).values)
        .containsExactly(1.0);
    assertThatThrownBy(() -> new ReadTable(directory.resolve("two"), options("", "title,body", "")))
        .hasMessageContaining("or one column of vectors");
    assertThatThrownBy(() -> new ReadTable(directory.resolve("two"), options("title", "", "")))
        .hasMessageContaining("cannot be ids");
  }

  @Test
  void findsTheFieldsOfAStructByName() throws IOException {
    Path file = write("t", Field.struct("doc", texts("key", "a"), vectors("embedding", "1 2")));

    assertRefused(file, "'doc' holds structs", "'doc.embedding' holds vectors", "--columns");
    ReadTable read = new ReadTable(file, options("doc.key", "doc.embedding", ""));
    assertThat(read.values).containsExactly(1.0, 2.0);
    assertThat(read.printedIds()).containsExactly("a");
  }

  @Test
  void takesPandasIndexAsIdsUnlessItOnlyCountsFromZero() throws IOException {
    String range = "{'kind':'range','name':%s,'start':%s,'stop':%s,'step':%s}";

    assertThat(withIndex("'k'").printedIds()).containsExactly("8", "9");
    assertThat(withIndex("'k'").values).containsExactly(1.0, 2.0);
    assertThat(withIndex(range.formatted("'user'", 0, 2, 1)).printedIds())
        .containsExactly("0", "1");
    assertThat(withIndex(range.formatted(null, 10, 6, -3)).printedIds()).containsExactly("10", "7");
    assertThat(withIndex(range.formatted(null, 0, 2, 1)).source.hasIds()).isFalse();
    assertThat(withIndex(range.formatted(null, 5, 500, 1)).source.hasIds()).isFalse();
  }

  @Test
  void matchesPartsByNameAndWidensTheirIds() throws IOException {
    write("part-1", ints("id", 1), ints("x", 2), ints("y", 3));
    Files.createFile(directory.resolve("part-2"));
    write("part-3", ints("id"), ints("x"), ints("y"));
    write(
        "part-10",
        ints("Y", 6),
        Field.scalars("x", Field.type(Type.DOUBLE), List.of(5.5)),
        Field.scalars("id", Field.type(Type.INT64), List.of(1L << 40)));

    ReadTable read = new ReadTable(directory);

    assertThat(read.values).containsExactly(2.0, 3.0, 5.5, 6.0);
    assertThat(read.printedIds()).containsExactly("1", "1099511627776");
    assertThat(read.idType()).isEqualTo(IdType.INT64);
  }

  @Test
  void ignoresTheColumnsOfPartsWithoutRows() throws IOException {
    write("part-1", ints("id"), ints("v"));
    write("part-2", texts("id", "a"), vectors("v", "1 2"));
    write("part-3", texts("other"));

    ReadTable read = new ReadTable(directory);

    assertThat(read.values).containsExactly(1.0, 2.0);
    assertThat(read.printedIds()).containsExactly("a");
    assertRefused(write("none", ints("id"), vectors("v")), "has no rows", "column 'v'");
  }

  @Test
  void warnsOfIdsThatItCannotKeep() throws IOException {
    ReadTable struct = new ReadTable(write("t", Field.struct("id", ints("a", 1)), ints("x", 2)));

    assertThat(struct.values).containsExactly(2.0);
    assertThat(struct.warnings)
        .singleElement()
        .asString()
        .contains("'id'", "holds structs", "rows are numbered");

    writeFrame("parts/1", "{'kind':'range','name':null,'start':0,'stop':2,'step':1}");
    writeFrame("parts/2", "'k'");
    assertThat(new ReadTable(directory.resolve("parts"), options("", "x", "")).warnings)
        .singleElement()
        .asString()
        .contains("parts/2 has an index", "index=True");
  }

  @Test
  void advisesOptionsThatAShellPassesWhole() throws IOException {
    assertRefused(
        write("spaced", ints("x", 1), texts("my name", "a")),
        "--id-column 2.",
        "--drop-columns 2,");
    assertRefused(
        write("ratings", texts("user", "a"), ints("item", 1), ints("rating", 5)),
        "--entries user,item,rating");
  }

  @Test
  void refusesPartsThatDiffer() throws IOException {
    write("part-1", ints("id", 1), ints("x", 2));

    write("part-2", ints("id", 3), ints("x", 4), ints("z", 5));
    assertRefused(directory, "part-2", "--drop-columns z");
    assertThat(new ReadTable(directory, options("", "", "z")).values).containsExactly(2.0, 4.0);
    write("part-2", ints("id", 3));
    assertRefused(directory, "part-2", "no column 'x'");
    write("part-2", ints("id", 3), texts("x", "4"));
    assertRefused(directory, "part-2", "'x' holds text");
    write("part-2", texts("id", "3"), ints("x", 4));
    assertRefused(directory, "part-2", "column 'id'");
    Files.writeString(directory.resolve("part-2"), "id,x\n3,4\n");
    assertRefused(directory, "part-2", "another format");
  }

  @Test
  void doesNotTakeAStoredPartitionKeyForData() throws IOException {
    write("day=7/0.parquet", ints("day", 7), ints("x", 1));

    ReadTable read = new ReadTable(directory);

    assertThat(read.values).containsExactly(1.0);
    assertThat(read.warnings).singleElement().asString().contains("'day'", "--columns");
  }

  @Test
  void leavesTextThatBeginsWithTheMagicToItsOwnFormat() throws IOException {
    SplitReading text = new SplitReading();

    assertThat(
            text.read(Files.writeString(directory.resolve("light.csv"), "PAR1,PAR2\n1,2\n"))
                .columns())
        .isEqualTo(2);
  }

  @Test
  void slicesALargeRowGroupButNotATableOfMany() throws IOException {
    ParquetSource source = (ParquetSource) new ReadTable(write("t", ints("x", 1))).source;
    PinnedFile file = source.pinned().get(0);
    Function<List<ParquetPart>, List<Long>> units =
        parts ->
            new ParquetSource("t", parts, source.projection(), source.naturalType(), 0)
                .splits(4).stream().map(InputSplit::units).toList();

    assertThat(units.apply(List.of(new ParquetPart("t", file, 0, 1 << 20, 1, 1, 8))))
        .containsExactly(16L);
    assertThat(units.apply(List.of(new ParquetPart("t", file, 0, 1 << 30, 100, 1, 800))))
        .containsExactly(100L);
    assertThat(units.apply(Collections.nCopies(200, new ParquetPart("t", file, 0, 1, 1, 1, 1e-6))))
        .containsExactly(128L, 72L);
  }

  private ReadTable withIndex(String level) throws IOException {
    return new ReadTable(writeFrame("frame", level));
  }

  private Path writeFrame(String name, String indexLevel) throws IOException {
    String json = "{'attributes':{'limit':NaN},'index_columns':[" + indexLevel + "]}";
    KeyValue pandas = new KeyValue("pandas").setValue(json.replace('\'', '"'));
    return new SampleFile(1)
        .withFooter(footer -> footer.addToKey_value_metadata(pandas))
        .write(directory.resolve(name), ints("x", 1, 2), ints("k", 8, 9));
  }

  private Path write(String name, Field... fields) throws IOException {
    return new SampleFile(1).write(directory.resolve(name), fields);
  }

  private static void assertRefused(Path path, String... words) {
    assertThatThrownBy(() -> new ReadTable(path))
        .isInstanceOf(BadInputException.class)
        .hasMessageContainingAll(words);
  }
}
