package io.evenkeel.formats.parquet.page;

import org.apache.parquet.format.SchemaElement;

/**
 * A primitive field of a schema, which has a chunk in each row group.
 *
 * @param index its place among the leaves
 * @param column the name that users know it by
 * @param maxRepetition how many lists it is within
 * @param maxDefinition the definition level of a value that is not null
 * @param elementDefinition the least level at which its list has an element, null or not
 */
public record Leaf(
    int index,
    String column,
    SchemaElement element,
    int maxRepetition,
    int maxDefinition,
    int elementDefinition) {
  /** The width of byte arrays, each of which has its own length. */
  static final int VARIABLE = 0;

  public Leaf named(String name) {
    return new Leaf(index, name, element, maxRepetition, maxDefinition, elementDefinition);
  }

  /** The bytes in a decoded value. A boolean takes one. */
  public int width() {
    return switch (element.getType()) {
      case BOOLEAN -> 1;
      case INT32, FLOAT -> 4;
      case INT64, DOUBLE -> 8;
      case INT96 -> 12;
      case FIXED_LEN_BYTE_ARRAY -> element.getType_length();
      case BYTE_ARRAY -> VARIABLE;
    };
  }
}
