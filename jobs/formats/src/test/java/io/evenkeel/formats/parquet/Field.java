package io.evenkeel.formats.parquet;

import static org.apache.parquet.format.FieldRepetitionType.OPTIONAL;
import static org.apache.parquet.format.FieldRepetitionType.REPEATED;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** A top-level field of a {@link SampleFile}, with its rows shredded into levels. */
record Field(List<SchemaElement> schema, List<Leaf> leaves) {
  record Slot(int repetition, int definition, @Nullable Object value) {}

  record Leaf(SchemaElement element, int maxRepetition, int maxDefinition, List<List<Slot>> rows) {}

  /** How writers lay out a list. */
  enum Layout {
    STANDARD("list", "element"),
    OLD_ARROW("list", "item"),
    HIVE("bag", "array_element"),
    AVRO("", "array"),
    THRIFT("", "v_tuple"),
    BARE("", "");

    private final String middle;
    private final String leaf;

    Layout(String middle, String leaf) {
      this.middle = middle;
      this.leaf = leaf;
    }
  }

  static SchemaElement type(Type physical) {
    return new SchemaElement("").setType(physical);
  }

  static SchemaElement text() {
    return type(Type.BYTE_ARRAY).setConverted_type(ConvertedType.UTF8);
  }

  static Field ints(String name, @Nullable Integer... values) {
    return scalars(name, type(Type.INT32), Arrays.asList(values));
  }

  static Field texts(String name, @Nullable String... values) {
    return scalars(name, text(), Arrays.asList(values));
  }

  static Field scalars(String name, SchemaElement type, List<? extends @Nullable Object> values) {
    SchemaElement element = type.deepCopy().setName(name).setRepetition_type(OPTIONAL);
    List<List<Slot>> rows =
        values.stream().map(value -> List.of(new Slot(0, value == null ? 0 : 1, value))).toList();
    return new Field(List.of(element), List.of(new Leaf(element, 0, 1, rows)));
  }

  /** Lists of doubles, written as in {@code "1 2"}. A list or a number may be {@code null}. */
  static Field vectors(String name, String... rows) {
    return lists(
        name,
        Layout.STANDARD,
        type(Type.DOUBLE),
        Stream.of(rows).map(row -> parse(row, Double::valueOf)).toList());
  }

  static Field lists(
      String name, Layout layout, SchemaElement type, List<? extends @Nullable List<?>> lists) {
    List<SchemaElement> schema = new ArrayList<>();
    if (layout != Layout.BARE) {
      schema.add(group(name, OPTIONAL, 1).setConverted_type(ConvertedType.LIST));
    }
    int elementLevel = schema.size() + 1;
    if (!layout.middle.isEmpty()) {
      schema.add(group(layout.middle, REPEATED, 1));
    }
    SchemaElement element =
        type.deepCopy()
            .setName(layout == Layout.BARE ? name : layout.leaf)
            .setRepetition_type(layout.middle.isEmpty() ? REPEATED : OPTIONAL);
    schema.add(element);
    List<List<Slot>> rows =
        lists.stream().map(list -> shred(list, elementLevel, schema.size())).toList();
    return new Field(schema, List.of(new Leaf(element, 1, schema.size(), rows)));
  }

  /**
   * Spark ML's vectors, each {@code "null"}, dense as {@code "1 2"}, or {@code
   * "size:indices:values"}.
   */
  static Field sparkVectors(String name, String... rows) {
    List<String[]> parts =
        Stream.of(rows)
            .map(row -> (row.contains(":") ? row : "null:null:" + row).split(":", -1))
            .toList();
    Field vectors =
        struct(
            name,
            scalars(
                "type",
                type(Type.INT32),
                Stream.of(rows).map(row -> row.contains(":") ? 0 : 1).toList()),
            scalars(
                "size",
                type(Type.INT32),
                parts.stream()
                    .map(row -> row[0].equals("null") ? null : Integer.valueOf(row[0]))
                    .toList()),
            lists(
                "indices",
                Layout.STANDARD,
                type(Type.INT32),
                parts.stream().map(row -> parse(row[1], Integer::valueOf)).toList()),
            vectors("values", parts.stream().map(row -> row[2]).toArray(String[]::new)));
    IntStream.range(0, rows.length)
        .filter(row -> rows[row].equals("null"))
        .forEach(
            row ->
                vectors
                    .leaves()
                    .forEach(leaf -> leaf.rows().set(row, List.of(new Slot(0, 0, null)))));
    return vectors;
  }

  static Field struct(String name, Field... members) {
    List<SchemaElement> schema = new ArrayList<>(List.of(group(name, OPTIONAL, members.length)));
    List<Leaf> leaves = new ArrayList<>();
    for (Field member : members) {
      schema.addAll(member.schema());
      for (Leaf leaf : member.leaves()) {
        List<List<Slot>> rows = new ArrayList<>();
        leaf.rows()
            .forEach(
                row ->
                    rows.add(
                        row.stream()
                            .map(
                                slot ->
                                    new Slot(
                                        slot.repetition(), slot.definition() + 1, slot.value()))
                            .toList()));
        leaves.add(new Leaf(leaf.element(), leaf.maxRepetition(), leaf.maxDefinition() + 1, rows));
      }
    }
    return new Field(schema, leaves);
  }

  static SchemaElement group(String name, FieldRepetitionType repetition, int children) {
    return new SchemaElement(name).setRepetition_type(repetition).setNum_children(children);
  }

  private static @Nullable List<?> parse(String row, Function<String, Object> number) {
    return row.equals("null")
        ? null
        : Stream.of(row.split(" "))
            .filter(word -> !word.isEmpty())
            .map(word -> word.equals("null") ? null : number.apply(word))
            .toList();
  }

  private static List<Slot> shred(@Nullable List<?> list, int elementLevel, int valueLevel) {
    if (list == null || list.isEmpty()) {
      return List.of(new Slot(0, elementLevel - (list == null ? 2 : 1), null));
    }
    return IntStream.range(0, list.size())
        .mapToObj(
            i ->
                new Slot(
                    Math.min(i, 1), list.get(i) == null ? elementLevel : valueLevel, list.get(i)))
        .toList();
  }
}
