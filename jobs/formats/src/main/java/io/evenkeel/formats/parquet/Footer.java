package io.evenkeel.formats.parquet;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.evenkeel.common.Quantities;
import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.formats.parquet.page.ChunkMetadata;
import io.evenkeel.formats.parquet.page.Leaf;
import io.evenkeel.formats.parquet.page.ParquetException;
import io.evenkeel.formats.parquet.page.ParquetInput;
import io.evenkeel.formats.parquet.page.Thrift;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import shaded.parquet.org.apache.thrift.TBase;
import shaded.parquet.org.apache.thrift.TException;
import shaded.parquet.org.apache.thrift.protocol.TField;
import shaded.parquet.org.apache.thrift.protocol.TProtocol;

/**
 * What a file's footer says.
 *
 * @param groups the row groups that were asked for, of those that have rows
 */
record Footer(TableSchema schema, long rows, List<Group> groups) {
  static final String MAGIC = "PAR1";
  static final String ENCRYPTED_MAGIC = "PARE";

  private static final int TAIL_BYTES = Integer.BYTES + 4;
  private static final int MAX_BYTES = 256 << 20;
  private static final String DECRYPT =
      "Have a program with the keys write a copy without encryption.";

  /**
   * A row group.
   *
   * @param index its place among those that have rows
   * @param chunks by the index of their leaf. One that is encrypted is absent
   */
  record Group(int index, long firstRow, long rows, List<Optional<ChunkMetadata>> chunks) {
    ChunkMetadata chunk(Leaf leaf) throws ParquetException {
      ChunkMetadata chunk =
          chunks
              .get(leaf.index())
              .orElseThrow(
                  () ->
                      new ParquetException(
                          "column '%s' is encrypted. %s".formatted(leaf.column(), DECRYPT)));
      if (leaf.maxRepetition() == 0 ? chunk.slots() != rows : chunk.slots() < rows) {
        throw ParquetException.damaged(
            "its footer gives column '%s' another number of rows than the table"
                .formatted(leaf.column()));
      }
      return chunk;
    }
  }

  static boolean endsWithMagic(ParquetInput file) throws IOException {
    return file.length() >= TAIL_BYTES
        && List.of(MAGIC, ENCRYPTED_MAGIC).contains(magic(tail(file)));
  }

  /** Holds one row group's metadata at a time, because that of a wide table can outgrow a heap. */
  static Footer read(ParquetInput file, IntPredicate wantedGroups) throws IOException {
    if (!endsWithMagic(file)) {
      throw new ParquetException(
          "it does not end as a Parquet file does, so it is cut short, still being written or in"
              + " another format. Copy or write it again, or move it away.");
    }
    ByteBuffer tail = tail(file);
    if (magic(tail).equals(ENCRYPTED_MAGIC)) {
      throw new ParquetException("it is encrypted. " + DECRYPT);
    }
    int length = tail.getInt(0);
    long end = file.length() - TAIL_BYTES;
    if (length <= 0 || length > end - MAGIC.length()) {
      throw ParquetException.damaged("its footer has an impossible length");
    }
    if (length > MAX_BYTES) {
      throw new ParquetException(
          "its footer is past the limit of %s. Write it with larger row groups, or in several files."
              .formatted(Quantities.bytes(MAX_BYTES)));
    }
    Parser parser = new Parser(wantedGroups, end - length);
    try (InputStream in = file.stream(end - length, end)) {
      parser.parse(Thrift.reading(in, length));
    } catch (TException | RuntimeException e) {
      throw Thrift.fault(e, "its footer");
    }
    return parser.footer();
  }

  private static ByteBuffer tail(ParquetInput file) throws IOException {
    ByteBuffer tail = ByteBuffer.allocate(TAIL_BYTES).order(ByteOrder.LITTLE_ENDIAN);
    file.read(file.length() - TAIL_BYTES, tail);
    return tail;
  }

  private static String magic(ByteBuffer tail) {
    return ISO_8859_1.decode(tail.slice(Integer.BYTES, MAGIC.length())).toString();
  }

  /** Reads a {@link FileMetaData} field by field. */
  private static final class Parser {
    /** The type of the field that ends a structure. */
    private static final byte STOP = 0;

    private final IntPredicate wantedGroups;
    private final long dataEnd;
    private final List<SchemaElement> elements = new ArrayList<>();
    private final List<Group> groups = new ArrayList<>();
    private String pandas = "";
    private long declaredRows = -1;
    private long rows;
    private int groupCount;

    Parser(IntPredicate wantedGroups, long dataEnd) {
      this.wantedGroups = wantedGroups;
      this.dataEnd = dataEnd;
    }

    void parse(TProtocol in) throws TException, ParquetException {
      in.readStructBegin();
      for (TField field = in.readFieldBegin(); field.type != STOP; field = in.readFieldBegin()) {
        FileMetaData._Fields name = FileMetaData._Fields.findByThriftId(field.id);
        if (name == FileMetaData._Fields.NUM_ROWS) {
          declaredRows = in.readI64();
        } else if (name == FileMetaData._Fields.SCHEMA) {
          for (int left = in.readListBegin().size; left > 0; left--) {
            elements.add(read(in, new SchemaElement()));
          }
        } else if (name == FileMetaData._Fields.ROW_GROUPS) {
          for (int left = in.readListBegin().size; left > 0; left--) {
            add(read(in, new RowGroup()));
          }
        } else if (name == FileMetaData._Fields.KEY_VALUE_METADATA) {
          for (int left = in.readListBegin().size; left > 0; left--) {
            KeyValue entry = read(in, new KeyValue());
            pandas =
                entry.getKey().equals("pandas") && entry.isSetValue() ? entry.getValue() : pandas;
          }
        } else {
          in.skip(field.type);
        }
      }
    }

    Footer footer() throws ParquetException {
      // An early writer left the total at 0.
      if (declaredRows != rows && declaredRows != 0) {
        throw ParquetException.damaged("its row groups do not add up to its number of rows");
      }
      TableSchema schema = TableSchema.of(elements, PandasIndex.parse(pandas, rows));
      if (groups.stream().anyMatch(group -> group.chunks().size() != schema.leafCount())) {
        throw ParquetException.damaged("a row group has other columns than its schema");
      }
      return new Footer(schema, rows, groups);
    }

    private void add(RowGroup group) throws ParquetException {
      if (group.getNum_rows() < 0 || group.getNum_rows() > Shape.MAX_BYTES - rows) {
        throw ParquetException.damaged("a row group has an impossible number of rows");
      }
      if (group.getNum_rows() == 0) {
        return;
      }
      if (wantedGroups.test(groupCount)) {
        List<Optional<ChunkMetadata>> chunks = new ArrayList<>();
        for (ColumnChunk column : group.getColumns()) {
          chunks.add(column.isSetCrypto_metadata() ? Optional.empty() : Optional.of(chunk(column)));
        }
        groups.add(new Group(groupCount, rows, group.getNum_rows(), chunks));
      }
      groupCount++;
      rows += group.getNum_rows();
    }

    private ChunkMetadata chunk(ColumnChunk column) throws ParquetException {
      if (column.isSetFile_path() && !column.getFile_path().isEmpty()) {
        throw new ParquetException("it is only a summary of other files. Name their directory.");
      }
      if (!column.isSetMeta_data()) {
        throw ParquetException.damaged("its footer does not say where a column is");
      }
      ChunkMetadata chunk = ChunkMetadata.of(column.getMeta_data());
      if (chunk.offset() < 0
          || chunk.storedBytes() < 0
          || chunk.storedBytes() > dataEnd - chunk.offset()
          || chunk.plainBytes() < 0) {
        throw ParquetException.damaged("its footer places a column outside the file");
      }
      return chunk;
    }

    private static <T extends TBase<?, ?>> T read(TProtocol in, T structure) throws TException {
      structure.read(in);
      return structure;
    }
  }
}
