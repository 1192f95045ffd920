package io.evenkeel.formats.parquet;

import io.evenkeel.formats.parquet.page.Leaf;
import io.evenkeel.formats.parquet.page.ParquetException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;

/**
 * A file's columns. They are told by structure and not by name, since each writer names the levels
 * of a list in its own way.
 *
 * @param columns the top-level ones, then pandas' counter, then the fields of structs as {@code
 *     a.b}
 * @param topLevel how many are of the first two sorts
 */
record TableSchema(List<Column> columns, int topLevel, int leafCount, PandasIndex index) {
  private static final int MAX_DEPTH = 100;

  static TableSchema of(List<SchemaElement> elements, PandasIndex index) throws ParquetException {
    Parser parser = new Parser(elements.iterator());
    List<Field> fields = parser.root();
    List<Column> columns = new ArrayList<>(fields.stream().map(Field::column).toList());
    index
        .chosenCounter()
        .filter(counter -> fields.stream().noneMatch(field -> field.name().equals(counter.name())))
        .ifPresent(columns::add);
    int topLevel = columns.size();
    fields.forEach(field -> field.addMembers(columns));
    return new TableSchema(columns, topLevel, parser.leafCount, index);
  }

  List<String> names() {
    return columns.stream().map(Column::name).toList();
  }

  /** The columns of these names, which another part of the table may spell in another case. */
  List<Column> find(List<String> wanted) throws ParquetException {
    Map<String, List<Column>> exact = columns.stream().collect(Collectors.groupingBy(Column::name));
    List<Column> found = new ArrayList<>();
    for (String name : wanted) {
      List<Column> matches =
          exact.containsKey(name)
              ? exact.get(name)
              : Stream.concat(columns.stream(), index.counter().stream())
                  .filter(column -> column.name().equalsIgnoreCase(name))
                  .toList();
      if (matches.size() != 1) {
        throw new ParquetException(
            matches.isEmpty()
                ? "it has no column '%s', which the first part has. Leave that column out with --drop-columns, or move this part away."
                    .formatted(name)
                : "it has several columns named '%s'. Write it again with a name for each."
                    .formatted(name));
      }
      found.add(matches.get(0));
    }
    return found;
  }

  /**
   * A node of the schema's tree.
   *
   * @param name with those of the structs around it
   */
  private record Field(
      String name, SchemaElement element, List<Field> children, List<Leaf> leaves) {
    Column column() {
      if (isMap()) {
        return new Column.Other(name, "maps");
      }
      if (isList()) {
        return list();
      }
      if (element.isSetType() && children.isEmpty()) {
        return new Column.Scalar(leaves.get(0));
      }
      return isSparkVector()
          ? new Column.SparkVector(name, leaves.get(0), leaves.get(1), leaves.get(2), leaves.get(3))
          : new Column.Other(name, "structs");
    }

    void addMembers(List<Column> columns) {
      if (!isMap() && !isList() && !isSparkVector()) {
        for (Field child : children) {
          columns.add(child.column());
          child.addMembers(columns);
        }
      }
    }

    private Column list() {
      if (leaves.size() != 1) {
        return new Column.Other(name, "lists of structs");
      }
      Leaf leaf = leaves.get(0).named(name);
      if (leaf.maxRepetition() > 1) {
        return new Column.Other(name, "lists of lists");
      }
      return NumberType.of(leaf).isPresent()
          ? new Column.NumberList(leaf)
          : new Column.Other(name, "lists of " + ValueKind.of(leaf.element()).plural());
    }

    private boolean isMap() {
      return element.getConverted_type() == ConvertedType.MAP
          || element.getConverted_type() == ConvertedType.MAP_KEY_VALUE
          || (element.isSetLogicalType() && element.getLogicalType().isSetMAP());
    }

    private boolean isList() {
      return isRepeated(element) || (children.size() == 1 && isRepeated(children.get(0).element()));
    }

    private boolean isSparkVector() {
      return children.stream()
              .map(child -> child.element().getName())
              .toList()
              .equals(List.of("type", "size", "indices", "values"))
          && leaves.stream().map(Leaf::maxRepetition).toList().equals(List.of(0, 0, 1, 1))
          && leaves.stream().allMatch(leaf -> NumberType.of(leaf).isPresent());
    }
  }

  private static boolean isRepeated(SchemaElement element) {
    return element.getRepetition_type() == FieldRepetitionType.REPEATED;
  }

  /** Builds the tree from its elements, which come depth first. */
  private static final class Parser {
    private final Iterator<SchemaElement> elements;
    private int leafCount;

    Parser(Iterator<SchemaElement> elements) {
      this.elements = elements;
    }

    List<Field> root() throws ParquetException {
      List<Field> fields = children(next(), "", new Levels(0, 0, 0, 0));
      if (elements.hasNext()) {
        throw ParquetException.damaged("its schema has fields outside the table");
      }
      return fields;
    }

    private List<Field> children(SchemaElement parent, String prefix, Levels levels)
        throws ParquetException {
      if (levels.depth() > MAX_DEPTH) {
        throw new ParquetException(
            "its schema is nested past the limit of %s levels. Write only the columns that are needed."
                .formatted(MAX_DEPTH));
      }
      List<Field> fields = new ArrayList<>();
      while (fields.size() < parent.getNum_children()) {
        SchemaElement element = next();
        fields.add(field(element, prefix + element.getName(), levels.within(element)));
      }
      return fields;
    }

    private Field field(SchemaElement element, String name, Levels levels) throws ParquetException {
      if (element.getNum_children() > 0 || !element.isSetType()) {
        List<Field> children = children(element, name + ".", levels);
        return new Field(
            name,
            element,
            children,
            children.stream().flatMap(child -> child.leaves().stream()).toList());
      }
      if (!element.isSetRepetition_type()
          || (element.getType() == Type.FIXED_LEN_BYTE_ARRAY && element.getType_length() < 1)) {
        throw ParquetException.damaged(
            "its schema does not say how column '%s' is stored".formatted(name));
      }
      Leaf leaf =
          new Leaf(
              leafCount++,
              name,
              element,
              levels.repetition(),
              levels.definition(),
              levels.element());
      return new Field(name, element, List.of(), List.of(leaf));
    }

    private SchemaElement next() throws ParquetException {
      if (!elements.hasNext()) {
        throw ParquetException.damaged("its schema is incomplete");
      }
      return elements.next();
    }
  }

  /** The greatest levels at a field, and the definition level of the innermost list around it. */
  private record Levels(int depth, int repetition, int definition, int element) {
    Levels within(SchemaElement field) {
      int defined =
          definition + (field.getRepetition_type() == FieldRepetitionType.REQUIRED ? 0 : 1);
      return isRepeated(field)
          ? new Levels(depth + 1, repetition + 1, defined, defined)
          : new Levels(depth + 1, repetition, defined, element);
    }
  }
}
