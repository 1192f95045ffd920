package io.evenkeel.formats.parquet;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.matrix.IdType;
import io.evenkeel.formats.parquet.page.Thrift;
import io.evenkeel.formats.spi.Encoder;
import io.evenkeel.formats.spi.PartOutput;
import java.io.Writer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.TypeDefinedOrder;
import org.jspecify.annotations.Nullable;

/**
 * Writes Parquet. Each part is a run of row groups and reports their metadata, so a file is the
 * magic, the parts as they are, and a footer in which their offsets have been moved.
 */
final class ParquetEncoder implements Encoder {
  private static final double VALUE_SECONDS = 5e-9;

  /** Spark distrusts the statistics of a writer whose name is not in this form. */
  private static final String CREATED_BY = "evenkeel version 1.0.0 (build parquet)";

  @Override
  public Set<Trait> traits() {
    return Set.of(Trait.WHOLE_ROWS, Trait.ENTRIES, Trait.IDS, Trait.VECTORS, Trait.COMPRESSED);
  }

  @Override
  public Cost cost(ElementType type) {
    return new Cost(VALUE_SECONDS, type.bytes(), 0);
  }

  @Override
  public byte[] header(Schema schema) {
    if (!schema.listsEntries()) {
      VectorColumnWriter.checkLength(schema.shape().columns());
    }
    return Footer.MAGIC.getBytes(ISO_8859_1);
  }

  @Override
  public Writer open(PartSpec part, PartOutput out) {
    return new ParquetWriter(part, columns(part.schema()), out);
  }

  @Override
  public byte[] footer(Schema schema, List<WrittenPart> parts) {
    List<RowGroup> groups = new ArrayList<>();
    long offset = Footer.MAGIC.length();
    for (WrittenPart part : parts) {
      for (RowGroup group : groupsOf(part.metadata())) {
        move(group, offset);
        offset += group.getTotal_compressed_size();
        groups.add(group);
      }
    }
    List<SchemaElement> columns = columns(schema);
    FileMetaData footer =
        new FileMetaData(
                1,
                tree(schema, columns),
                groups.stream().mapToLong(RowGroup::getNum_rows).sum(),
                groups)
            .setCreated_by(CREATED_BY)
            .setColumn_orders(
                Collections.nCopies(
                    columns.size(), ColumnOrder.TYPE_ORDER(new TypeDefinedOrder())));
    byte[] encoded = Thrift.encode(footer);
    byte[] magic = Footer.MAGIC.getBytes(ISO_8859_1);
    return ByteBuffer.allocate(encoded.length + Integer.BYTES + magic.length)
        .order(ByteOrder.LITTLE_ENDIAN)
        .put(encoded)
        .putInt(encoded.length)
        .put(magic)
        .array();
  }

  /** A part's metadata. The offsets in each row group count from its own start. */
  static String metadataOf(List<RowGroup> groups) {
    return groups.stream()
        .map(Thrift::encode)
        .map(Base64.getEncoder()::encodeToString)
        .collect(Collectors.joining(" "));
  }

  private static List<RowGroup> groupsOf(String metadata) {
    return Stream.of(metadata.split(" "))
        .filter(group -> !group.isEmpty())
        .map(group -> Thrift.decode(Base64.getDecoder().decode(group), new RowGroup()))
        .toList();
  }

  private static void move(RowGroup group, long offset) {
    group.setFile_offset(offset);
    for (ColumnChunk chunk : group.getColumns()) {
      ColumnMetaData column = chunk.getMeta_data();
      column.setData_page_offset(offset + column.getData_page_offset());
      if (column.isSetDictionary_page_offset()) {
        column.setDictionary_page_offset(offset + column.getDictionary_page_offset());
      }
    }
  }

  /**
   * In the order that {@link Table} gives. The last has the type of the numbers, even for vectors.
   */
  private static List<SchemaElement> columns(Schema schema) {
    Table table = schema.table();
    List<SchemaElement> columns = new ArrayList<>(List.of(ids(table.rowIds())));
    if (schema.listsEntries()) {
      columns.add(ids(table.columnIds()));
      if (table.ranked()) {
        columns.add(new SchemaElement().setType(Type.INT32));
      }
    }
    columns.add(
        new SchemaElement()
            .setType(schema.type() == ElementType.FLOAT32 ? Type.FLOAT : Type.DOUBLE));
    List<String> names =
        !table.names().isEmpty()
            ? table.names()
            : schema.listsEntries() ? List.of("row", "column", "value") : List.of("id", "features");
    for (int i = 0; i < columns.size(); i++) {
      columns.get(i).setName(names.get(i)).setRepetition_type(FieldRepetitionType.REQUIRED);
    }
    return columns;
  }

  private static SchemaElement ids(@Nullable IdType type) {
    return IdCodec.elementOf(type == null ? IdType.INT64 : type);
  }

  private static List<SchemaElement> tree(Schema schema, List<SchemaElement> columns) {
    List<SchemaElement> tree = new ArrayList<>(columns);
    tree.add(0, new SchemaElement("schema").setNum_children(columns.size()));
    if (!schema.listsEntries()) {
      tree.addAll(VectorColumnWriter.fields(tree.remove(columns.size())));
    }
    return tree;
  }
}
