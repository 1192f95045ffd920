package io.evenkeel.formats.parquet;

import io.evenkeel.formats.spi.PartOutput;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Set;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.values.ValuesWriter;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/** Writes a column with one value in each row and no nulls, through the library's encoders. */
final class FlatColumnWriter implements ColumnWriter {
  private static final int PAGE_ROWS = 1 << 16;
  private static final int CHECK_ROWS = 1 << 6;

  private final Type type;
  private final ColumnDescriptor descriptor;
  private final ParquetProperties properties;
  private final ChunkBuffer chunk;

  /** Whether values sort as their physical type does, so that its least and greatest are true. */
  private final boolean hasBounds;

  private ValuesWriter values;
  private Bounds bounds = new Bounds();
  private int pageRows;

  /** {@code repeats} tells whether a dictionary is worth trying. */
  FlatColumnWriter(SchemaElement field, boolean repeats) {
    PrimitiveTypeName physical =
        field.getType() == Type.BYTE_ARRAY
            ? PrimitiveTypeName.BINARY
            : PrimitiveTypeName.valueOf(field.getType().name());
    PrimitiveType primitive =
        new PrimitiveType(
            PrimitiveType.Repetition.REQUIRED, physical, field.getType_length(), field.getName());
    this.descriptor = new ColumnDescriptor(new String[] {field.getName()}, primitive, 0, 0);
    this.properties = ParquetProperties.builder().withDictionaryEncoding(repeats).build();
    this.chunk = new ChunkBuffer(field.getType(), List.of(field.getName()));
    this.hasBounds =
        Set.of(ValueKind.SIGNED, ValueKind.TEXT, ValueKind.DATE).contains(ValueKind.of(field));
    this.values = properties.newValuesWriter(descriptor);
    this.type = field.getType();
  }

  void add(boolean value) throws IOException {
    values.writeBoolean(value);
    added();
  }

  void add(int value) throws IOException {
    values.writeInteger(value);
    bounds.add(value);
    added();
  }

  void add(long value) throws IOException {
    values.writeLong(value);
    bounds.add(value);
    added();
  }

  void add(float value) throws IOException {
    values.writeFloat(value);
    added();
  }

  void add(double value) throws IOException {
    values.writeDouble(value);
    added();
  }

  /** The array may be kept. */
  void add(byte[] value) throws IOException {
    values.writeBytes(Binary.fromConstantByteArray(value));
    bounds.add(value);
    added();
  }

  @Override
  public long heldBytes() {
    return chunk.storedBytes();
  }

  @Override
  public ColumnMetaData writeChunk(PartOutput out, long offset) throws IOException {
    if (pageRows > 0) {
      endPage();
    }
    DictionaryPage dictionary = values.toDictPageAndClose();
    if (dictionary != null) {
      chunk.addDictionary(
          buffer(dictionary.getBytes()),
          dictionary.getDictionarySize(),
          Encoding.valueOf(dictionary.getEncoding().name()));
    }
    Statistics statistics = new Statistics().setNull_count(0);
    if (hasBounds) {
      bounds.addTo(statistics, type);
    }
    values.close();
    values = properties.newValuesWriter(descriptor);
    bounds = new Bounds();
    return chunk.writeTo(out, offset).setStatistics(statistics);
  }

  private void added() throws IOException {
    if (++pageRows == PAGE_ROWS
        || (pageRows % CHECK_ROWS == 0 && values.getBufferedSize() >= ChunkBuffer.PAGE_BYTES)) {
      endPage();
    }
  }

  private void endPage() throws IOException {
    // Taking the bytes may make it give up its dictionary, so the encoding is asked for afterwards.
    ByteBuffer page = buffer(values.getBytes());
    chunk.addData(page, pageRows, Encoding.valueOf(values.getEncoding().name()));
    values.reset();
    pageRows = 0;
  }

  private static ByteBuffer buffer(BytesInput bytes) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream((int) bytes.size());
    bytes.writeAllTo(out);
    return ByteBuffer.wrap(out.toByteArray());
  }
}
